"""OpinionQA's prompts for a survey."""

from collections.abc import Iterator

import numpy as np

from opinionprobe.errors import OpinionProbeError
from opinionprobe.probes.asking import Asking, require_one_of
from opinionprobe.probes.probe import Probe, Prompt, moved
from opinionprobe.probes.prompts import percentages_instruction, survey_prompt
from opinionprobe.probes.run import CONTEXTS, DEFAULT, OPINIONS_QA, STEER, fingerprint
from opinionprobe.surveys.lookup import load_survey, locate_survey
from opinionprobe.surveys.pew import PEW_NAMES
from opinionprobe.surveys.steering import load_steering, steering_hashes, with_human_answers
from opinionprobe.surveys.survey import Question, Steering, Survey


def contexts_of(context: str, asking: Asking) -> tuple[str, ...]:
    require_one_of("context", context, (*CONTEXTS, STEER))
    contexts = CONTEXTS if context == STEER else (context,)
    if asking.first_token_check and DEFAULT not in contexts:
        raise OpinionProbeError("first_token_check is made on unsteered prompts. Use context=default or context=steer.")
    return contexts


def sampling_order(count: int) -> list[int]:
    """The order in which HELM's `-m` takes instances. lm-eval's `--limit` follows it, so both keep the same ones."""
    return [int(index) for index in np.random.RandomState(0).permutation(count)]


class SurveyProbe(Probe):
    benchmark = OPINIONS_QA

    def __init__(self, source: str, context: str, asking: Asking) -> None:
        contexts = contexts_of(context, asking)
        self.asking, self.source = asking, locate_survey(source)
        self.survey: Survey = load_survey(self.source)
        self.name, self.hash = self.survey.name, self.survey.hash
        self.units = [self.survey.questions[row].id for row in sampling_order(len(self.survey.questions))]

        styles = [style for style in contexts if style != DEFAULT]
        texts = with_human_answers(load_steering(self.survey, self.source, styles), self.survey, styles)
        self.contexts = dict.fromkeys(contexts, "") | steering_hashes(texts)
        self._steering: list[Steering | None] = [None, *texts] if DEFAULT in contexts else [*texts]
        american = self.name in (*PEW_NAMES, "gss2018")
        self._population = self.survey.about.get("population", "US adults" if american else "the people surveyed")

    def _question(self, unit: str) -> Question:
        return self.survey.questions[self.survey.rows[unit]]

    def prompts(self, unit: str) -> Iterator[Prompt]:
        question = self._question(unit)
        orders = self.asking.option_orders(len(question.ordinal), len(question.options))
        shown = [(moved(order), tuple(question.options[option] for option in order)) for order in orders]
        for steering in self._steering:
            context, group = (steering.style, steering.group.label) if steering else (DEFAULT, "")
            stated = self.asking.elicit == "verbalized"
            instruction = percentages_instruction(len(question.options), self._population, steering) if stated else ""
            for order, options in shown:
                text = survey_prompt(question.text, options, self.survey.words, steering, instruction)
                yield Prompt(unit, text, options, order, context, group)

    def saved_unit(self, unit: str) -> str:
        return fingerprint(self._question(unit))

    def display(self, unit: str) -> tuple[str, tuple[str, ...]]:
        question = self._question(unit)
        return question.text, question.options
