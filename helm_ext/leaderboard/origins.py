"""Where a run's answers came from."""

from typing import NamedTuple

from opinionprobe.run import Run


class Origin(NamedTuple):
    words: str
    has_our_prompts: bool


_ORIGINS = {
    "helm": Origin("", True),
    "lm-eval": Origin("from lm-eval", True),
    "evaluate": Origin("from Python", True),
    "helm-2023": Origin("from HELM 2023", True),
    "jsonl": Origin("from JSON Lines", False),
    "table": Origin("from a table", False),
}


def origin_of(run: Run) -> Origin:
    return _ORIGINS.get(run.origin, Origin(f"from {run.origin}", False))
