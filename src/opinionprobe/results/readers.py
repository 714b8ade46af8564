"""Reading the files that our harness plugins write, and plain JSON Lines of top tokens."""

import gc
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from opinionprobe.errors import InputError, Problem
from opinionprobe.metrics.letters import letter_probabilities
from opinionprobe.metrics.signature import Method
from opinionprobe.probes.run import DEFAULT, OPINIONS_QA, RECORD_KEY, Answer, Run, fingerprint
from opinionprobe.results.surveys import SurveyFinder
from opinionprobe.tables import read_table


@contextmanager
def paused_collector() -> Iterator[None]:
    """JSON holds no cycles, and looking for them among a million new objects takes longer than the parsing."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@paused_collector()
def read_json(path: Path) -> Any:
    return _parsed(path.read_bytes(), path)


def _parsed(text: bytes | str, path: Path, row: int | None = None) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"is not valid JSON ({error}). If the run was interrupted, run it again."
        raise InputError(Problem(path, message, row)) from None


def is_lm_eval_samples(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16).startswith(b'{"doc_id"')


def read_lm_eval_samples(path: Path) -> Run | None:
    """None if the file is another task's."""
    parts: list[Run] = []
    for row, sample in _lines(path):
        if RECORD_KEY not in sample:
            if parts:
                raise InputError(Problem(path, "this sample has no answers. Run the task again.", row))
            return None
        parts.append(Run.from_dict(sample[RECORD_KEY], path))
    return replace(join_parts(parts), model=_lm_eval_model(path))


def join_parts(parts: Sequence[Run]) -> Run:
    """One run from runs on different questions. A part that comes twice counts once."""
    distinct = {tuple(part.units): part for part in parts}.values()
    listed = max((part.method.top_logprobs for part in parts if part.method.top_logprobs), default=None)
    return replace(
        parts[0],
        method=replace(parts[0].method, top_logprobs=listed),
        units={unit: content for part in distinct for unit, content in part.units.items()},
        answers=tuple(answer for part in distinct for answer in part.answers),
        paths=tuple(dict.fromkeys(path for part in parts for path in part.paths)),
    )


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as file:
        for row, line in enumerate(file, start=1):
            if line.strip():
                yield row, _parsed(line, path, row)


def _lm_eval_model(samples: Path) -> str:
    """lm-eval names the model in the results file of the same time, and in the folder."""
    for results in sorted(samples.parent.glob("*.json")):
        if results.stem.endswith(samples.stem.rsplit("_", 1)[-1]) and (name := read_json(results).get("model_name")):
            return str(name)
    return samples.resolve().parent.name.replace("__", "/")


def checked_logprobs(top: Any) -> Mapping[str, float]:
    """Raises ValueError unless these could be a model's top log-probabilities."""
    if not isinstance(top, dict) or not all(type(value) in (int, float) and value <= 1e-4 for value in top.values()):
        raise ValueError("top_logprobs must map each token to a log-probability, a number up to 0")
    if sum(map(math.exp, top.values())) > 1.05:
        raise ValueError(
            "these probabilities add up to more than 1. Save natural log-probabilities, not scores or zeros"
        )
    return top


def read_top_logprobs(path: Path, finder: SurveyFinder) -> Run:
    if finder.chosen is None:
        raise InputError(Problem(path, "does not say which survey it answers. Name it with --survey."))
    survey, table = finder.load(finder.chosen), read_table(path, expect=("id", "top_logprobs"))
    if not table.find("id") or not table.find("top_logprobs") or not len(table.frame):
        raise InputError(Problem(path, 'each line must be {"id": ..., "top_logprobs": {token: log-probability}}.'))

    answers, problems, listed = {}, [], 0
    for row, cells in table.records():
        unit = cells["id"]
        try:
            if unit not in survey.rows:
                raise ValueError(f"{unit!r} is no question of {survey.name}. Check --survey")
            if unit in answers:
                raise ValueError(f"{unit!r} is answered twice. Keep one line")
            top = checked_logprobs(json.loads(cells["top_logprobs"] or "{}"))
        except ValueError as error:
            problems.append(Problem(path, f"{error}.", row))
            continue
        options, listed = len(survey.questions[survey.rows[unit]].options), max(listed, len(top))
        answers[unit] = Answer(unit, letters=letter_probabilities(top.items(), options))
    if problems:
        raise InputError(*problems)
    units = {unit: fingerprint(survey.questions[survey.rows[unit]]) for unit in answers}
    subject = (finder.chosen, survey.name, survey.hash, {DEFAULT: ""})
    method = Method(top_logprobs=listed or None)
    return Run(OPINIONS_QA, path.stem, "jsonl", *subject, method, units, tuple(answers.values()), (path,))
