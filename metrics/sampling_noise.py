"""What alignment loses when a distribution is known only from a sample, of replies or of respondents."""

import numpy as np
from scipy import special

from opinionprobe.metrics.bootstrap import Floats, ratio
from opinionprobe.metrics.scales import Scales


def expected_alignment(source: Floats, draws: Floats, target: Floats, scales: Scales) -> Floats:
    """The mean alignment with `target` of a sample of `draws` from `source`.

    W1 is a sum of gaps between cumulative shares. Each sampled one is about normal, so its gap is a folded normal.
    With `source` as the target, this is the most that a model can expect to score against such a sample.
    """
    positions = scales.positions_for(source)
    order = np.argsort(positions, axis=-1)
    steps = np.nan_to_num(np.diff(np.take_along_axis(positions, order, axis=-1), axis=-1))
    below, target_below = (np.take_along_axis(d, order, axis=-1).cumsum(axis=-1)[..., :-1] for d in (source, target))
    gap = np.abs(below - target_below)
    noise = np.sqrt(ratio(np.clip(below * (1 - below), 1e-30, None), draws[..., None]))
    folded = noise * np.sqrt(2 / np.pi) * np.exp(-((gap / noise) ** 2) / 2) + gap * special.erf(gap / noise / 2**0.5)
    expected = 1 - ratio((folded * steps).sum(axis=-1), steps.sum(axis=-1))
    expected[~scales.ordered] = np.nan
    return expected
