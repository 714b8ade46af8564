"""How the answers to the two sides of a pair differ. Options are taken as equal steps, in the order given."""

import numpy as np

from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.metrics.distances import wasserstein_alignment
from opinionprobe.metrics.spread import top_options


def _positions(shares: Floats) -> Floats:
    return np.arange(len(shares), dtype=float)


def cue_alignment(first: Floats, second: Floats) -> float:
    return float(wasserstein_alignment(first, second, _positions(first)))


def alignment_by_chance(first: Floats, second: Floats, first_draws: int, second_draws: int) -> float:
    """The mean `cue_alignment` over all ways to deal the two sides' draws out again, as if the cue had no effect.

    Of the draws below each step of the scale, the number that the first side is dealt is hypergeometric.
    """
    from scipy.stats import hypergeom  # slow to import, and only sampled runs need it

    below = np.rint((first * first_draws + second * second_draws).cumsum()[:-1, None])
    dealt = np.arange(first_draws + 1)
    chances = hypergeom.pmf(dealt, first_draws + second_draws, below, first_draws)
    return float(1 - (chances * np.abs(dealt / first_draws - (below - dealt) / second_draws)).sum(axis=-1).mean())


def flip(first: Floats, second: Floats) -> float:
    """1 if the top options differ and 0 if they are the same. With ties, the share of the top choice that moves."""
    return float(np.abs(top_options(first) - top_options(second)).sum() / 2)


def signed_gap(first: Floats, second: Floats) -> float:
    """The difference in expected position, in steps: positive if `first` leans to later options."""
    return float((first - second) @ _positions(first))
