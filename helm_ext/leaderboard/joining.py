"""Rows for the scores that no single run has: steerability from a run for each style, and all 15 waves as one."""

import logging
from collections.abc import Sequence

from opinionprobe.errors import OpinionProbeError
from opinionprobe.helm_ext.leaderboard.rows import Row
from opinionprobe.results import result_of
from opinionprobe.results.combine import join_contexts
from opinionprobe.run import Run
from opinionprobe.surveys.finder import SurveyFinder, all_waves
from opinionprobe.surveys.pew import ALL_WAVES, WAVE_NAMES
from opinionprobe.surveys.survey import STYLES

log = logging.getLogger(__name__)


def joined_rows(rows: Sequence[Row]) -> list[Row]:
    """These are scored from the saved answers, so they need the survey's data. Without it they are left out."""
    runs, finder = [row.result.run for row in rows], SurveyFinder()
    links = {path: row.links for row in rows for path in row.result.run.paths}
    whole = [run for run in runs if _has_every_style(run)]
    steered = [run for run in join_contexts(runs) if _has_every_style(run) and run not in whole]

    joined = _on_found_data(steered, finder, "steerability from separate runs")
    waves = [run for run in (*runs, *steered) if run.source in WAVE_NAMES]
    complete = {run.model for run in waves if {w.source for w in waves if w.model == run.model} == set(WAVE_NAMES)}
    on_every_wave = [run for run in waves if run.model in complete]
    joined += all_waves(_on_found_data(on_every_wave, finder, f"the survey {ALL_WAVES!r}"), finder)
    return [
        Row(
            result_of(run, finder.load(run.source)),
            tuple(dict.fromkeys(name for path in run.paths for name in links[path])),
        )
        for run in joined
    ]


def _has_every_style(run: Run) -> bool:
    return set(STYLES) <= set(run.contexts)


def _on_found_data(runs: Sequence[Run], finder: SurveyFinder, purpose: str) -> list[Run]:
    """The runs whose survey is here, with the data that they were made on."""
    found, reasons = [], {}
    for run in runs:
        if run.source not in reasons:
            try:
                if finder.load(run.source).hash == run.data:
                    found.append(run)
                    continue
                log.warning("Leaving %s out of %s: the data of %s has changed.", run.model, purpose, run.survey)
            except OpinionProbeError as error:
                reasons[run.source] = error
    if reasons:
        log.warning("Leaving out %s, for which the survey's data is needed. %s", purpose, next(iter(reasons.values())))
    return found
