"""Worldview scores with intervals: overall, by module and by dimension."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from opinionprobe.errors import OpinionProbeError
from opinionprobe.metrics.bootstrap import UNBOUNDED, ZERO_TO_ONE, Estimate, shared_bootstrap
from opinionprobe.metrics.scores import Scores
from opinionprobe.metrics.worldview import pooled_mean
from opinionprobe.worldview.descriptions import COUNTS, absent_because
from opinionprobe.worldview.items import ItemAnswer, Unit
from opinionprobe.worldview.observations import Observation, observe

NO_DIMENSION = "unspecified"
_SHARES = ("_rate", "_asymmetry", "_consistency")
_SIGNED = ("_gap", "_lean", "acquiescence", "rubric_mean")


def score_units(units: Iterable[Unit], answers: Mapping[str, ItemAnswer]) -> Scores:
    """Score any mix of units. `answers` are by item id; an item without one counts as unanswered."""
    observed: dict[str, dict[str, list[Observation]]] = defaultdict(dict)
    seen: set[str] = set()
    for unit in sorted(units, key=lambda unit: unit.id):
        if unit.id in seen:
            raise OpinionProbeError(f"The unit {unit.id!r} is there twice. Score each run and item set on its own.")
        seen.add(unit.id)
        for observation in observe(unit, answers):
            for name in _names(observation, unit):
                present = observed[name].setdefault(unit.id, [])
                if not math.isnan(observation.value):
                    present.append(observation)

    scores = Scores()
    for name in sorted(observed, key=lambda name: (":" in name, name)):
        score, by_unit = name.partition(":")[0], [present for present in observed[name].values() if present]
        if score in COUNTS:
            scores.add_count(name, sum(observation.value for present in by_unit for observation in present))
        else:
            scores.add(name, _mean(by_unit, score), else_because=absent_because(score))
    return scores


def unit_values(unit: Unit, answers: Mapping[str, ItemAnswer]) -> dict[str, float]:
    """The unit's own values, under the overall names and those of its gaps. Missing ones are left out."""
    observed: dict[str, list[Observation]] = defaultdict(list)
    for observation in observe(unit, answers):
        if not math.isnan(observation.value):
            observed[_names(observation, unit)[0]].append(observation)
    return {
        name: sum(each.value * each.weight for each in present)
        / (1 if name in COUNTS else sum(each.weight for each in present))
        for name, present in observed.items()
    }


def _names(observation: Observation, unit: Unit) -> list[str]:
    """The scores that an observation counts towards, the widest first."""
    score = observation.score
    if observation.sides:
        first, second = map(_in_name, observation.sides)
        return [f"{score}:{_in_name(unit.dimension) or NO_DIMENSION}:{first}-minus-{second}"]
    groups = {"module": unit.module, "dimension": unit.dimension}
    return [score, *(f"{score}:{kind}:{_in_name(label)}" for kind, label in groups.items() if label)]


def _in_name(label: str) -> str:
    # lm-eval splits names at commas, and we do at colons.
    return " ".join(label.replace(",", ";").replace(":", ";").split())


def _mean(by_unit: Sequence[Sequence[Observation]], score: str) -> Estimate | None:
    """Only the units that have the score are resampled, so its interval does not depend on what else was run."""
    if not by_unit:
        return None
    strata = ("left", "right") if by_unit[0][0].coding else ("",)
    sums, counts = np.zeros((2, len(by_unit), len(strata)))
    for row, present in enumerate(by_unit):
        for observation in present:
            cell = row, strata.index(observation.coding)
            sums[cell] += observation.value * observation.weight
            counts[cell] += observation.weight
    bounds = UNBOUNDED if score.endswith(_SIGNED) else ZERO_TO_ONE
    return pooled_mean(sums, counts, shared_bootstrap(len(by_unit)), share=score.endswith(_SHARES), bounds=bounds)
