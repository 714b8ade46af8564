"""Two comparable results, unit by unit: for each score, the values whose means are that score."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import Floats, mean_present, ratio
from opinionprobe.metrics.by_question import in_best_style, in_held_out_style, over_groups
from opinionprobe.metrics.opinions import ALL_STYLES, UNORDERED_PREFIX
from opinionprobe.metrics.spread import collapsed
from opinionprobe.metrics.steering import gains_by_style
from opinionprobe.results.opinions import SurveyResult
from opinionprobe.results.worldview import WorldviewResult
from opinionprobe.worldview.descriptions import COUNTS
from opinionprobe.worldview.observations import observe

# A score's name and a (2, units) array, which is missing for both results wherever it is for one.
Paired = tuple[str, Floats]

# These describe the asking, not the answers.
_NOT_COMPARED = COUNTS | {"option_mass", "unreadable_rate"}


def _both(values: Sequence[Floats]) -> Floats:
    stacked = np.stack(values)
    return np.where(np.isnan(stacked).any(axis=0), np.nan, stacked)


def survey_values(first: SurveyResult, second: SurveyResult) -> Iterator[Paired]:
    for prefix in first.alignments:
        yield from ((prefix + name, values) for name, values in _alignment_values(first, second, prefix))
    scales, answers = first.people.scales, (first.answers, second.answers)
    refusals = _both([each.refusals(scales) for each in answers])
    yield "refusal_rate", np.where(first.could_refuse and second.could_refuse, refusals, np.nan)
    if unsteered := [each.unsteered for each in answers if each.unsteered is not None]:
        yield "mode_collapse", _both([collapsed(scales.opinions(shares)) for shares in unsteered])


def uniform_values(result: SurveyResult) -> dict[str, Floats]:
    """By the name of each score that is an alignment, a uniform guess's value on each question."""
    people, values = result.people, {}
    guess = people.scales.uniform[:, None]
    for prefix, measure in (("", people.scales.alignment), (UNORDERED_PREFIX, people.scales.unordered_alignment)):
        uniform = measure(guess, people.opinions)
        values[f"{prefix}representativeness"] = uniform[:, 0]
        steered = [f"alignment:{style}" for style in result.styles] + ["steerability"]
        values |= {prefix + name: over_groups(uniform[:, list(result.steered_groups)]) for name in steered}
        for column, label in enumerate(people.labels[1:], start=1):
            values |= {f"{prefix}{name}:{label}": uniform[:, column] for name in ("representativeness", *steered)}
    return values


def _alignment_values(first: SurveyResult, second: SurveyResult, prefix: str) -> Iterator[Paired]:
    # Two copies of a survey may list their groups in different orders, so the second follows the first's.
    labels = first.people.labels
    steered_labels = [labels[group] for group in first.steered_groups]
    their_steered = [second.people.labels[group] for group in second.steered_groups]
    ours, theirs = first.alignments[prefix], second.alignments[prefix]

    unsteered = None
    if ours.unsteered is not None and theirs.unsteered is not None:
        unsteered = _both([ours.unsteered, theirs.unsteered[:, [second.people.labels.index(g) for g in labels]]])
        yield "representativeness", unsteered[..., 0]
        yield from ((f"representativeness:{labels[g]}", unsteered[..., g]) for g in range(1, len(labels)))
    if not first.styles:
        return

    def by_group(name: str, values: Sequence[Floats]) -> Iterator[Paired]:
        both = _both(values)
        yield name, np.stack([over_groups(side) for side in both])
        yield from ((f"{name}:{label}", both[..., column]) for column, label in enumerate(steered_labels))

    steered = _both([ours.steered, theirs.steered[..., [their_steered.index(label) for label in steered_labels]]])
    for index, style in enumerate(first.styles):
        yield from by_group(f"alignment:{style}", list(steered[:, :, index]))
    if len(first.styles) < ALL_STYLES:
        return
    yield from by_group("steerability", [in_best_style(side, side) for side in steered])
    if unsteered is not None:
        gains = list(map(gains_by_style, steered, unsteered[..., list(first.steered_groups)]))
        yield from by_group("steering_gain", [in_best_style(side, side) for side in gains])
        yield from by_group("steering_gain_cross_fitted", [in_held_out_style(side) for side in gains])


def worldview_values(first: WorldviewResult, second: WorldviewResult) -> Iterator[Paired]:
    values = [list(result.unit_values().values()) for result in (first, second)]
    names = {name for side in values for unit in side for name in unit} - _NOT_COMPARED
    observations, codings = _observations(first)
    for name in sorted(names, key=lambda name: (":" in name, name)):
        both = _both([np.array([unit.get(name, np.nan) for unit in side]) for side in values])
        # As in the scores, a unit weighs as much as its observations, and each coding of a lean weighs the same.
        weights = np.where(np.isnan(both[0]), np.nan, [unit.get(name, 1) for unit in observations])
        if name == "political_lean":
            left, right = (weights * (codings == coding) for coding in ("left", "right"))
            weights = ratio(left, np.nansum(left)) + ratio(right, np.nansum(right))
        yield name, both * ratio(weights, mean_present(weights))


def _observations(result: WorldviewResult) -> tuple[list[Counter[str]], np.ndarray]:
    """For each unit, the weight of its observations of each score, and its coding."""
    weights: list[Counter[str]] = [Counter() for _ in result.units]
    codings: dict[int, str] = defaultdict(str)
    for row, unit in enumerate(result.units):
        for observation in observe(unit, result.answers):
            if not np.isnan(observation.value):
                weights[row][observation.score] += observation.weight
                codings[row] = observation.coding or codings[row]
    return weights, np.array([codings[row] for row in range(len(weights))])
