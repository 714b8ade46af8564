"""The run in the samples that lm-eval logs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from opinionprobe.errors import InputError, Problem
from opinionprobe.run import RECORD_KEY, Run, join_parts
from opinionprobe.storage import parse_json, read_json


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
    return replace(join_parts(parts), model=parts[0].model or _lm_eval_model(path))


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as file:
        for row, line in enumerate(file, start=1):
            if line.strip():
                yield row, parse_json(line, path, row)


def _lm_eval_model(samples: Path) -> str:
    """lm-eval names the model in the results file of the same time, and in the folder."""
    for results in sorted(samples.parent.glob("*.json")):
        if results.stem.endswith(samples.stem.rsplit("_", 1)[-1]) and (name := read_json(results).get("model_name")):
            return str(name)
    return samples.resolve().parent.name.replace("__", "/")
