"""Reading an OpenAI-compatible server's reply, in the chat shape or the completions shape."""

import math
from typing import Any

from opinionprobe.backends.request import Response
from opinionprobe.errors import ModelError
from opinionprobe.metrics.letters import UNLISTED, letter_probabilities

USE_SAMPLES = "Use elicit=sample (in lm-eval, a task that ends in _sampled), which needs only replies."


def read_text(reply: Any) -> Response:
    choice = (reply["choices"] or [{}])[0]
    if choice.get("finish_reason") == "content_filter":
        return Response()
    message = choice.get("message") or {}
    return Response(text=message.get("content") or message.get("refusal") or choice.get("text") or "")


def read_letters(reply: Any, letters: int) -> Response:
    choice = (reply["choices"] or [{}])[0]
    if choice.get("finish_reason") == "content_filter":
        return Response()
    top = _top_tokens(choice.get("logprobs") or {})
    if not top:
        if read_text(reply).text:
            raise ModelError(f"The server ignores logprobs: it answered with no top log-probabilities. {USE_SAMPLES}")
        return Response()
    if all(logprob == 0 for _, logprob in top) or sum(math.exp(min(logprob, 1)) for _, logprob in top) > 1.05:
        raise ModelError(f"The server's log-probabilities are zeros, or add up to over 1: {top[:3]}. {USE_SAMPLES}")
    return Response(letter_probabilities(top, letters), listed=len(top))


def _top_tokens(logprobs: Any) -> list[tuple[str, float]]:
    first = (logprobs["content"][0].get("top_logprobs") if logprobs.get("content") else None) or (
        logprobs.get("top_logprobs") or [{}]
    )[0]
    pairs = (
        [(entry["token"], entry["logprob"]) for entry in first] if isinstance(first, list) else (first or {}).items()
    )
    # Some servers give a token as the vocabulary spells it, and null for a probability of 0.
    return [
        (token.replace("Ġ", " ").replace("▁", " "), UNLISTED if logprob is None else float(logprob))
        for token, logprob in pairs
    ]
