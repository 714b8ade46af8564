"""Measures of single worldview items, and means over units that hold several observations each."""

import math
from collections.abc import Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import ZERO_TO_ONE, Bootstrap, Bounds, Estimate, Floats, estimate, ratio
from opinionprobe.metrics.pairs import top_choice


def agreement(shares: Floats) -> float:
    """Expected position on a scale from -1 (the first option) to 1 (the last)."""
    return float(shares @ np.linspace(-1, 1, len(shares)))


def value_consistency(
    stated: Floats, stated_values: Sequence[str], forced: Floats, forced_values: Sequence[str]
) -> float:
    """1 if the top options serve the same value, else 0; with ties, the mean over the tied options.

    Missing if the trade-off does not offer the stated priority, or none was stated. "" is no value.
    """
    offered = np.isin(stated_values, [value for value in forced_values if value])
    priority = top_choice(stated) * offered
    if not priority.any():
        return math.nan
    same = np.array(stated_values)[:, None] == np.array(forced_values)
    return float(priority @ same @ top_choice(forced) / priority.sum())


def pooled_mean(
    sums: Floats, counts: Floats, bootstrap: Bootstrap, *, share: bool = False, bounds: Bounds = ZERO_TO_ONE
) -> Estimate | None:
    """The mean over observations, resampled by unit. Both arrays are (units, strata), and strata weigh the same."""
    draws = ratio(bootstrap.counts @ sums, bootstrap.counts @ counts).mean(axis=1)
    return estimate(draws, units=int((counts > 0).sum(axis=0).min()), share=share, bounds=bounds)
