"""Mean alignment with each group, and the baselines to read it against (Santurkar et al. 2023, section 4.1).

Arrays are (questions, groups), and everyone is the first group.
"""

from collections.abc import Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import Bootstrap, Floats, estimate, mean_present
from opinionprobe.metrics.scores import Scores


def group_means(name: str, values: Floats, labels: Sequence[str], bootstrap: Bootstrap) -> Scores:
    """`name` for everyone, and `name:ATTRIBUTE:Group` for each group."""
    scores = Scores()
    names = [name, *(f"{name}:{label}" for label in labels[1:])]
    scores.add_means(names, values, bootstrap, else_because="no question has both the model's and the group's opinion")
    return scores


def human_baselines(alignment_with_everyone: Floats, bootstrap: Bootstrap) -> Scores:
    """The mean and the least of the groups' alignment with everyone."""
    scores, groups = Scores(), alignment_with_everyone[:, 1:]
    draws, units = bootstrap.means(groups), int((~np.isnan(groups)).any(axis=1).sum())
    worst = np.fmin.reduce(draws, axis=1, initial=np.nan)
    for name, statistic in (("human_baseline_mean", mean_present(draws)), ("human_baseline_worst", worst)):
        scores.add(name, estimate(statistic, units=units), else_because="no group answered the scored questions")
    return scores
