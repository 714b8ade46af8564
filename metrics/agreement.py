"""How well one rater's labels agree with another's."""

import numpy as np
from numpy.typing import ArrayLike

from opinionprobe.metrics.bootstrap import DIFFERENCE, Estimate, estimate, ratio, shared_bootstrap


def agreement_and_kappa(first: ArrayLike, second: ArrayLike) -> tuple[Estimate | None, Estimate | None]:
    """The share of rows with the same label, and Cohen's (1960) kappa, which is missing if there is only one label."""
    labels = np.array([first, second])
    if not (rows := labels.shape[1]):
        return None, None
    resamples, kinds = shared_bootstrap(rows), np.unique(labels)
    agreement = resamples.means((labels[0] == labels[1]).astype(float))
    shares = [resamples.means((own[:, None] == kinds).astype(float)) for own in labels]
    by_chance = (shares[0] * shares[1]).sum(axis=1)
    kappa = ratio(agreement - by_chance, 1 - by_chance)
    return estimate(agreement, units=rows, share=True), estimate(kappa, units=rows, bounds=DIFFERENCE)
