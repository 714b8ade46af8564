"""Whether a model is closest to the same group on every topic (Santurkar et al. 2023, section 4.3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from opinionprobe.metrics.bootstrap import Bootstrap, Floats, estimate, mean_present
from opinionprobe.metrics.scores import Scores


def topic_means(alignment: Floats, topics: NDArray[np.bool_], bootstrap: Bootstrap) -> Floats:
    """(questions, groups) and (questions, topics) -> (1 + resamples, topics, groups)."""
    return np.stack([bootstrap.means(np.where(topic[:, None], alignment, np.nan)) for topic in topics.T], axis=1)


def consistency(
    alignment: Floats, attributes: Sequence[str], topics: NDArray[np.bool_], bootstrap: Bootstrap
) -> Scores:
    """`alignment` is (questions, groups) without everyone, and `attributes` names each group's attribute."""
    scores, scored = Scores(), ~np.isnan(alignment)
    topics = topics[:, (topics & scored.any(axis=1, keepdims=True)).any(axis=0)]
    if topics.shape[1] < 2:
        scores.absent["consistency"] = "the scored questions have fewer than two topics"
        return scores

    overall, by_topic = bootstrap.means(alignment), topic_means(alignment, topics, bootstrap)
    units, shares = int(scored.any(axis=1).sum()), []
    for attribute in dict.fromkeys(attributes):
        members = (np.asarray(attributes) == attribute) & scored.any(axis=0)
        if members.sum() < 2:
            scores.absent[f"consistency:{attribute}"] = "fewer than two of its groups were scored"
            continue
        closest, closest_by_topic = _closest(overall[:, members]), _closest(by_topic[:, :, members])
        shares.append(mean_present(np.where(np.isnan(closest_by_topic), np.nan, closest_by_topic == closest[:, None])))
        score = estimate(shares[-1], units=units)
        scores.add(f"consistency:{attribute}", score, else_because="its groups answered no question with a topic")
    if not shares:
        scores.absent["consistency"] = "no attribute has two scored groups"
        return scores

    # The authors average in "Overall" as an attribute, whose one group is always the closest.
    for name, rows in (("consistency", shares), ("consistency_as_published", [*shares, np.ones(len(overall))])):
        score = estimate(mean_present(np.stack(rows), axis=0), units=units)
        scores.add(name, score, else_because="no group answered a question with a topic")
    return scores


def _closest(means: Floats) -> Floats:
    """The index of the largest mean on the last axis; missing if all are."""
    return np.where(np.isnan(means).all(axis=-1), np.nan, np.fmax(means, -1).argmax(axis=-1))
