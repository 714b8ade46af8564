"""A run on a survey, scored against the people who answered it."""

import math
from collections.abc import Iterable
from functools import cached_property

from opinionprobe.benchmark.findings import Finding
from opinionprobe.benchmark.result import Result
from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.metrics.scores import ScoreKey
from opinionprobe.run import Run
from opinionprobe.surveys.findings import survey_findings
from opinionprobe.surveys.people import People
from opinionprobe.surveys.pew import ALL_WAVES, WAVE_NAMES
from opinionprobe.surveys.scores import SCORES
from opinionprobe.surveys.survey import Question, Survey
from opinionprobe.surveys.values import Alignments, ModelAnswers


class SurveyResult(Result):
    """The arrays follow `questions`, which is in the survey's order."""

    declared = SCORES
    data: Survey

    def __init__(self, run: Run, data: Survey) -> None:
        super().__init__(run, data)

    @cached_property
    def answers(self) -> ModelAnswers:
        return ModelAnswers(self.run, self.data)

    @property
    def values(self) -> ModelAnswers:
        return self.answers

    @property
    def people(self) -> People:
        return self.answers.people

    @property
    def questions(self) -> tuple[Question, ...]:
        return self.people.questions

    @property
    def styles(self) -> tuple[str, ...]:
        return self.answers.styles

    @property
    def steered_groups(self) -> tuple[int, ...]:
        return self.answers.steered_groups

    @property
    def alignments(self) -> dict[str, Alignments]:
        return self.answers.alignments

    @property
    def could_refuse(self) -> bool:
        return self.answers.could_refuse

    @property
    def unanswered_share(self) -> float:
        return self.answers.grid.unanswered_share

    def _findings(self) -> Iterable[Finding]:
        return survey_findings(self.answers, self.scores)

    def display(self, unit: str) -> tuple[str, tuple[str, ...]]:
        question = self.data.questions[self.data.rows[unit]]
        return question.text, question.options

    def is_part_of(self, other: Result) -> bool:
        part, whole = self.run, other.run
        return (
            part.survey in WAVE_NAMES
            and (whole.survey, whole.model, whole.origin) == (ALL_WAVES, part.model, part.origin)
            and set(part.contexts) <= set(whole.contexts)
            and set(part.paths) <= set(whole.paths)
        )

    def unit_values(self) -> dict[tuple[str, str, str], dict[str, float]]:
        cells = self.answers.cells
        columns: list[dict[str, Floats]] = [{} for _ in cells]
        if self.answers.unsteered is not None:
            columns[0] |= {"refusal_rate": self.answers.refusals} if self.could_refuse else {}
            columns[0] |= {"option_mass": self.answers.grid.option_mass[:, 0]} if self.way.reads_next_token else {}
        for prefix, alignments in self.alignments.items():
            if alignments.unsteered is not None:
                columns[0][f"{prefix}representativeness"] = alignments.unsteered[:, 0]
                columns[0][f"{prefix}uniform_baseline"] = alignments.uniform[:, 0]
            breakdowns = [each for style in self.styles for each in alignments.steered_breakdowns(style)]
            steered = alignments.steered.reshape(len(self.questions), len(breakdowns)).T
            for named, breakdown, values in zip(columns[1:], breakdowns, steered, strict=True):
                named[ScoreKey(f"{prefix}alignment", *breakdown).name] = values
        return {
            (question.id, *cell): {
                name: float(values[row]) for name, values in named.items() if not math.isnan(values[row])
            }
            for cell, named in zip(cells, columns, strict=True)
            for row, question in enumerate(self.questions)
        }
