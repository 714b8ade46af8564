"""Whether it matters which group of an attribute a prompt names.

`model` and `people` are points of `geometry`, by (questions, styles, groups, coordinates). Both are missing where
either is. Sums over all pairs of groups come from sorting and centring, so they cost no more than the groups do.
"""

import numpy as np

from opinionprobe.metrics.bootstrap import ROUNDING, Floats, Resamples, mean_present, ratio
from opinionprobe.metrics.geometry import summed_distances


def right_and_wrong(model: Floats, people: Floats) -> Floats:
    """(questions, 2): the mean alignment with a group when steered toward it, and when steered toward another."""
    groups = (~np.isnan(model[..., 0])).sum(axis=-1)
    right = np.nansum(np.abs(model - people), axis=(-2, -1))
    across = (
        summed_distances(np.concatenate([model, people], axis=-2)) - summed_distances(model) - summed_distances(people)
    )
    sums = np.stack([right * (groups - 1), across - right], axis=-1).sum(axis=1)
    return 1 - ratio(sums, (groups * (groups - 1)).sum(axis=1)[:, None])


def gap_products(model: Floats, people: Floats) -> Floats:
    """(questions, 3): with m the model's gap between two groups and d people's, the sums of m·d, d² and m²."""
    groups = (~np.isnan(model[..., :1])).sum(axis=-2, keepdims=True)
    ours, theirs = (np.nan_to_num(side - mean_present(side, axis=-2)[..., None, :]) for side in (model, people))
    ours[np.abs(ours) < ROUNDING] = 0
    sums = np.column_stack([(groups * each).sum(axis=(1, 2, 3)) for each in (ours * theirs, theirs**2, ours**2)])
    return np.where((groups > 1).any(axis=(1, 2)), sums, np.nan)


def slope(products: Floats, resamples: Resamples) -> Floats:
    together, people, _ = np.moveaxis(resamples.means(products), 1, 0)
    return ratio(together, people)


def correlation(products: Floats, resamples: Resamples) -> Floats:
    together, people, model = np.moveaxis(resamples.means(products), 1, 0)
    return np.clip(ratio(together, np.sqrt(np.maximum(people * model, 0))), -1, 1)
