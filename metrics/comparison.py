"""Any score of two results on the same units: the same statistic, on the same resamples, for both."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from opinionprobe.metrics.bootstrap import (
    DIFFERENCE,
    Estimate,
    Floats,
    Jackknife,
    mean_present,
    shared_bootstrap,
    unseen_interval,
)
from opinionprobe.metrics.differences import FEWEST_UNITS, family_level, intervals
from opinionprobe.metrics.per_unit import Breakdown, PerUnit
from opinionprobe.metrics.scores import AbsentError, Kind, Score, ScoreKey

# So little that no best-of choice changes. A mean's pseudo-values are its units' own values, whatever this is.
_NUDGE = Jackknife(removed=1e-3)


class Pair(NamedTuple):
    """A score of each result, on the units that both have. `by_unit` has each unit's part in their difference."""

    first: float
    second: float
    by_unit: Floats
    stderr: float | None = None  # where `by_unit` cannot show it
    mean_of: Sequence[ScoreKey] = ()

    @property
    def units(self) -> int:
        return int((~np.isnan(self.by_unit)).sum())


def paired_scores(declared: Mapping[str, Score], first: Any, second: Any) -> dict[ScoreKey, Pair | None]:
    """Every score of the model that either result has; None where they have no unit of it in common."""
    pairs: dict[ScoreKey, Pair | None] = {}
    for score in declared.values():
        if score.about != "model" or score.kind is Kind.COUNT:
            continue
        ours, theirs = _values(score, first), _values(score, second)
        for breakdowns in ours | theirs:
            keys = [ScoreKey(score.name, *breakdown) for breakdown in breakdowns]
            pairs |= dict.fromkeys(keys)
            if breakdowns in ours and breakdowns in theirs:
                pairs |= zip(keys, _pairs(ours[breakdowns], theirs[breakdowns], score), strict=True)
                if ours[breakdowns].averaged_as is not None and (average := pairs[keys[0]]):
                    pairs[keys[0]] = average._replace(mean_of=keys[1:])
    return pairs


def changes(pairs: Mapping[ScoreKey, Pair]) -> dict[ScoreKey, Estimate]:
    """Second less first, with intervals that hold for all at once."""
    by_unit = np.column_stack([pair.by_unit for pair in pairs.values()])
    level, found = family_level(by_unit), {}
    for (key, pair), interval in zip(pairs.items(), intervals(by_unit, level), strict=True):
        change = pair.second - pair.first
        if interval is None or pair.units < FEWEST_UNITS or (pair.stderr is not None and not pair.stderr > 0):
            found[key] = Estimate(change)
        elif pair.stderr is not None:
            margin = float(-special.stdtrit(pair.units - 1, level / 2) * pair.stderr)
            found[key] = Estimate(change, change - margin, change + margin, pair.stderr)
        elif not np.nan_to_num(pair.by_unit).any():
            found[key] = unseen_interval(change, pair.units, DIFFERENCE, level)
        else:
            found[key] = interval
    return found


def baselines(declared: Mapping[str, Score], values: Any, pairs: Mapping[ScoreKey, Pair]) -> dict[ScoreKey, float]:
    """Each score's fixed baseline, for the same group or groups and on the same units."""
    columns = {
        ScoreKey(name, *breakdown): column
        for name in {declared[key.score].baseline for key in pairs}
        if name and declared[name].about == "reference"
        for per_unit in _values(declared[name], values).values()
        for breakdown, column in zip(per_unit.by, per_unit.values.reshape(len(per_unit.values), -1).T, strict=True)
    }
    found = {}
    for key, pair in pairs.items():
        if (column := columns.get(key._replace(score=declared[key.score].baseline or "", style=""))) is not None:
            found[key] = float(mean_present(column[~np.isnan(pair.by_unit)]))
    for key, pair in pairs.items():
        if parts := [found[part] for part in pair.mean_of if part in found]:
            found[key] = float(np.mean(parts))
    return found


def _values(score: Score, values: Any) -> dict[tuple[Breakdown, ...], PerUnit]:
    try:
        return {tuple(per_unit.breakdowns): per_unit for per_unit in score.values(values)}
    except AbsentError:
        return {}


def _pairs(first: PerUnit, second: PerUnit, score: Score) -> Iterator[Pair | None]:
    first, second = first.where_present_in(second), second.where_present_in(first)
    stepwise = score.kind is Kind.STEPWISE
    jackknife = Jackknife() if score.kind is Kind.REGRESSION else _NUDGE
    resamples = shared_bootstrap(len(first.values)) if stepwise else jackknife
    for ours, theirs, used in zip(first.draws(resamples).T, second.draws(resamples).T, first.used.T, strict=True):
        change, units = theirs - ours, used.sum()
        if math.isnan(change[0]):
            yield None
        elif stepwise:  # a nudge does not move it
            yield Pair(float(ours[0]), float(theirs[0]), np.where(used, 0.0, np.nan), float(np.nanstd(change[1:])))
        else:
            pulls = np.nan_to_num(change[0] - change[1:]) * (units - jackknife.removed) / jackknife.removed
            by_unit = np.where(used, change[0] + pulls - pulls[used].mean(), np.nan)
            yield Pair(float(ours[0]), float(theirs[0]), by_unit)
