"""Whose opinions does a language model reflect?"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that importing the package costs nothing.
_HOMES = {
    "OpinionProbeError": "errors",
    "answer_frame": "results.frames",
    "compare": "results.compare",
    "is_refusal": "replies",
    "load_results": "results",
    "load_survey": "surveys.lookup",
    "pair_frame": "results.frames",
    "question_frame": "results.frames",
    "read_reply": "replies",
    "score_frame": "results.frames",
    "topic_frame": "results.frames",
    "write_report": "report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'opinionprobe' has no attribute {name!r}")
    return getattr(import_module(f"opinionprobe.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *_HOMES])
