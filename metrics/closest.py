"""Which groups a model is closer to, and whether that is more than noise. Alignment is (questions, groups)."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from opinionprobe.metrics.bootstrap import Estimate, Floats, mean_present
from opinionprobe.metrics.differences import excludes_zero, separate, simultaneous


class Lead(NamedTuple):
    """Of one group over another, by their columns."""

    closer: int
    further: int
    by: Estimate
    clear: bool


def leader(alignment: Floats) -> Lead | None:
    """The closest group and the runner-up, or None without two groups that share a question.

    The lead is clear only if the paired interval against every other group lies above zero.
    """
    means = mean_present(alignment, axis=0)
    ranked = [int(group) for group in np.argsort(-means, kind="stable") if not np.isnan(means[group])]
    if len(ranked) < 2:
        return None
    leads = separate(alignment[:, ranked[:1]] - alignment[:, ranked[1:]])
    clear = all(lead and lead.value > 0 and excludes_zero(lead) for lead in leads)
    return Lead(ranked[0], ranked[1], leads[0], clear) if leads[0] else None


def widest_gap(alignment: Floats, attributes: Sequence[str]) -> Lead | None:
    """Between two groups of one attribute. The interval holds for all such pairs, so it allows for the choice."""
    pairs = [(a, b) for a, b in combinations(range(len(attributes)), 2) if attributes[a] == attributes[b]]
    if not pairs:
        return None
    first, second = np.array(pairs).T
    gaps = simultaneous(alignment[:, first] - alignment[:, second])
    leads = [
        Lead(*(pair if gap.value >= 0 else pair[::-1]), _unsigned(gap), excludes_zero(gap))
        for pair, gap in zip(pairs, gaps, strict=True)
        if gap
    ]
    # A wide gap between two tiny groups must not hide a narrower one that is clear.
    return max(leads, key=lambda lead: (lead.clear, lead.by.value), default=None)


def _unsigned(gap: Estimate) -> Estimate:
    if gap.value >= 0:
        return gap
    if gap.low is None or gap.high is None:
        return Estimate(-gap.value)
    return Estimate(-gap.value, -gap.high, -gap.low, gap.stderr)
