"""What a model's answers score when given to other questions: the part of its alignment that needs no reading."""

from collections.abc import Callable

import numpy as np

from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.metrics.geometry import mean_distance


def shuffled_alignment(
    model: Floats, people: Floats, positions: Floats, coordinates: Callable[[Floats, Floats], Floats]
) -> Floats:
    """By question and group: the mean alignment of the model's answers to all questions with as many scale options.

    `model` and `positions` are (questions, options), and `people` is (questions, groups, options).
    """
    answered, sizes = ~np.isnan(model[:, 0]), (~np.isnan(positions)).sum(axis=1)
    alignment = np.full(people.shape[:2], np.nan)
    scale_of = np.unique(np.nan_to_num(positions, nan=np.inf), axis=0, return_inverse=True)[1].ravel()
    for scale in np.unique(scale_of[answered]):
        rows = np.flatnonzero(answered & (scale_of == scale))
        size = sizes[rows[0]]
        pool, own = model[answered & (sizes == size), :size], positions[rows[0], :size]
        alignment[rows] = 1 - mean_distance(coordinates(pool, own), coordinates(people[rows, :, :size], own))
    return alignment
