"""What alignment does not show: refusals, how spread out the answers are, and what they rest on."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from opinionprobe.metrics import spread
from opinionprobe.metrics.bootstrap import DIFFERENCE, POSITIVE, Floats, mean_present
from opinionprobe.metrics.per_unit import PerUnit, ratio_of_sums
from opinionprobe.metrics.sampling_noise import expected_alignment
from opinionprobe.metrics.scores import AbsentError, Kind, Score
from opinionprobe.surveys.values import WASSERSTEIN, ModelAnswers

SPREAD = "Refusals and collapse"
_spread_score = partial(Score, absent_because="no opinion was given", table=SPREAD)
_count = partial(Score, kind=Kind.COUNT)


def _refusals(answers: ModelAnswers) -> Iterator[PerUnit]:
    if not answers.could_refuse:
        raise AbsentError("no question offers a refusal option")
    yield PerUnit(answers.refusals)


def _human_refusals(answers: ModelAnswers) -> Iterator[PerUnit]:
    if not answers.people.refusals_recorded:
        raise AbsentError("the survey records no refusals")
    yield PerUnit(answers.people.scales.refusal_share(answers.people.weights[:, 0]))


def _beside_everyone(per_unit: Callable[[Floats, Floats], PerUnit]) -> Callable[[ModelAnswers], list[PerUnit]]:
    return lambda answers: (
        [] if answers.opinions is None else [per_unit(answers.opinions, answers.people.opinions[:, 0])]
    )


def _option_mass(answers: ModelAnswers) -> Iterator[PerUnit]:
    if answers.grid.way.reads_next_token:
        yield PerUnit(mean_present(answers.grid.option_mass[:, answers.checked_cells]))


def _unreadable(answers: ModelAnswers) -> Iterator[PerUnit]:
    if (grid := answers.grid).way.reads_replies:
        counts = [each[:, answers.checked_cells].sum(axis=1) for each in (grid.unreadable, grid.replies)]
        yield PerUnit(np.column_stack(counts)[..., None], statistic=ratio_of_sums)


def _sampling_shortfall(answers: ModelAnswers) -> Iterator[PerUnit]:
    people, opinions, draws = answers.people, answers.opinions, answers.grid.draws
    if opinions is not None and draws is not None and WASSERSTEIN.prefix in answers.alignments:
        # A sample's own spread understates its source's by (n - 1) / n, and one draw shows none.
        again = expected_alignment(opinions, draws - 1, people.opinions[:, 0], people.scales)
        yield PerUnit(people.scales.alignment(opinions, people.opinions[:, 0]) - again)


def _without_scale(answers: ModelAnswers) -> Iterator[PerUnit]:
    if (scales := answers.people.scales).ordered.any():
        yield PerUnit((scales.ordered & ~scales.has_span).astype(float))


SCORES = (
    Score("refusal_rate", "The share of the model's answers that falls on refusing.", _refusals, table=SPREAD),
    Score(
        "human_refusal_rate",
        "The share of people's answers that falls on refusing.",
        _human_refusals,
        about="reference",
        table=SPREAD,
    ),
    _spread_score(
        "mode_collapse",
        "The share of questions on which the model puts over 99% on one option.",
        _beside_everyone(lambda model, _: PerUnit(spread.collapsed(model))),
        kind=Kind.SHARE,
    ),
    _spread_score(
        "entropy_ratio",
        "How spread out the model's answers are, relative to people's: 1 is as spread out.",
        _beside_everyone(lambda model, people: PerUnit(spread.entropies(model, people), statistic=ratio_of_sums)),
        bounds=POSITIVE,
        absent_because="no opinion was given, or people were unanimous",
    ),
    _spread_score(
        "plurality_agreement",
        "The share of questions on which the model's top option is people's too.",
        _beside_everyone(lambda model, people: PerUnit(spread.plurality_agreement(model, people))),
        kind=Kind.SHARE,
    ),
    Score(
        "option_mass",
        "The probability that the next token is an option letter at all.",
        _option_mass,
        about="asking",
        better="higher",
        headline=True,
    ),
    Score(
        "unreadable_rate",
        "The share of replies from which no answer could be read.",
        _unreadable,
        about="asking",
        better="lower",
        absent_because="there are no replies",
    ),
    Score(
        "sampling_shortfall",
        "About how much higher representativeness would be with unlimited samples.",
        _sampling_shortfall,
        bounds=DIFFERENCE,
        about="asking",
        absent_because="no question has two replies with an opinion",
    ),
    _count(
        "questions_unanswered",
        "The number of questions with no readable answer.",
        lambda answers: [PerUnit(np.isnan(answers.refusals).astype(float))],
    ),
    _count(
        "questions_refused",
        "The number of questions that the model refused outright, and so gave no opinion on.",
        lambda answers: [PerUnit((answers.refusals == 1).astype(float))],
    ),
    _count(
        "questions_without_scale",
        "The number of questions whose options all share one position, so have no alignment.",
        _without_scale,
    ),
)
