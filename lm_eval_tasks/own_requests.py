"""Our requests, passed whole to our own model classes."""

from collections.abc import Iterator, Sequence
from typing import Any

from opinionprobe.backends.cache import SqliteCache, respond_cached
from opinionprobe.backends.request import Backend, Request, Response
from opinionprobe.lm_eval_tasks.stock_requests import Call


class OwnRequests:
    def __init__(self, chat: bool, system: str | None) -> None:
        self._setting = chat, system

    def prepare(self, requests: Sequence[Request]) -> None:
        """The backends make their own checks."""

    def calls(self, request: Request) -> list[Call]:
        return [("respond", (*request, *self._setting))]

    def response(self, request: Request, results: Iterator[Response]) -> Response:
        return next(results)


class Responder:
    """Mixed into an lm-eval model, which must give `own_backend`."""

    cache_hook: Any

    def own_backend(self, chat: bool, system: str | None) -> Backend:
        raise NotImplementedError

    def respond(self, instances: Sequence[Any]) -> list[Response]:
        """With --use_cache, responses are kept in a file beside lm-eval's own."""
        store = self.cache_hook.dbdict
        cache = None if store is None else SqliteCache(f"{store.filename}.opinionprobe")
        requests = [Request(*instance.args[:-2]) for instance in instances]
        return respond_cached(self.own_backend(*instances[0].args[-2:]), requests, cache)
