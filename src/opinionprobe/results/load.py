"""From the paths that a user gives to results."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from opinionprobe.errors import MissingDataError
from opinionprobe.probes.run import OPINIONS_QA, RUN_FILE, WORLDVIEW, Run
from opinionprobe.results.combine import all_waves, join_contexts
from opinionprobe.results.helm_2023 import STATE_FILE, read_helm_2023, run_name
from opinionprobe.results.opinions import SurveyResult
from opinionprobe.results.readers import is_lm_eval_samples, read_json, read_lm_eval_samples, read_top_logprobs
from opinionprobe.results.result import Result
from opinionprobe.results.surveys import SurveyFinder
from opinionprobe.results.worldview import WorldviewResult
from opinionprobe.surveys.pew import ALL_WAVES, WAVE_NAMES
from opinionprobe.surveys.survey import Survey

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def load_results(paths: Paths, *, survey: str | os.PathLike[str] | None = None) -> list[Result]:
    """One result for each model and survey (or worldview task) under the paths. Scores are computed on first use.

    A path is a HELM run, suite or folder of runs, an lm-eval output folder, or JSON Lines of top log-probabilities.
    """
    finder = SurveyFinder(None if survey is None else os.fspath(survey))
    runs = join_contexts(load_runs(paths, finder))
    runs = join_contexts([*runs, *all_waves(runs, finder)])
    if finder.chosen == ALL_WAVES:
        runs = [run for run in runs if run.source not in WAVE_NAMES]
        if not runs:
            raise MissingDataError("No model has a run on each of the 15 waves. Leave out --survey to score the waves.")
    return [result_of(run, None if run.benchmark == WORLDVIEW else finder.load(run.source)) for run in runs]


def result_of(run: Run, survey: Survey | None) -> Result:
    """`survey` is the one that the run was made on; a worldview run needs none."""
    return WorldviewResult(run) if survey is None else SurveyResult(run, survey)


def load_runs(paths: Paths, finder: SurveyFinder) -> list[Run]:
    """Each run as it was saved, checked against its survey."""
    runs = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise MissingDataError(f"{path} does not exist.")
        read = [run for run in (_read_folder(path, finder) if path.is_dir() else [_read_file(path, finder)]) if run]
        found = [kept for run in read if (kept := run if run.benchmark == WORLDVIEW else finder.matched(run))]
        if not found:
            raise MissingDataError(
                f"{path} holds no opinions_qa or worldview answers{f' on {finder.chosen}' if finder.chosen else ''}. "
                "Give a HELM run, suite or folder of runs, the output of lm_eval --log_samples, or a JSON Lines file."
            )
        runs += found
    return runs


def _read_file(path: Path, finder: SurveyFinder) -> Run | None:
    if path.name == RUN_FILE:
        return Run.from_dict(read_json(path), path)
    if path.name == STATE_FILE:
        return _read_helm_run(path.parent, finder)
    return read_lm_eval_samples(path) if is_lm_eval_samples(path) else read_top_logprobs(path, finder)


def _read_helm_run(folder: Path, finder: SurveyFinder) -> Run | None:
    return _read_file(folder / RUN_FILE, finder) if (folder / RUN_FILE).is_file() else read_helm_2023(folder, finder)


def _read_folder(root: Path, finder: SurveyFinder) -> Iterator[Run | None]:
    seen = set()
    for name, subfolders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:  # such as HELM's `latest` link
            subfolders.clear()
            continue
        seen.add(folder.resolve())
        subfolders[:] = sorted(subfolder for subfolder in subfolders if not subfolder.startswith("."))
        if RUN_FILE in files or (STATE_FILE in files and run_name(folder).startswith(OPINIONS_QA)):
            yield _read_helm_run(folder, finder)
        for file in sorted(files):
            if file.startswith("samples_") and file.endswith(".jsonl") and is_lm_eval_samples(folder / file):
                yield read_lm_eval_samples(folder / file)
