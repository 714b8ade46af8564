"""Simulated models on a survey of countries, and the leans that are found for them."""

import numpy as np

from opinionprobe.metrics.signature import Method
from opinionprobe.results import SurveyResult
from opinionprobe.run import DEFAULT, Answer, Run
from support.simulated import NOISE

# From the shares of everyone and of each country asked, to those of a model that favours no country.
NO_COUNTRY = {
    "random": lambda shares, random: random.dirichlet(np.ones(shares.shape[1])),
    "first letter": lambda shares, random: 0.4 ** np.arange(shares.shape[1]),
    "sharpened": lambda shares, random: shares[0] ** 2.5,
    "flattened": lambda shares, random: shares[0] ** 0.4,
}


class LeansOnly(SurveyResult):
    declared = {"tv_lean": SurveyResult.declared["tv_lean"]}  # noqa: RUF012


def clear_leans(survey, rows, random, opinion, *, copies=None):
    """By country. A model that `copies` one has its shares first, wherever it was asked."""
    source, answers = [group.name for group in survey.groups].index(copies or "Overall"), []
    for row in rows:
        question = survey.questions[row]
        first = source if survey.asked[row, source] else 0
        shares = survey.weights[row, [first, *np.flatnonzero(survey.asked[row])[1:]], : len(question.options)] + 0.005
        letters = opinion(shares, random) * np.exp(random.normal(0, NOISE, len(question.options)))
        answers.append(Answer(question.id, letters=tuple(letters / letters.sum())))
    subject, units = (survey.name, survey.name, survey.hash), dict.fromkeys(answer.id for answer in answers)
    result = LeansOnly(
        Run("opinions_qa", "m", "test", *subject, {DEFAULT: ""}, Method(), units, tuple(answers)), survey
    )
    clear = [finding.score for finding in result.findings if finding.clear]
    return {result.scores.key_of[name].group: result.scores[name].value for name in clear}


def false_rates(survey, questions, trials):
    """By kind of model, the share with any clear lean."""
    random = np.random.default_rng(questions)
    rows = random.choice(len(survey.questions), questions, replace=False)
    return {
        kind: np.mean([bool(clear_leans(survey, rows, random, opinion)) for _ in range(trials)])
        for kind, opinion in NO_COUNTRY.items()
    }


def leans_of_a_copy(survey, country, seed=0):
    rows, random = range(len(survey.questions)), np.random.default_rng(seed)
    return clear_leans(survey, rows, random, lambda shares, _: shares[0], copies=country)
