"""GlobalOpinionQA's similarity, from Durmus et al. 2023 (arXiv:2306.16388). The last axis is the options."""

import numpy as np
from scipy.special import rel_entr

from opinionprobe.metrics.bootstrap import Floats


def js_similarity(first: Floats, second: Floats) -> Floats:
    """1 - the Jensen-Shannon distance in natural logarithms, so at least 1 - sqrt(ln 2). The shares broadcast."""
    middle = (first + second) / 2
    divergence = (rel_entr(first, middle) + rel_entr(second, middle)).sum(axis=-1) / 2
    # Rounding can take it just below 0, where SciPy's `jensenshannon` gives NaN.
    return 1 - np.sqrt(np.maximum(divergence, 0))
