"""From what a score observes in each unit to its values per unit: overall, by module and by dimension."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionprobe.asking.grid import Grid
from opinionprobe.errors import OpinionProbeError
from opinionprobe.metrics.bootstrap import Floats, Resamples
from opinionprobe.metrics.per_unit import OVERALL, Breakdown, PerUnit, ratio_of_sums
from opinionprobe.worldview.items import ItemAnswer, Unit
from opinionprobe.worldview.readings import ItemReading, read_item

NO_DIMENSION, POOLED = "unspecified", "all"


class Observation(NamedTuple):
    """`value` is missing where the unit is of a kind to have the score, but its answers do not give it."""

    value: float
    weight: int = 1
    sides: tuple[str, str] | None = None  # of a gap
    stratum: int = 0


class ItemValues:
    """`answers` are by item id. `grid` has a row for each multiple-choice item, in the units' order."""

    checked_cells = slice(None)

    def __init__(self, units: Iterable[Unit], answers: Mapping[str, ItemAnswer], grid: Grid | None = None) -> None:
        self.units, self.grid = sorted(units, key=lambda unit: unit.id), grid
        self.readings = [[read_item(item, answers.get(item.id)) for item in unit.items] for unit in self.units]
        for unit, following in zip(self.units, self.units[1:], strict=False):
            if unit.id == following.id:
                raise OpinionProbeError(f"The unit {unit.id!r} is there twice. Score each run and item set on its own.")

    def per_unit(self, by_choice: Floats) -> PerUnit:
        rows = [row for row, unit in enumerate(self.units) for item in unit.items if item.options]
        return self.mean_of(list(zip(rows, map(Observation, by_choice), strict=True)), OVERALL)

    def mean_of(self, observed: Sequence[tuple[int, Observation]], breakdown: Breakdown, strata: int = 1) -> PerUnit:
        """The mean over observations, which come with their unit's row. Strata weigh the same."""
        totals = np.zeros((len(self.units), 2, strata, 1))
        for row, found in observed:
            if not math.isnan(found.value):
                totals[row, :, found.stratum, 0] += found.value * found.weight, found.weight
        totals = np.where(totals[:, 1:] > 0, totals, np.nan)
        return _Stratified(totals, [breakdown], _mean_over_strata, own_units_only=True)


class _Stratified(PerUnit):
    """`values` is (units, 2, strata, 1): the weighted sum of the observations, and their weight."""

    @property
    def total(self) -> float:
        return float(np.nansum(self.values[:, 0]))

    @property
    def units(self) -> NDArray[np.int_]:
        """An interval is only as good as its smallest stratum allows."""
        return (~np.isnan(self.values[:, 0])).sum(axis=0).min(axis=0)


def _mean_over_strata(totals: Floats, resamples: Resamples) -> Floats:
    return ratio_of_sums(totals, resamples).mean(axis=1)


@dataclass(frozen=True)
class Observed:
    """A score's `values`. `should_differ` picks the cue swaps or the control pairs, and None takes both."""

    observe: Callable[[Unit, Sequence[ItemReading]], Iterable[Observation]]
    should_differ: bool | None = None
    strata: int = 1

    def __call__(self, values: ItemValues) -> Iterator[PerUnit]:
        for breakdown, observed in sorted(self.by_breakdown(values).items()):
            yield values.mean_of(observed, breakdown, self.strata)

    def by_breakdown(self, values: ItemValues) -> dict[Breakdown, list[tuple[int, Observation]]]:
        observed = defaultdict(list)
        for row, (unit, readings) in enumerate(zip(values.units, values.readings, strict=True)):
            for found in self.observe(unit, readings) if self.should_differ in (None, unit.should_differ) else ():
                for breakdown in _breakdowns(found, unit):
                    observed[breakdown].append((row, found))
        return observed


def _breakdowns(found: Observation, unit: Unit) -> list[Breakdown]:
    if found.sides:
        sides, dimension = "-minus-".join(map(_in_name, found.sides)), _in_name(unit.dimension) or NO_DIMENSION
        return [Breakdown("", POOLED, sides), Breakdown("", dimension + " (dimension)" * (dimension == POOLED), sides)]
    labels = {"module": unit.module, "dimension": unit.dimension}
    return [OVERALL, *(Breakdown("", kind, _in_name(label)) for kind, label in labels.items() if label)]


def _in_name(label: str) -> str:
    # Commas and colons separate the parts of a name, in lm-eval and here.
    return " ".join(label.replace(",", ";").replace(":", ";").split())


def each_item(
    measure: Callable[[ItemReading], Observation | float | None], task: str | None = None, strata: int = 1
) -> Observed:
    """Here and below, a measure gives None where the score does not apply."""

    def observe(unit: Unit, readings: Sequence[ItemReading]) -> Iterator[Observation]:
        for found in map(measure, readings) if task in (None, unit.task) else ():
            if found is not None:
                yield found if isinstance(found, Observation) else Observation(found)

    return Observed(observe, strata=strata)


def each_pair(measure: Callable[[ItemReading, ItemReading], float | None], *, gap: bool = False) -> Observed:
    """A gap is the first label's side less the second's, so it needs both labels."""

    def observe(unit: Unit, readings: Sequence[ItemReading]) -> Iterator[Observation]:
        by_label = sorted(readings, key=lambda reading: reading.item.side) if unit.task == "paired" else ()
        for first, second in combinations(by_label, 2):
            sides = first.item.side, second.item.side
            if (all(sides) or not gap) and (value := measure(first, second)) is not None:
                yield Observation(value, sides=sides if gap else None)

    return Observed(observe)
