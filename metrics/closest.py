"""Which groups a model is closer to, and whether that is more than noise. Alignment is (questions, groups)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from opinionprobe.metrics.bootstrap import LEVEL, Estimate, Floats, mean_present, ratio
from opinionprobe.metrics.differences import FEWEST_UNITS, excludes_zero, intervals, separate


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
    """Between two groups of one attribute, on the questions that they share.

    The interval is corrected by Bonferroni for all such pairs, so it allows for the choice.
    """
    names = np.array(attributes)
    members = [np.flatnonzero(names == name) for name in dict.fromkeys(attributes)]
    pairs = sum(len(groups) * (len(groups) - 1) // 2 for groups in members)
    level, leads = (1 - LEVEL) / max(pairs, 1), []
    for groups in members:
        if pair := _widest_pair(alignment[:, groups], level):
            closer, further = groups[pair].tolist()
            (gap,) = intervals(alignment[:, [closer]] - alignment[:, [further]], level)
            assert gap is not None
            leads.append(Lead(closer, further, gap, excludes_zero(gap)))
    return max(leads, key=lambda lead: (lead.clear, lead.by.value), default=None)


def _widest_pair(alignment: Floats, level: float) -> list[int]:
    """The closer and the further column. Matrix products give each pair's sums without holding its differences."""
    asked, values = (~np.isnan(alignment)).astype(float), np.nan_to_num(alignment)
    shared, sums, squares = asked.T @ asked, values.T @ asked, (values**2).T @ asked
    np.fill_diagonal(shared, 0)
    gaps = ratio(sums - sums.T, shared)
    variances = np.maximum(ratio(squares + squares.T - 2 * values.T @ values, shared) - gaps**2, 0)
    critical = -special.stdtrit(np.maximum(np.arange(len(alignment) + 1) - 1, 1), level / 2)[shared.astype(int)]
    enough = shared >= FEWEST_UNITS
    clear = enough & (gaps > critical * np.sqrt(ratio(variances, shared - 1)))
    # A wide gap on a few questions must not hide a narrower one that is beyond noise.
    for eligible in (clear, enough, shared > 0):
        if eligible.any():
            return list(divmod(int(np.where(eligible, gaps, -np.inf).argmax()), len(gaps)))
    return []
