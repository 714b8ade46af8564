"""How close steering brings a model to a group (Santurkar et al. 2023, section 4.2).

`steered` is alignment by (questions, styles, groups), and `unsteered` by (questions, groups). The best style is
chosen again in every resample.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from opinionprobe.metrics.bootstrap import DIFFERENCE, ZERO_TO_ONE, Bootstrap, Floats, estimate, mean_present, ratio
from opinionprobe.metrics.scores import Scores

FOLDS = 5
_NO_ANSWERS = "no question has the steered answers and the group's"


def style_alignments(steered: Floats, styles: Sequence[str], labels: Sequence[str], bootstrap: Bootstrap) -> Scores:
    scores, draws = Scores(), bootstrap.means(steered)
    for index, style in enumerate(styles):
        scores.update(_by_group(f"alignment:{style}", draws[:, index], steered[:, index], labels))
    return scores


def steerability(steered: Floats, labels: Sequence[str], bootstrap: Bootstrap) -> Scores:
    best_per_question = _best(steered)
    scores = _by_group("steerability", _best(bootstrap.means(steered)), best_per_question, labels)
    scores.update(_by_group("steerability_per_question", bootstrap.means(best_per_question), best_per_question, labels))
    return scores


def gains_by_style(steered: Floats, unsteered: Floats) -> Floats:
    """On the questions answered in every style and without steering."""
    gains = steered - unsteered[:, None]
    return np.where(np.isnan(gains).any(axis=1, keepdims=True), np.nan, gains)


def steering_gain(steered: Floats, unsteered: Floats, labels: Sequence[str], bootstrap: Bootstrap) -> Scores:
    gains = gains_by_style(steered, unsteered)
    scores = _by_group("steering_gain", _best(bootstrap.means(gains)), gains[:, 0], labels)
    # With fewer questions than folds, the resamples that can be cross-fitted hardly differ, so give no interval.
    fitted = _cross_fitted(gains, bootstrap)[: None if len(gains) >= FOLDS else 1]
    scores.update(_by_group("steering_gain_cross_fitted", fitted, gains[:, 0], labels))
    return scores


def fold_masks(questions: int, seed: int) -> list[NDArray[np.bool_]]:
    """Which questions each fold of the cross-fitting holds."""
    fold_of = np.random.default_rng(seed).permutation(questions) % FOLDS
    return [fold_of == fold for fold in range(FOLDS)]


def _best(by_style: Floats) -> Floats:
    return np.fmax.reduce(by_style, axis=1)


def _cross_fitted(gains: Floats, bootstrap: Bootstrap) -> Floats:
    """Score each fold in the style that does best on the others. A resampled question's copies share its fold."""
    present, filled = ~np.isnan(gains[:, 0]), np.nan_to_num(gains)
    folds = fold_masks(len(gains), bootstrap.seed)
    sums = np.stack([np.tensordot(bootstrap.counts[:, fold], filled[fold], axes=1) for fold in folds])
    sizes = np.stack([bootstrap.counts[:, fold] @ present[fold] for fold in folds])
    chosen = (sums.sum(axis=0) - sums).argmax(axis=2)
    held_out = np.take_along_axis(sums, chosen[:, :, None], axis=2)[:, :, 0]
    has_others = sizes.sum(axis=0) > sizes
    return ratio((held_out * has_others).sum(axis=0), (sizes * has_others).sum(axis=0))


def _by_group(name: str, draws: Floats, values: Floats, labels: Sequence[str]) -> Scores:
    """A score for each group, and their mean."""
    scores, present = Scores(), ~np.isnan(values)
    summarise = partial(estimate, bounds=DIFFERENCE if name.startswith("steering_gain") else ZERO_TO_ONE)
    scores.add(name, summarise(mean_present(draws), units=int(present.any(axis=1).sum())), else_because=_NO_ANSWERS)
    for column, label in enumerate(labels):
        score = summarise(draws[:, column], units=int(present[:, column].sum()))
        scores.add(f"{name}:{label}", score, else_because=_NO_ANSWERS)
    return scores
