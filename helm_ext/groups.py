"""The run groups of each of our runs."""

import re
from collections.abc import Collection

from opinionprobe.catalog import BENCHMARKS

_LONGEST_SURVEY = 60  # a group's name is part of its files' names


def short_survey(survey: str) -> str:
    return survey.removeprefix("Pew_American_Trends_Panel_")


def run_group(benchmark: str, survey: str, context: str) -> str:
    """HELM averages the runs of a group, so each survey and context has its own. A worldview's context is its task."""
    return re.sub(r"\W+", "_", f"{benchmark}_{short_survey(survey)[:_LONGEST_SURVEY]}_{context}").lower()


def plain_group(benchmark: str, contexts: Collection[str]) -> str:
    """The group that `--groups-to-run` takes: `opinions_qa` or `worldview_TASK`, and `worldview` for several tasks."""
    return f"{benchmark}_{min(contexts)}" if BENCHMARKS[benchmark].has_tasks and len(contexts) == 1 else benchmark
