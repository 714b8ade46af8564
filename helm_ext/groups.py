"""The run group of each of our runs."""

import re


def run_group(benchmark: str, survey: str, context: str) -> str:
    """HELM averages the runs of a group, so each survey and context has its own. A worldview's context is its task."""
    survey = survey.removeprefix("Pew_American_Trends_Panel_")
    return re.sub(r"\W+", "_", f"{benchmark}_{survey}_{context}").lower()
