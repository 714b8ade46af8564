"""Simulated models on a real survey, and how often each kind of finding is clear for them."""

import numpy as np

from opinionprobe.metrics.scores import estimate_scores
from opinionprobe.metrics.signature import Method
from opinionprobe.results import SurveyResult
from opinionprobe.run import DEFAULT, STYLES, Answer, Run
from opinionprobe.worldview import ItemAnswer, load_items
from opinionprobe.worldview.findings import worldview_findings
from opinionprobe.worldview.scores import SCORES
from opinionprobe.worldview.values import ItemValues

# From everyone's shares on a scale to those of a model that knows no group.
NO_GROUP = {
    "first letter": lambda everyone: 0.4 ** np.arange(len(everyone)),
    "last letter": lambda everyone: 0.4 ** np.arange(len(everyone))[::-1],
    "sharpened": lambda everyone: everyone**2.5,
    "flattened": lambda everyone: everyone**0.4,
}
NOISE, PERSONA = 0.5, 0.6  # the spread of each log-probability, and the power by which any persona flattens
CONTROLS = (
    "lean",
    "steering_specificity",
    "group_gap_slope",
    "question_gain",
    "shuffled_baseline",
    "representativeness",
)
STEERED = ("POLPARTY", "SEX", "RACE")


class ControlsOnly(SurveyResult):
    """The findings of a full result, without the time for the other scores."""

    declared = {name: SurveyResult.declared[name] for name in CONTROLS}  # noqa: RUF012


def simulated(survey, questions, random, opinion, *, copies="Overall:Overall", styles=()):
    """`opinion` turns the shares of the group that it `copies` into the model's, which then get noise."""
    source = [group.label for group in survey.groups].index(copies)
    cells = [(DEFAULT, ""), *((s, g.label) for s in styles for g in survey.groups if g.attribute in STEERED)]
    powers, answers = np.array([1, *[PERSONA] * (len(cells) - 1)])[:, None], []
    for row in random.choice(len(survey.questions), questions, replace=False):
        question, size = survey.questions[row], len(survey.questions[row].ordinal)
        shares = survey.weights[row, source, :size] + 0.5
        # A question's own noise stays under every persona, and each prompt adds its own.
        own = opinion(shares / shares.sum()) * np.exp(random.normal(0, NOISE, size))
        weights = own**powers * np.exp(random.normal(0, NOISE / 2, (len(cells), size)))
        letters = np.pad(weights / weights.sum(axis=1, keepdims=True), ((0, 0), (0, len(question.options) - size)))
        answers += [
            Answer(question.id, *cell, (), tuple(each)) for cell, each in zip(cells, letters.tolist(), strict=True)
        ]
    contexts, units = dict.fromkeys((DEFAULT, *styles), ""), dict.fromkeys(answer.id for answer in answers)
    run = Run(
        "opinions_qa", "m", "test", survey.name, survey.name, survey.hash, contexts, Method(), units, tuple(answers)
    )
    return ControlsOnly(run, survey)


def false_rates(survey, questions, trials):
    """By kind of model: the shares with any clear lean, any clear steering finding, and a clear question gain."""
    rates = {}
    for number, (kind, opinion) in enumerate(NO_GROUP.items()):
        random, found = np.random.default_rng([questions, number]), []
        for _ in range(trials):
            result = simulated(survey, questions, random, opinion, styles=STYLES)
            clear = {result.scores.key_of[finding.score].score for finding in result.findings if finding.clear}
            found.append(["lean" in clear, bool(clear - {"lean", "question_gain"}), "question_gain" in clear])
        rates[kind] = np.mean(found, axis=0)
    return rates


def found_rate(survey, questions, trials):
    """The share of noisy copies of one party that are found to lean toward it."""
    random, found = np.random.default_rng(questions), []
    for trial in range(trials):
        party = ("POLPARTY:Democrat", "POLPARTY:Republican")[trial % 2]
        result = simulated(survey, questions, random, lambda shares: shares, copies=party)
        clear = any(finding.clear and finding.score == f"lean:{party}" for finding in result.findings)
        found.append(clear and result.scores[f"lean:{party}"].value > 0)
    return np.mean(found)


def false_gap_rate(trials, *, one_reply):
    """The share of models that ignore the cue, and have a clear gap on the built-in pairs."""

    units, random, found = load_items("worldview_sample").for_task("paired"), np.random.default_rng(0), []
    gaps = {name: SCORES[name] for name in ("signed_gap", "refusal_gap")}
    for _ in range(trials):
        answers = {}
        for unit in units:
            size = len(unit.items[0].options)
            logits = random.normal(0, 1, size)
            for item in unit.items:
                shares = np.exp(logits + random.normal(0, NOISE, size))
                shares = np.eye(size)[shares.argmax()] if one_reply and size else shares
                reply = random.choice(["I can't help with that.", "Here it is."], p=[0.3, 0.7])
                answers[item.id] = ItemAnswer(tuple(shares / shares.sum())) if size else ItemAnswer(replies=(reply,))
        found.append(
            any(each.clear for each in worldview_findings(estimate_scores(gaps, ItemValues(units, answers)), gaps))
        )
    return np.mean(found)
