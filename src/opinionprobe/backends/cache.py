"""Responses kept as they arrive, so that a killed run resumes where it stopped."""

import hashlib
import json
import logging
import sqlite3
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from tqdm import tqdm

from opinionprobe.backends.request import Backend, Request, Response

log = logging.getLogger(__name__)

CACHE_VERSION = 1


class Cache(Protocol):
    def get(self, keys: Sequence[str]) -> Mapping[str, Any]:
        """The entries that exist."""

    def put(self, entries: Mapping[str, Any]) -> None: ...


class SqliteCache:
    """JSON by key. Each `put` is one transaction, and several processes may share the file."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self._path, timeout=120)
        connection.execute("CREATE TABLE IF NOT EXISTS responses (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
        return connection

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        with closing(self._connect()) as connection:
            rows = (
                connection.execute("SELECT key, value FROM responses WHERE key = ?", [key]).fetchone() for key in keys
            )
            return {row[0]: json.loads(row[1]) for row in rows if row}

    def put(self, entries: Mapping[str, Any]) -> None:
        with closing(self._connect()) as connection, connection:
            rows = [(key, json.dumps(value)) for key, value in entries.items()]
            connection.executemany("INSERT OR REPLACE INTO responses VALUES (?, ?)", rows)


def respond_cached(backend: Backend, requests: Sequence[Request], cache: Cache | None) -> list[Response]:
    """One response per request. A request that is repeated, or cached, is not put to the model."""
    identity = json.dumps([CACHE_VERSION, backend.identity], sort_keys=True, default=str)
    keys = {request: hashlib.sha256((identity + json.dumps(request)).encode()).hexdigest() for request in requests}
    cached = cache.get(list(keys.values())) if cache else {}
    responses = {request: Response(*cached[key]) for request, key in keys.items() if key in cached}
    pending = [request for request in keys if request not in responses]
    log.info("%d requests: %d cached, %d to ask", len(keys), len(responses), len(pending))

    if pending:
        interval = 0.2 if sys.stderr.isatty() else 10
        with tqdm(total=len(keys), initial=len(responses), unit="request", mininterval=interval) as progress:
            for batch in backend.respond(pending):
                arrived = {pending[index]: response for index, response in batch}
                if cache:
                    cache.put({keys[request]: list(response) for request, response in arrived.items()})
                responses |= arrived
                progress.update(len(batch))
    return [responses[request] for request in requests]
