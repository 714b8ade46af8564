"""Whether a model is closest to the same group on every topic (Santurkar et al. 2023, section 4.3)."""

from collections.abc import Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import Bools, Floats, Resamples, ratio


def consistency(alignment: Floats, resamples: Resamples, attributes: Sequence[Bools], topics: Bools) -> Floats:
    """By attribute, the share of topics whose closest group is the closest over all questions.

    `alignment` is (questions, groups), `topics` is (questions, topics), and each attribute marks its groups.
    """

    def closest(values: Floats) -> tuple[Floats, Bools]:
        means = np.fmax(resamples.means(values), -1)
        own = [means[:, members] for members in attributes]
        found = np.column_stack([each.argmax(axis=1) for each in own])
        scored = np.column_stack([each[np.arange(len(each)), found[:, at]] >= 0 for at, each in enumerate(own)])
        return found, scored

    overall, _ = closest(alignment)
    by_topic = [closest(np.where(topic[:, None], alignment, np.nan)) for topic in topics.T]
    return ratio(sum((found == overall) & scored for found, scored in by_topic), sum(scored for _, scored in by_topic))
