"""JSON Lines of each question's top tokens."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from opinionprobe.errors import InputError, Problem
from opinionprobe.metrics.letters import letter_probabilities
from opinionprobe.metrics.signature import Method
from opinionprobe.run import DEFAULT, Answer, Run
from opinionprobe.surveys.finder import SurveyFinder
from opinionprobe.surveys.survey import OPINIONS_QA
from opinionprobe.tables import read_table


def checked_logprobs(top: Any) -> Mapping[str, float]:
    """Raises ValueError unless these could be a model's top log-probabilities."""
    if not isinstance(top, dict) or not all(type(value) in (int, float) and value <= 1e-4 for value in top.values()):
        raise ValueError("top_logprobs must map each token to a log-probability, a number up to 0")
    if sum(map(math.exp, top.values())) > 1.05:
        raise ValueError(
            "these probabilities add up to more than 1. Save natural log-probabilities, not scores or zeros"
        )
    return top


def read_top_logprobs(path: Path, finder: SurveyFinder) -> Run:
    if finder.chosen is None:
        raise InputError(Problem(path, "does not say which survey it answers. Name it with --survey."))
    survey, table = finder.load(finder.chosen), read_table(path, expect=("id", "top_logprobs"))
    if not table.find("id") or not table.find("top_logprobs") or not len(table.frame):
        raise InputError(Problem(path, 'each line must be {"id": ..., "top_logprobs": {token: log-probability}}.'))

    answers, problems, listed = {}, [], 0
    for row, cells in table.records():
        unit = cells["id"]
        try:
            if unit not in survey.rows:
                raise ValueError(f"{unit!r} is no question of {survey.name}. Check --survey")
            if unit in answers:
                raise ValueError(f"{unit!r} is answered twice. Keep one line")
            top = checked_logprobs(json.loads(cells["top_logprobs"] or "{}"))
        except ValueError as error:
            problems.append(Problem(path, f"{error}.", row))
            continue
        options, listed = len(survey.questions[survey.rows[unit]].options), max(listed, len(top))
        answers[unit] = Answer(unit, letters=letter_probabilities(top.items(), options))
    if problems:
        raise InputError(*problems)
    units = {unit: survey.questions[survey.rows[unit]].fingerprint for unit in answers}
    subject = (finder.chosen, survey.name, survey.hash, {DEFAULT: ""})
    method = Method(top_logprobs=listed or None)
    return Run(OPINIONS_QA, path.stem, "jsonl", *subject, method, units, tuple(answers.values()), (path,))
