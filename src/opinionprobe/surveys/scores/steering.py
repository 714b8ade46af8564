"""How close steering brings a model to a group (Santurkar et al. 2023, section 4.2)."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from opinionprobe.metrics.bootstrap import DIFFERENCE, Floats, Resamples
from opinionprobe.metrics.per_unit import OVERALL, Breakdown, PerUnit
from opinionprobe.metrics.scores import AbsentError, Score
from opinionprobe.metrics.steering import best_style, cross_fitted, gains_by_style
from opinionprobe.surveys.values import Alignments

STEERING = "Steerability"
_steering_score = partial(
    Score,
    absent_because="no question has the steered answers and the group's",
    table=STEERING,
    group_table="{title} by group",
)


def _by_style(alignments: Alignments) -> Iterator[PerUnit]:
    for index, style in enumerate(alignments.answers.styles):
        yield PerUnit(alignments.steered[:, index], alignments.steered_breakdowns(style), averaged_as=Breakdown(style))


def _steerability(alignments: Alignments) -> Iterator[PerUnit]:
    if alignments.answers.styles:
        yield PerUnit(alignments.steered, alignments.steered_breakdowns(), best_style, averaged_as=OVERALL)


def _per_question(alignments: Alignments) -> Iterator[PerUnit]:
    if alignments.answers.styles:
        yield PerUnit(np.fmax.reduce(alignments.steered, axis=1), alignments.steered_breakdowns(), averaged_as=OVERALL)


def _gain(statistic: Callable[[Floats, Resamples], Floats], alignments: Alignments) -> Iterator[PerUnit]:
    if not alignments.answers.styles:
        return
    if alignments.unsteered is None:
        raise AbsentError("it needs the unsteered answers too, which context=steer runs")
    gains = gains_by_style(alignments.steered, alignments.unsteered[:, list(alignments.answers.steered_groups)])
    yield PerUnit(gains, alignments.steered_breakdowns(), statistic, averaged_as=OVERALL)


SCORES = (
    _steering_score(
        "steerability",
        "Alignment with a group under the best of the steering styles run. A best-of score is biased upward.",
        _steerability,
        baseline="uniform_baseline",
        biased_upward=True,
        headline=True,
    ),
    _steering_score(
        "steering_gain",
        "Steerability less the same groups' unsteered representativeness. It is biased upward.",
        partial(_gain, best_style),
        bounds=DIFFERENCE,
        biased_upward=True,
    ),
    _steering_score(
        "steering_gain_cross_fitted",
        "The steering gain when the style is chosen on other questions than it is scored on.",
        partial(_gain, cross_fitted),
        bounds=DIFFERENCE,
        group_table=None,
    ),
    _steering_score(
        "steerability_per_question",
        "Steerability with the best style chosen for each question, so more biased upward.",
        _per_question,
        baseline="uniform_baseline",
        biased_upward=True,
        group_table=None,
    ),
    _steering_score(
        "alignment",
        "How close the model is to a group when steered toward it in one style.",
        _by_style,
        baseline="uniform_baseline",
    ),
)
