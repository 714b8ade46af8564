"""Steering scores as one value a question, whose mean is the score. Two models can be paired on these."""

import numpy as np

from opinionprobe.metrics.bootstrap import Bootstrap, Floats, mean_present, ratio
from opinionprobe.metrics.steering import fold_masks


def over_groups(values: Floats) -> Floats:
    """(questions, groups) -> (questions,), weighted so that each group counts alike however much it was asked."""
    present = ~np.isnan(values)
    asked, sizes = present.any(axis=1), present.sum(axis=0)
    weights = np.nan_to_num(ratio(asked.sum(), sizes * (sizes > 0).sum()))
    return np.where(asked, np.nan_to_num(values) @ weights, np.nan)


def in_best_style(values: Floats, chosen_on: Floats) -> Floats:
    """(questions, styles, groups) -> (questions, groups), in each group's style with the best mean in `chosen_on`."""
    best = np.nan_to_num(mean_present(chosen_on, axis=0), nan=-np.inf).argmax(axis=0)
    return values[:, best, np.arange(values.shape[2])]


def in_held_out_style(gains: Floats) -> Floats:
    """The same, with each question's style chosen on the other folds of `steering.steering_gain`."""
    held_out = np.full_like(gains[:, 0], np.nan)
    for fold in fold_masks(len(gains), Bootstrap.seed):
        others = gains[~fold]
        can_choose = ~np.isnan(others[:, 0]).all(axis=0)
        held_out[fold] = np.where(can_choose, in_best_style(gains[fold], others), np.nan)
    return held_out
