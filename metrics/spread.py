"""Whether a model's opinions are as spread out as people's. Arguments are opinion distributions by question."""

import numpy as np
from scipy import special

from opinionprobe.metrics.bootstrap import POSITIVE, Bootstrap, Floats, estimate, ratio
from opinionprobe.metrics.distances import normalise
from opinionprobe.metrics.scores import Scores

COLLAPSED = 0.99


def top_options(shares: Floats) -> Floats:
    """1 on the top option, split evenly in a tie, so that no option wins by coming first."""
    return normalise(np.isclose(shares, shares.max(axis=-1, keepdims=True), rtol=1e-12, atol=0).astype(float))


def collapsed(model: Floats) -> Floats:
    largest = model.max(axis=-1)
    return np.where(np.isnan(largest), np.nan, largest > COLLAPSED)


def spread(model: Floats, people: Floats, bootstrap: Bootstrap) -> Scores:
    scores = Scores()
    agreement = np.minimum(1, (top_options(model) * np.ceil(top_options(people))).sum(axis=-1))
    for name, outcomes in (("mode_collapse", collapsed(model)), ("plurality_agreement", agreement)):
        scores.add(name, bootstrap.mean(outcomes, share=True), else_because="no opinion was given")

    entropies = np.column_stack([special.entr(model).sum(axis=-1), special.entr(people).sum(axis=-1)])
    both = ~np.isnan(entropies).any(axis=1)
    draws = bootstrap.means(np.where(both[:, None], entropies, np.nan))
    score = estimate(ratio(draws[:, 0], draws[:, 1]), units=int(both.sum()), bounds=POSITIVE)
    scores.add("entropy_ratio", score, else_because="no opinion was given, or people were unanimous")
    return scores
