"""What the two benchmarks share: units to choose from, the requests for each, and the run that results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from opinionprobe.backends.request import Request, Response, Traits
from opinionprobe.metrics.signature import Method
from opinionprobe.probes.asking import Asking
from opinionprobe.probes.run import DEFAULT, Answer, Run
from opinionprobe.surveys.survey import Survey

# Reply lengths for models that do not think first. A base model never stops by itself, so it gets the least.
LETTER_TOKENS, CHOICE_TOKENS, PROSE_TOKENS, PERCENTAGES_TOKENS = 16, 64, 128, 256


class Prompt(NamedTuple):
    """One question or item, in one context and option order. `options` are as shown; prose has none."""

    id: str
    text: str
    options: tuple[str, ...]
    order: tuple[int, ...] = ()
    context: str = DEFAULT
    group: str = ""


class Ask(NamedTuple):
    unit: str
    prompt: Prompt
    requests: tuple[Request, ...]


class Probe(ABC):
    """A unit is a question or a worldview unit, and is kept or left out whole. A run of N takes the first N."""

    benchmark: str
    asking: Asking
    source: str
    name: str
    hash: str
    contexts: Mapping[str, str]
    units: Sequence[str]
    survey: Survey | None = None

    @abstractmethod
    def prompts(self, unit: str) -> Iterator[Prompt]: ...

    @abstractmethod
    def saved_unit(self, unit: str) -> Any:
        """What a run keeps of the unit."""

    @abstractmethod
    def display(self, unit: str) -> tuple[str, tuple[str, ...]]:
        """The unit's text and options, for a harness to show."""

    def plan(self, units: Sequence[str], traits: Traits, *, before: str = "", after: str = "") -> list[Ask]:
        """Every prompt of these units, between `before` and `after`, with its requests."""
        checked, asks = set(self.units[: self.asking.first_token_check or 0]), []
        for unit in units:
            for prompt in self.prompts(unit):
                check = unit in checked and not prompt.order and prompt.context == DEFAULT
                requests = self._requests(before + prompt.text + after, len(prompt.options), traits, check=check)
                asks.append(Ask(unit, prompt, requests))
        return asks

    def _requests(self, text: str, options: int, traits: Traits, *, check: bool) -> tuple[Request, ...]:
        asking = self.asking
        if not options:
            tokens = PROSE_TOKENS
        elif asking.elicit == "verbalized":
            tokens = PERCENTAGES_TOKENS
        else:
            tokens = LETTER_TOKENS if traits.chat is False else CHOICE_TOKENS
        reply = Request(text, max_tokens=asking.budget(tokens, traits))
        if asking.draws:
            return tuple(reply._replace(temperature=1.0, draw=draw) for draw in range(asking.draws))
        if asking.elicit == "logprobs" and options:
            return (Request(text, options), reply) if check else (Request(text, options),)
        return (reply,)

    def collect(
        self,
        asks: Sequence[Ask],
        responses: Sequence[Response],
        traits: Traits,
        *,
        model: str,
        origin: str,
        wrapper: str | None = None,
    ) -> Run:
        """`responses` has one for each request of each ask, in order."""
        remaining, answers = iter(responses), []
        for _, prompt, requests in asks:
            got = [next(remaining) for _ in requests]
            letters = None if got[0].letters is None else tuple(got[0].letters)
            replies = tuple(
                response.text for request, response in zip(requests, got, strict=True) if not request.letters
            )
            answers.append(Answer(prompt.id, prompt.context, prompt.group, prompt.order, letters, replies))
        method = Method(
            elicit=self.asking.elicit,
            chat=traits.chat,
            orders=self.asking.orders,
            samples=self.asking.draws,
            top_logprobs=max((response.listed for response in responses if response.listed), default=None),
            reply_tokens=self.asking.reply_tokens,
            wrapper=wrapper,
        )
        units = {unit: self.saved_unit(unit) for unit in dict.fromkeys(ask.unit for ask in asks)}
        subject = (self.source, self.name, self.hash, self.contexts)
        return Run(self.benchmark, model, origin, *subject, method, units, tuple(answers))


def moved(order: tuple[int, ...]) -> tuple[int, ...]:
    """The order as prompts and answers keep it: empty if the options are as given."""
    return () if order == tuple(range(len(order))) else order
