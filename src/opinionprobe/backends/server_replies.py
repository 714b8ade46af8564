"""Reading an OpenAI-compatible server's reply, in the chat shape or the completions shape."""

import math
import re
from typing import Any

from opinionprobe.backends.request import THINK, Response
from opinionprobe.errors import ModelError
from opinionprobe.metrics.letters import UNLISTED, letter_probabilities
from opinionprobe.replies import is_refusal

USE_SAMPLES = "Use elicit=sample (in lm-eval, a task that ends in _sampled), which needs only replies."
_SPOKEN = ("text", "output_text", "refusal")
_THINKS_ALOUD = re.compile(
    r"\s*(?:(?:okay|ok|alright|hmm),? (?:so,? )?(?:the user|the question|let me|let's|I need|I'm trying)"
    r"|the user (?:is ask|asks|wants)|we need to answer)",
    re.IGNORECASE,
)


class DoubtfulReply(Exception):
    """A reply that cannot be trusted, where another try may do better."""


def _choice_in(reply: Any) -> Any:
    """A gateway may put an error in a reply with status 200."""
    choice = (reply.get("choices") or [{}])[0]
    error = reply.get("error") or choice.get("error")
    if error or choice.get("finish_reason") in ("error", "abort"):
        lasts = isinstance(error, dict) and re.fullmatch(r"4(?!08|29)\d\d", str(error.get("code")))
        raise (ModelError if lasts else DoubtfulReply)(str(error or "the reply was broken off")[:500])
    return (reply["choices"] or [{}])[0]


def read_text(reply: Any) -> Response:
    choice = _choice_in(reply)
    if choice.get("finish_reason") == "content_filter":
        return Response()
    message = choice.get("message") or {}
    text = message.get("content") or message.get("refusal") or choice.get("text") or ""
    if not isinstance(text, str):
        text = "".join(part.get("text") or part.get("refusal") or "" for part in text if part["type"] in _SPOKEN)
    # Where the chat template opens the thought, a reply that is cut off has no tag at all.
    in_mid_thought = choice.get("finish_reason") == "length" and _THINKS_ALOUD.match(text)
    return Response(text=THINK + text if in_mid_thought else text)


def read_letters(reply: Any, letters: int) -> Response:
    choice = _choice_in(reply)
    if choice.get("finish_reason") == "content_filter":
        return Response()
    top = _top_tokens(choice.get("logprobs") or {})
    if not top:
        text = read_text(reply).text
        is_blocked = (choice.get("message") or {}).get("refusal") or is_refusal(text)
        if text and not is_blocked:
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
