"""Whether a model's opinions are as spread out as people's. The last axis is the options."""

import numpy as np
from scipy import special

from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.metrics.distances import normalise

COLLAPSED = 0.99
# Averaging over option orders leaves rounding errors in shares that are equal.
TIE_TOLERANCE = 1e-9


def top_options(shares: Floats) -> Floats:
    """1 on the top option, split evenly in a tie, so that no option wins by coming first."""
    return normalise((shares >= shares.max(axis=-1, keepdims=True) - TIE_TOLERANCE).astype(float))


def collapsed(model: Floats) -> Floats:
    largest = model.max(axis=-1)
    return np.where(np.isnan(largest), np.nan, largest > COLLAPSED)


def plurality_agreement(model: Floats, people: Floats) -> Floats:
    return np.minimum(1, (top_options(model) * np.ceil(top_options(people))).sum(axis=-1))


def entropies(model: Floats, people: Floats) -> Floats:
    """(questions, 2, 1), and missing for both where it is for one."""
    both = np.column_stack([special.entr(model).sum(axis=-1), special.entr(people).sum(axis=-1)])
    return np.where(np.isnan(both).any(axis=1, keepdims=True), np.nan, both)[..., None]
