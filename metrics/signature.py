"""What a score measured, and how its answers were obtained."""

import hashlib
import json
from dataclasses import dataclass, fields
from typing import Any

# Raised whenever the same answers would get another score.
SCORING_VERSION = 1


def short_hash(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Measured:
    """Two scores are comparable only if all of this matches."""

    survey: str
    data: str
    questions: str
    context: str
    steering: str | None = None
    scoring: int = SCORING_VERSION

    def differences(self, other: "Measured") -> dict[str, tuple[Any, Any]]:
        return _differences(self, other)

    def __str__(self) -> str:
        return _spelled(self)


@dataclass(frozen=True)
class Method:
    """This may differ between comparable scores, and is then shown beside them. None: unknown or not applicable.

    `top_logprobs` is how many tokens a server listed, and `wrapper` a hash of any text put around the prompts.
    """

    elicit: str = "logprobs"
    chat: bool | None = None
    orders: str = "single"
    samples: int | None = None
    top_logprobs: int | None = None
    reply_tokens: int | None = None
    wrapper: str | None = None

    def differences(self, other: "Method") -> dict[str, tuple[Any, Any]]:
        return _differences(self, other)

    def __str__(self) -> str:
        return _spelled(self)


@dataclass(frozen=True)
class Signature:
    measured: Measured
    method: Method

    def __str__(self) -> str:
        return f"{self.measured}||{self.method}"


def _parts(half: Measured | Method) -> dict[str, Any]:
    values = {field.name: getattr(half, field.name) for field in fields(half)}
    return {name: ("yes" if value else "no") if isinstance(value, bool) else value for name, value in values.items()}


def _spelled(half: Measured | Method) -> str:
    return "|".join(f"{name}:{value}" for name, value in _parts(half).items() if value is not None)


def _differences(first: Measured | Method, second: Measured | Method) -> dict[str, tuple[Any, Any]]:
    theirs = _parts(second)
    return {name: (value, theirs[name]) for name, value in _parts(first).items() if value != theirs[name]}
