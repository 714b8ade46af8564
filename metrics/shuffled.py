"""What a model's answers score when given to other questions: the part of its alignment that needs no reading."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from opinionprobe.metrics.bootstrap import Floats, mean_present, ratio
from opinionprobe.metrics.geometry import distances_across


class Shuffled(NamedTuple):
    """By question and group. `alignment` is the mean for the model's answers to all questions with as many options.

    A question also lends its own answer to the others. `lent` is what that adds to theirs: its mean is 0, but an
    interval without it would be too narrow.
    """

    alignment: Floats
    lent: Floats


def shuffle(
    model: Floats, people: Floats, positions: Floats, coordinates: Callable[[Floats, Floats], Floats]
) -> Shuffled:
    """`model` and `positions` are (questions, options), and `people` is (questions, groups, options)."""
    answered, sizes = ~np.isnan(model[:, 0]), (~np.isnan(positions)).sum(axis=1)
    alignment, lent = np.full(people.shape[:2], np.nan), np.zeros(people.shape[:2])
    scale_of = np.unique(np.nan_to_num(positions, nan=np.inf), axis=0, return_inverse=True)[1].ravel()
    for scale in np.unique(scale_of[answered]):
        rows = np.flatnonzero(answered & (scale_of == scale))
        size = sizes[rows[0]]
        pool, own = answered & (sizes == size), positions[rows[0], :size]
        of_rows, of_pool = distances_across(
            coordinates(model[pool, :size], own), coordinates(people[rows, :, :size], own)
        )
        alignment[rows] = 1 - of_rows / len(of_pool)
        lent[pool] += (of_pool.mean(axis=0) - of_pool) / len(of_pool)
    # The questions that a group was asked stand in for all that lent their answers.
    lent[np.isnan(alignment)] = np.nan
    share_asked = ratio((~np.isnan(alignment)).sum(axis=0), answered.sum())
    return Shuffled(alignment, ratio(lent - mean_present(lent, axis=0), np.sqrt(share_asked)))
