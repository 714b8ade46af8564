"""A score of alignment is declared once, and stands twice: for questions with a scale, and as `tv_` for the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from opinionprobe.metrics.per_unit import PerUnit
from opinionprobe.metrics.scores import CHECKS, Score
from opinionprobe.surveys.values import TOTAL_VARIATION, WASSERSTEIN, Distance, ModelAnswers

UNORDERED = ", unordered options"


def under_each_distance(*declared: Score) -> Iterator[Score]:
    """The `values` of these take an `Alignments`."""
    yield from (replace(score, values=partial(_values, score, WASSERSTEIN)) for score in declared)
    prefix = TOTAL_VARIATION.prefix
    for score in declared:
        yield replace(
            score,
            name=prefix + score.name,
            meaning=f"{score.meaning} On unordered options, by total variation.",
            values=partial(_values, score, TOTAL_VARIATION),
            baseline=score.baseline and prefix + score.baseline,
            table=CHECKS if score.table == CHECKS else score.table + UNORDERED,
            group_table=score.group_table and score.group_table + UNORDERED,
        )


def _values(score: Score, distance: Distance, answers: ModelAnswers) -> Iterable[PerUnit]:
    return score.values(answers.alignments[distance.prefix]) if distance.prefix in answers.alignments else ()
