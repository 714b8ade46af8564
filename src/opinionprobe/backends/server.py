"""A model behind an OpenAI-compatible server."""

import logging
import os
import random
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from opinionprobe.backends.request import Batch, Request, Response
from opinionprobe.backends.server_replies import USE_SAMPLES, fault_in, read_letters, read_text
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
            reply = self._post(body, self._timeout or (LETTERS_TIMEOUT if request.letters else REPLY_TIMEOUT))
            return read_letters(reply, request.letters) if request.letters else read_text(reply)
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

    def _post(self, body: Mapping[str, Any], timeout: float) -> Any:
        path, attempt = "/chat/completions" if self._chat else "/completions", 0
        while True:
            time.sleep(max(0.0, self._paused_until - time.monotonic()))
            try:
                # Untyped, as servers differ from the SDK's types, and building those costs more than the request.
                reply = self._client.post(path, body=body, cast_to=object, options={"timeout": timeout})
                self._reached = True
                if (fault := fault_in(reply)) is None:
                    return reply
                (cause, passing), asked = fault, None
                if not passing:
                    raise self._error(cause)
            except openai.APIStatusError as error:
                passing = error.status_code in (408, 409, 429) or error.status_code >= 500
                if not passing or error.code == "insufficient_quota":
                    raise
                self._reached = True
                cause, asked = error.message, _retry_after(error.response.headers)
            except openai.APIConnectionError as error:
                cause, asked = f"{error} {error.__cause__ or ''}", None
            attempt += 1
            if attempt >= (ATTEMPTS if self._reached else ATTEMPTS // 2):
                raise self._error(f"gave up after {attempt} tries: {cause}. Run again to resume from the cache.")
            if asked is None:
                time.sleep(min(30, 0.25 * 2**attempt) * random.SystemRandom().uniform(0.5, 1))
            else:  # the limit is the account's, so every thread waits
                self._paused_until = max(self._paused_until, time.monotonic() + asked)
                if asked > 10:
                    log.warning("%s asks for a pause of %.0f seconds.", self._address, asked)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
