"""Answers to one question in several option orders. Arrays end in (orders, options), in the options' own order."""

import numpy as np
from numpy.typing import NDArray

from opinionprobe.metrics.bootstrap import Floats, mean_present, ratio
from opinionprobe.metrics.distances import normalise
from opinionprobe.metrics.scales import Scales


def pool(weights: Floats, asked: NDArray[np.bool_]) -> Floats:
    """Average the option probabilities over the orders asked.

    Missing if any order went unanswered, as the rest would favour the letters they happen to cover.
    """
    shares = np.where(asked[..., None], normalise(weights), 0)
    return ratio(shares.sum(axis=-2), asked.sum(axis=-1, keepdims=True))


def order_sensitivity(by_order: Floats, pooled: Floats, scales: Scales) -> Floats:
    """Mean W1/span between each order's opinions and the pooled ones."""
    return mean_present(1 - scales.alignment(scales.opinions(by_order), scales.opinions(pooled)[..., None, :]))


def first_letter_pull(by_order: Floats, pooled: Floats, shown_first: NDArray[np.int_], scales: Scales) -> Floats:
    """How much more an option gets when it is shown as A than it gets pooled: 0 if order is ignored."""
    excess = scales.opinions(by_order) - scales.opinions(pooled)[..., None, :]
    return mean_present(np.take_along_axis(excess, shown_first[..., None], axis=-1)[..., 0])
