"""Finding the survey that a saved run is scored against."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from opinionprobe.errors import MissingDataError
from opinionprobe.run import Run, join_parts
from opinionprobe.surveys.lookup import SURVEY_NAMES, load_survey, locate_survey
from opinionprobe.surveys.pew import ALL_WAVES, WAVE_NAMES
from opinionprobe.surveys.survey import Survey

log = logging.getLogger(__name__)


class SurveyFinder:
    """Loads each survey once. `chosen` is the user's `--survey`: a name picks out runs, and a folder gives the data."""

    def __init__(self, chosen: str | None = None) -> None:
        self.chosen = None if chosen is None else locate_survey(chosen)
        self.load = cache(load_survey)

    def source_for(self, named: str | None) -> str | None:
        """Where the data is for a run that names this survey, or None if the run is on another than the chosen one."""
        if self.chosen is None or (self.chosen == ALL_WAVES and named in WAVE_NAMES):
            return named
        return None if self.chosen in SURVEY_NAMES and named in SURVEY_NAMES and named != self.chosen else self.chosen

    def matched(self, run: Run) -> Run | None:
        """The run, as one on the data found. Only a survey that the user chose may differ from the run's own."""
        source, where = self.source_for(run.source), run.paths[0] if run.paths else run.model
        if source is None:
            return None
        try:
            survey = self.load(source)
        except MissingDataError as error:
            raise MissingDataError(
                f"{where} was run on {run.source}. If that has moved, give --survey. {error}"
            ) from None
        if survey.hash != run.data:
            if self.chosen is None:
                fix = "Point OPINIONPROBE_DATA at the run's data" if source in SURVEY_NAMES else f"Restore {source}"
                raise MissingDataError(
                    f"{where} was run on {run.survey} with data hash {run.data}, but the one found has {survey.hash}. "
                    f"{fix}, or name the survey with --survey to score against it."
                )
            if not _asks_the_same(run, survey):
                log.warning("Leaving out %s: %s lacks its questions, or words them differently.", where, survey.name)
                return None
        return replace(run, source=source, survey=survey.name, data=survey.hash)


def _asks_the_same(run: Run, survey: Survey) -> bool:
    return all(
        unit in survey.rows and survey.questions[survey.rows[unit]].fingerprint == saved
        for unit, saved in run.units.items()
    )


def all_waves(runs: Sequence[Run], finder: SurveyFinder) -> list[Run]:
    """A run on `all` for each model that has every wave exactly once. A mean of the waves' means would differ."""
    waves: dict[object, list[Run]] = defaultdict(list)
    for run in runs:
        if run.source in WAVE_NAMES:
            waves[run.model, run.origin, run.method, tuple(sorted(run.contexts.items()))].append(run)
    joined = []
    for parts in waves.values():
        if sorted(part.source for part in parts) == sorted(WAVE_NAMES):
            joined.append(
                replace(join_parts(parts), source=ALL_WAVES, survey=ALL_WAVES, data=finder.load(ALL_WAVES).hash)
            )
    return joined
