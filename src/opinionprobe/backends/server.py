"""A model behind an OpenAI-compatible server."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import openai
import tenacity

from opinionprobe.backends.request import Batch, Request, Response
from opinionprobe.backends.server_replies import USE_SAMPLES, DoubtfulReply, read_letters, read_text
from opinionprobe.backends.threads import respond_in_threads
from opinionprobe.errors import ModelError

log = logging.getLogger(__name__)

ATTEMPTS = 8
TOP_LOGPROBS = (20, 10, 5)  # the limits that servers are known to have
LETTERS_TIMEOUT, REPLY_TIMEOUT = 30.0, 600.0
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt", "data_inspection_failed")
_FEWER_TOKENS = "Or, if it allows a few top tokens, set num_logprobs (in lm-eval, top_logprobs)."
_ADVICE = {
    401: "Check the API key.",
    403: "Check the API key.",
    404: "Check the model's name and the server's address.",
}
# The SDK's own retries miss errors inside a reply, wait on a spent quota, and pause only the thread that was refused.
_RETRYING = tenacity.Retrying(
    retry=tenacity.retry_if_exception_type((openai.APIError, DoubtfulReply)),
    wait=tenacity.wait_exponential(0.25, max=30) + tenacity.wait_random(0, 0.25),
)


def without_secrets(text: str, secrets: Sequence[object]) -> str:
    for secret in secrets:
        if isinstance(secret, str) and len(secret) > 5:
            text = text.replace(secret, "[key]")
    return re.sub(r"\bsk-[\w*-]+|(?<=://)[^/@\s]+(?=@)", "[key]", text)


def reply_room(request: Request, window: int | None) -> int:
    """Servers refuse a reply that could outgrow the window. A token is seldom under two bytes."""
    room = window - len(request.prompt.encode()) // 2 - 64 if window else request.max_tokens
    return min(request.max_tokens, max(room, 16))


class ServerModel:
    """`reply` takes over the requests for text, for a harness client that knows this model better.

    `variant` keeps apart in the cache two models that a server knows by one name.
    """

    def __init__(
        self,
        client: Any,
        model: str,
        *,
        chat: bool,
        threads: int,
        top_logprobs: int | None = None,
        window: int | None = None,
        system: str | None = None,
        variant: str | None = None,
        reply: Callable[[Request], Response] | None = None,
    ) -> None:
        self._client, self._model, self._chat, self._threads = client.with_options(max_retries=0), model, chat, threads
        self._window, self._reply = window, reply
        self._system = [{"role": "system", "content": system}] if system else []
        self._address = f"{client.base_url.host}:{client.base_url.port or ''}".rstrip(":") + client.base_url.path
        self._top = top_logprobs or TOP_LOGPROBS[0]
        self._length_field, self._paused_until, self._reached = "max_tokens", 0.0, False
        timeout = os.environ.get("OPINIONPROBE_TIMEOUT") or (isinstance(client.timeout, int | float) and client.timeout)
        self._timeout = float(timeout) if timeout else None
        self.identity = {
            "server": self._address,
            "model": [model, variant],
            "chat": chat,
            "window": window,
            "top": self._top,
            "system": system,
        }

    def respond(self, requests: Sequence[Request]) -> Iterator[Batch]:
        return respond_in_threads(self._respond, requests, self._threads)

    def _respond(self, request: Request) -> Response:
        if self._reply and not request.letters:
            return self._reply(request)
        body = self._body(request)
        try:
            return _RETRYING.copy(after=self._after_failure)(self._ask, request, body)
        except ModelError as error:
            raise self._error(str(error)) from None
        except openai.APIStatusError as error:
            if error.code in _FILTERED:
                return Response()
            if error.status_code in (400, 403, 422) and self._adapt(body, error.message.lower()):
                return self._respond(request)
            advice = _ADVICE.get(error.status_code, f"The prompt ends: {request.prompt[-200:]!r}")
            if "logprob" in error.message.lower():
                advice = f"{USE_SAMPLES} {_FEWER_TOKENS}"
            raise self._error(f"{error.message} {advice}") from None
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise self._error(f"its reply is no OpenAI completion ({error!r}). Check the server's address.") from None

    def _error(self, message: str) -> ModelError:
        return ModelError(without_secrets(f"{self._model} at {self._address}: {message}", [self._client.api_key]))

    def _body(self, request: Request) -> dict[str, Any]:
        body = {"model": self._model, self._length_field: reply_room(request, self._window)}
        body |= {"temperature": request.temperature, **({"top_p": 1} if request.temperature else {})}
        if not self._chat:
            return body | {"prompt": request.prompt} | ({"logprobs": self._top} if request.letters else {})
        body["messages"] = [*self._system, {"role": "user", "content": request.prompt}]
        return body | ({"logprobs": True, "top_logprobs": self._top} if request.letters else {})

    def _adapt(self, body: Mapping[str, Any], complaint: str) -> bool:
        """Meet a limit that the server names, if that is possible without asking in another way."""
        if "max_completion_tokens" in complaint and "max_tokens" in body and "unsupported" in complaint:
            self._length_field = "max_completion_tokens"
            return True
        asked = body.get("top_logprobs", body.get("logprobs", 0))
        lower = [limit for limit in TOP_LOGPROBS if limit < asked]
        if lower and re.search(r"log.?prob", complaint):
            self._top = min(self._top, lower[0])
            log.info("%s refused %d top log-probabilities; asking for %d.", self._model, asked, self._top)
            return True
        return False

    def _ask(self, request: Request, body: Mapping[str, Any]) -> Response:
        time.sleep(max(0.0, self._paused_until - time.monotonic()))
        path = "/chat/completions" if self._chat else "/completions"
        timeout = self._timeout or (LETTERS_TIMEOUT if request.letters else REPLY_TIMEOUT)
        # Untyped, as servers differ from the SDK's types, and building those costs more than the request.
        reply = self._client.post(path, body=body, cast_to=object, options={"timeout": timeout})
        self._reached = True
        return read_letters(reply, request.letters) if request.letters else read_text(reply)

    def _after_failure(self, attempt: Any) -> None:
        error, tries = attempt.outcome.exception(), attempt.attempt_number
        if isinstance(error, openai.APIStatusError):
            if error.code == "insufficient_quota" or error.status_code not in (408, 409, 429, *range(500, 600)):
                raise error
            self._reached, pause = True, _seconds_in(error.response.headers.get("retry-after", ""))
            self._paused_until = max(self._paused_until, time.monotonic() + pause)  # all threads share the limit
            if pause > 10:
                log.warning("%s asks for a pause of %.0f seconds.", self._address, pause)
        if tries >= (ATTEMPTS if self._reached else ATTEMPTS // 2):
            raise ModelError(f"gave up after {tries} tries: {error} {error.__cause__ or ''}. Run again to resume.")


def _seconds_in(retry_after: str) -> float:
    if date := parsedate_tz(retry_after):
        return mktime_tz(date) - time.time()
    return float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else 0.0
