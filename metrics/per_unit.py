"""A score's values for each unit, and the statistic that makes them one number. A resample keeps a unit whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opinionprobe.metrics.bootstrap import Bools, Floats, Resamples, mean_present, ratio


class Breakdown(NamedTuple):
    """What a score is taken over. With nothing set, it is the overall one."""

    style: str = ""
    attribute: str = ""
    group: str = ""


OVERALL = Breakdown()


def mean(values: Floats, resamples: Resamples) -> Floats:
    return resamples.means(values)


def ratio_of_sums(values: Floats, resamples: Resamples) -> Floats:
    """Of (units, 2, ...): the sum of the first over that of the second."""
    means = resamples.means(values)
    return ratio(means[:, 0], means[:, 1])


@dataclass(frozen=True)
class PerUnit:
    """`values` has units first, and NaN where one is missing. `statistic` gives a column for each entry of `by`.

    Unless it is one value a unit, the last axis of `values` follows `by`, or has one entry that serves them all.
    """

    values: Floats
    by: Sequence[Breakdown] = (OVERALL,)
    statistic: Callable[[Floats, Resamples], Floats] = mean
    averaged_as: Breakdown | None = None  # the mean of the columns is a score too, and comes first
    own_units_only: bool = False  # resample just the units with a value, so that no other moves the interval
    fitted: int = 1  # the number of coefficients, for a regression

    @classmethod
    def over_columns(cls, values: Floats, combine: Callable[[Floats], Floats]) -> "PerUnit":
        """One score, from the means of several columns."""
        return cls(values[..., None], statistic=lambda own, resamples: combine(resamples.means(own[..., 0])))

    @property
    def breakdowns(self) -> Sequence[Breakdown]:
        return self.by if self.averaged_as is None else (self.averaged_as, *self.by)

    @property
    def used(self) -> Bools:
        """(units, breakdowns): the units that each rests on."""
        present = ~np.isnan(self.values if self.values.ndim > 1 else self.values[:, None])
        used = np.broadcast_to(present.any(axis=tuple(range(1, present.ndim - 1))), (len(present), len(self.by)))
        return used if self.averaged_as is None else np.column_stack([used.any(axis=1), used])

    @property
    def units(self) -> NDArray[np.int_]:
        return self.used.sum(axis=0)

    @property
    def total(self) -> float:
        return float(np.nansum(self.values))

    def draws(self, resamples: Resamples) -> Floats:
        """(1 + resamples, breakdowns)"""
        draws = self.statistic(self.values, resamples)
        draws = draws.reshape(len(draws), len(self.by))
        return draws if self.averaged_as is None else np.column_stack([mean_present(draws), draws])

    def without_missing_units(self) -> "PerUnit":
        return replace(self, values=self.values[self.used.any(axis=1)])

    def where_present_in(self, other: "PerUnit") -> "PerUnit":
        return replace(self, values=np.where(np.isnan(other.values), np.nan, self.values))
