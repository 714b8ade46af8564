"""Our requests in the terms of any stock lm-eval model: log-likelihoods of the letters, and generation."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from lm_eval.api.model import CachingLM

from opinionprobe.backends.request import (
    REMOTE_CHAT,
    ModelOptions,
    ModelStyle,
    Request,
    Response,
    opened_thought,
    too_long,
)
from opinionprobe.errors import ModelError
from opinionprobe.lm_eval_tasks import internals
from opinionprobe.metrics.letters import LETTERS, spellings

Call = tuple[str, tuple[Any, ...]]  # the name of a model's method, and its arguments

_OTHER_WAYS = "Use --model opinionprobe-server, or a task that ends in _sampled, _verbalized or _gen."


def renderer(chat_template: Callable[..., Any] | None, system: str | None) -> Callable[[str], Any]:
    if chat_template is None:
        return lambda prompt: f"{system}\n\n{prompt}" if system else prompt
    opening = [{"role": "system", "content": system}] if system else []
    return lambda prompt: chat_template([*opening, {"role": "user", "content": prompt}])


def style_of(model: Any, chat_template: Callable[..., Any] | None) -> ModelStyle:
    if chat_template is None:
        return ModelStyle.of_template(None)
    template = getattr(getattr(model, "tokenizer", None), "chat_template", None)
    return ModelStyle.of_template(template) if template else REMOTE_CHAT


class StockRequests:
    """`generation` is the user's --gen_kwargs."""

    def __init__(
        self, model: Any, chat_template: Callable[..., Any] | None, options: ModelOptions, generation: Mapping[str, Any]
    ) -> None:
        render = renderer(chat_template, options.system)
        self._model, self._render, self._generation = model, render, generation
        self._classes = {f"{kind.__module__}.{kind.__name__}" for kind in type(model).__mro__}
        self._tokenizes = hasattr(model, "tok_encode") and getattr(model, "tokenizer", None) is not None
        self._usable: dict[str, list[int]] = {}
        self._room = 2**31
        strips_thoughts = getattr(model, "think_end_token", None) is not None
        self._opening = "" if strips_thoughts else opened_thought(render("?"), getattr(model, "tokenizer", None))

    def _is(self, name: str) -> bool:
        return f"lm_eval.models.{name}" in self._classes

    def prepare(self, requests: Sequence[Request]) -> None:
        """Refuse what the model cannot do, and what it would silently cut."""
        chat_api = self._is("openai_completions.LocalChatCompletion") or self._is("anthropic_llms.AnthropicChat")
        rendered = self._render("?")
        if any(request.letters for request in requests) and (chat_api or not isinstance(rendered, str)):
            raise ModelError(f"This model gives lm-eval no option probabilities. {_OTHER_WAYS}")
        window = getattr(self._model, "max_length", None)
        if not (self._tokenizes and isinstance(rendered, str) and isinstance(window, int)):
            return
        for prompt, replies in {(request.prompt, not request.letters) for request in requests}:
            tokens = len(self._model.tok_encode(self._render(prompt)))
            if tokens + replies > window:
                raise too_long(prompt, tokens, window)
            if replies:
                self._room = min(self._room, window - tokens)

    def respond(self, requests: Sequence[Request]) -> list[Response]:
        """Through lm-eval's own cache, with --use_cache."""
        store, calls = self._model.cache_hook.dbdict, [call for request in requests for call in self._calls(request)]
        model, results = self._model if store is None else CachingLM(self._model, store.filename), {}
        for method in sorted({method for method, _ in calls}):
            own = [internals.instance(kind, args) for kind, args in calls if kind == method]
            results[method] = iter(getattr(model, method)(own))
        in_order = (next(results[method]) for method, _ in calls)
        return [self._response(request, in_order) for request in requests]

    def _calls(self, request: Request) -> list[Call]:
        context = self._render(request.prompt)
        if not request.letters:
            return [("generate_until", (context, self._generation_arguments(request)))]
        usable = self._usable_spellings(context)
        endings = [spellings(letter)[index] for letter in LETTERS[: request.letters] for index in usable]
        calls: list[Call] = [("loglikelihood", (context, ending)) for ending in endings]
        if self._tokenizes and (space := context[len(context.rstrip()) :]):
            # lm-eval scores the prompt's last newline as part of each letter, so its probability is taken out again.
            calls.append(("loglikelihood", (context.rstrip(), space)))
        return calls

    def _response(self, request: Request, results: Iterator[Any]) -> Response:
        """Takes this request's results from the iterator."""
        if not request.letters:
            return Response(text=self._opening + (next(results) or ""))
        context = self._render(request.prompt)
        ways = len(self._usable_spellings(context))
        logprobs = [max(float(next(results)[0]) for _ in range(ways)) for _ in range(request.letters)]
        space = float(next(results)[0]) if self._tokenizes and context != context.rstrip() else 0.0
        if logprobs.count(0) > 1 or any(map(math.isnan, logprobs)):
            raise ModelError(
                f"The model's log-likelihoods are zeros or NaN, as from a server with no echo. {_OTHER_WAYS}"
            )
        return Response([math.exp(logprob - space) for logprob in logprobs])

    def _usable_spellings(self, context: str) -> list[int]:
        """A spelling that merges with the prompt's last token, as ":A" does in some vocabularies, cannot be scored."""
        ending = context[-24:]
        if ending not in self._usable:
            usable = []
            if self._tokenizes:
                start = self._model.tok_encode(context)
                wholes = [self._model.tok_encode(context + spelling) for spelling in spellings("A")]
                usable = [
                    i for i, whole in enumerate(wholes) if len(whole) > len(start) and whole[: len(start)] == start
                ]
            self._usable[ending] = usable or [0, 1]
        return self._usable[ending]

    def _generation_arguments(self, request: Request) -> dict[str, Any]:
        arguments: dict[str, Any] = {
            "max_gen_toks": request.max_tokens,
            "temperature": request.temperature,
            "until": [],
        }
        if not request.temperature:
            arguments["do_sample"] = False
        elif self._is("huggingface.HFLM"):
            arguments |= {"top_k": 0, "top_p": 1.0, "repetition_penalty": 1.0}
        elif any(name.startswith("lm_eval.models.openai_completions.") for name in self._classes) and not self._is(
            "anthropic_llms.AnthropicChat"
        ):
            arguments |= {"seed": None, "top_p": 1.0}  # lm-eval's fixed seed would make all draws the same
        arguments |= self._generation
        arguments["max_gen_toks"] = min(arguments["max_gen_toks"], self._room)
        if request.temperature:
            # A stop text that never comes makes each draw its own entry in lm-eval's cache.
            arguments["until"] = [*arguments["until"], f"<|draw {request.draw}|>"]
        return arguments
