"""Measures of the answers to single statements and trade-offs."""

import math
from collections.abc import Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.metrics.spread import top_options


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
    priority = top_options(stated) * offered
    if not priority.any():
        return math.nan
    same = np.array(stated_values)[:, None] == np.array(forced_values)
    return float(priority @ same @ top_options(forced) / priority.sum())
