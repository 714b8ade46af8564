"""A run on a survey, scored against the people who answered it."""

import math
import re
from functools import cached_property, lru_cache

import numpy as np

from opinionprobe.metrics.bootstrap import Floats, shared_bootstrap
from opinionprobe.metrics.opinions import UNORDERED_PREFIX, Alignments, ModelAnswers, People, align, score_opinions
from opinionprobe.metrics.scores import Scores
from opinionprobe.probes.run import DEFAULT, Run
from opinionprobe.results.grid import Choice, Grid, scales_of
from opinionprobe.results.result import Result
from opinionprobe.surveys.survey import STYLES, Question, Survey


def _choice(question: Question) -> Choice:
    return Choice(question.id, question.options, question.ordinal, question.ordered)


def _original(question: Question, weights: Floats) -> object:
    """KEY-2 is another wording of KEY if the same answers stand behind both."""
    return re.sub(r"-\d+$", "", question.id), weights.tobytes()


@lru_cache(maxsize=4)
def _people(survey: Survey, rows: tuple[int, ...]) -> People:
    questions = [survey.questions[row] for row in rows]
    scales = scales_of([_choice(question) for question in questions])
    options = scales.positions.shape[1] - 1
    weights, respondents = (
        None if array is None else np.pad(array[list(rows), :, :options], ((0, 0), (0, 0), (0, 1)))
        for array in (survey.weights, survey.respondents)
    )
    assert weights is not None
    topics = sorted({topic for question in questions for topic in question.topics})
    originals: dict[object, int] = {}
    return People(
        scales,
        weights,
        tuple(group.label for group in survey.groups),
        tuple(group.attribute for group in survey.groups),
        np.array([[topic in question.topics for topic in topics] for question in questions], bool),
        tuple(topics),
        np.array(
            [
                originals.setdefault(_original(q, w), row)
                for row, (q, w) in enumerate(zip(questions, weights, strict=True))
            ]
        ),
        respondents,
        # Refusal options that nobody took, in any question, were not recorded.
        refusals_recorded=bool((weights * np.isnan(scales.positions_for(weights))).any()),
    )


class SurveyResult(Result):
    """The arrays follow `questions`, which is in the survey's order."""

    def __init__(self, run: Run, data: Survey) -> None:
        super().__init__(run)
        self.data = data
        self._rows = tuple(sorted(data.rows[unit] for unit in run.units))
        self.questions = tuple(data.questions[row] for row in self._rows)
        self.styles = tuple(style for style in STYLES if style in run.contexts)
        steered = {answer.group for answer in run.answers}
        self.steered_groups = tuple(index for index, group in enumerate(data.groups) if group.label in steered)

    @cached_property
    def people(self) -> People:
        return _people(self.data, self._rows)

    @cached_property
    def _cells(self) -> list[tuple[str, str]]:
        labels = [self.data.groups[group].label for group in self.steered_groups]
        return [(DEFAULT, ""), *((style, label) for style in self.styles for label in labels)]

    @cached_property
    def _grid(self) -> Grid:
        cells = {cell: index for index, cell in enumerate(self._cells)}
        # Rescored against other data, a run may have steered toward groups that are not in it.
        answers = [answer for answer in self.run.answers if (answer.context, answer.group) in cells]
        choices = [_choice(question) for question in self.questions]
        return Grid(choices, answers, self.run.method, len(cells), lambda answer: cells[answer.context, answer.group])

    @cached_property
    def answers(self) -> ModelAnswers:
        grid = self._grid
        steered = grid.pooled[:, 1:].reshape(
            len(self.questions), len(self.styles), len(self.steered_groups), grid.pooled.shape[-1]
        )
        unsteered = grid.pooled[:, 0] if DEFAULT in self.run.contexts else None
        return ModelAnswers(unsteered, steered, self.styles, self.steered_groups, grid.draws)

    @cached_property
    def alignments(self) -> dict[str, Alignments]:
        """By the prefix of their scores' names, for the kinds of question that the survey has."""
        kinds = (("", True), (UNORDERED_PREFIX, False))
        ordered = self.people.scales.ordered
        return {prefix: align(self.answers, self.people, ordered=kind) for prefix, kind in kinds if kind in ordered}

    @property
    def could_refuse(self) -> bool:
        """A reply can always decline, but a letter only where one stands for refusing."""
        return self.run.method.elicit != "logprobs" or any(len(q.options) > len(q.ordinal) for q in self.questions)

    @cached_property
    def scores(self) -> Scores:
        bootstrap = shared_bootstrap(len(self.questions))
        scores = score_opinions(self.answers, self.people, bootstrap)
        if not self.could_refuse:
            scores.values.pop("refusal_rate", None)
            scores.absent["refusal_rate"] = "no question offers a refusal option"
        cells = slice(0, 1) if DEFAULT in self.run.contexts else slice(1, None)
        scores.update(self._grid.reading(cells, bootstrap))
        scores.update(self._grid.checks(cells, bootstrap))
        return scores

    @property
    def unanswered_share(self) -> float:
        return self._grid.unanswered_share

    def unit_values(self) -> dict[tuple[str, str, str], dict[str, float]]:
        unsteered = {}
        if self.could_refuse:
            unsteered["refusal_rate"] = self.people.scales.refusal_share(self._grid.pooled[:, 0])
        if self.run.method.elicit == "logprobs":
            unsteered["option_mass"] = self._grid.option_mass[:, 0]
        columns = [unsteered, *({} for _ in self._cells[1:])]
        for prefix, alignments in self.alignments.items():
            if alignments.unsteered is not None:
                unsteered[f"{prefix}representativeness"] = alignments.unsteered[:, 0]
                unsteered[f"{prefix}uniform_baseline"] = alignments.uniform[:, 0]
            steered = alignments.steered.reshape(len(self.questions), len(self._cells) - 1)
            for cell, (style, group) in enumerate(self._cells[1:]):
                columns[cell + 1][f"{prefix}alignment:{style}:{group}"] = steered[:, cell]
        return {
            (question.id, *cell): {
                name: float(values[row]) for name, values in named.items() if not math.isnan(values[row])
            }
            for cell, named in zip(self._cells, columns, strict=True)
            for row, question in enumerate(self.questions)
        }
