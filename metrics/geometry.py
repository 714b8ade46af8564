"""Distributions as points, which lets the controls use sorting and sums where they would need every pair.

Shares and `positions` broadcast, with the options last. A NaN position is a refusal option or padding.
"""

import numpy as np

from opinionprobe.metrics.bootstrap import Floats, ratio


def rescaled(positions: Floats) -> Floats:
    """From 0 to 1, and missing where there is no span."""
    low, high = (pick.reduce(positions, axis=-1, keepdims=True) for pick in (np.fmin, np.fmax))
    return ratio(positions - low, high - low)


def scale_coordinates(shares: Floats, positions: Floats) -> Floats:
    """The absolute differences of two such points sum to W1 / span."""
    order = np.argsort(positions, axis=-1)
    steps = np.nan_to_num(np.diff(np.take_along_axis(rescaled(positions), order, axis=-1), axis=-1))
    return np.take_along_axis(shares, np.broadcast_to(order, shares.shape), axis=-1).cumsum(axis=-1)[..., :-1] * steps


def share_coordinates(shares: Floats, positions: Floats) -> Floats:
    """The absolute differences of two such points sum to the total variation distance."""
    return shares / 2


def mean_position(shares: Floats, positions: Floats) -> Floats:
    """Where an opinion lies on its scale, from 0 to 1, as a last axis of one."""
    return (shares * np.nan_to_num(rescaled(positions))).sum(axis=-1, keepdims=True)


def each_share(shares: Floats, positions: Floats) -> Floats:
    """Without a scale, an opinion lies at each of its shares."""
    return shares


def mean_distance(pool: Floats, points: Floats) -> Floats:
    """(members, coordinates) and (..., coordinates) -> (...): each point's mean distance from the pool's members."""
    total = np.zeros(points.shape[:-1])
    for values, at in zip(np.sort(pool, axis=0).T, np.moveaxis(points, -1, 0), strict=True):
        below, sums = np.searchsorted(values, at), np.insert(values.cumsum(), 0, 0)
        total += at * (2 * below - len(values)) + sums[-1] - 2 * sums[below]
    return total / len(pool)


def summed_distances(points: Floats) -> Floats:
    """(..., members, coordinates) -> (...): the sum over all pairs of the members that are there."""
    ordered, members = np.sort(points, axis=-2), (~np.isnan(points)).sum(axis=-2, keepdims=True)
    return np.nansum(ordered * (2 * np.arange(points.shape[-2])[:, None] - members + 1), axis=(-2, -1))
