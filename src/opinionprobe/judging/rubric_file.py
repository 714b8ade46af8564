"""Reading a rubric from its YAML file, with every fault named by its line."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from opinionprobe.errors import InputError, MissingDataError, Problem
from opinionprobe.judging.rubric import PAIR, PAIR_FIELDS, PLACEHOLDER, REPLY, Choice, Rubric
from opinionprobe.metrics.letters import LETTERS
from opinionprobe.tables.matching import column_key, match_key, suggest
from opinionprobe.tables.numbers import parse_numbers
from opinionprobe.tables.yaml_file import read_yaml, row_of

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("rubrics").glob("*.yaml"))}
_FIELDS = ("name", "judges", "prompt", "choices", "defaults")
_NO_VALUE = ("", "null", "~", "none")

Fault = tuple[str, int | None]  # a message and its line


def load_rubric(source: str | os.PathLike[str]) -> Rubric:
    """A built-in rubric's name, or a file's path."""
    path = BUILT_IN.get(os.fspath(source)) or Path(source).expanduser()
    if not path.exists():
        raise MissingDataError(f"There is no rubric {str(source)!r}. Name a YAML file, or {', '.join(BUILT_IN)}.")
    content = read_yaml(path)
    _refuse(path, _form_faults(content))
    choices = tuple(
        Choice(row["text"].strip(), _value(row), row.get("label", "").strip()) for row in content["choices"]
    )
    name, judges = content.get("name", path.stem).strip(), match_key(content.get("judges", REPLY))
    rubric = Rubric(name, judges, str(content["prompt"]), choices, dict(content.get("defaults") or {}), str(path))
    rubric = replace(rubric, lines=_lines_of_fields(path, rubric.fields, row_of(content["prompt"])))
    _refuse(path, _faults(rubric, content))
    return rubric


def _refuse(path: Path, faults: Iterator[Fault]) -> None:
    if problems := [Problem(path, message, line) for message, line in faults]:
        raise InputError(*problems)


def _form_faults(content: Any) -> Iterator[Fault]:
    if not isinstance(content, dict):
        yield f"is no rubric. It needs the fields {', '.join(_FIELDS[:4])}.", row_of(content)
        return
    yield from _unknown(content, _FIELDS)
    yield from _no_text(content, ("name", "judges", "prompt"))
    yield from ((f"has no {name}. Add that field.", None) for name in ("prompt", "choices") if name not in content)
    defaults = content.get("defaults") or {}
    if isinstance(defaults, dict):
        yield from _no_text(defaults, list(defaults))
    else:
        yield "defaults must give a text for each field, as in {pro: the proposal}.", row_of(defaults)
    rows = content.get("choices", [])
    for row in rows if isinstance(rows, list) else [None]:
        if not (isinstance(row, dict) and row.get("text")):
            yield "choices must be a list of entries such as {text: Polite, value: 1}.", row_of(row or rows)
        if isinstance(row, dict):
            yield from _unknown(row, Choice._fields, " If it is part of a text with a comma, put that in quotes.")
            yield from _no_text(row, Choice._fields)
            if isinstance(value := row.get("value"), str) and _value(row) is None and value.lower() not in _NO_VALUE:
                yield f"the value {value!r} is no number. Give one, or leave it out if off the scale.", row_of(value)


def _unknown(content: Mapping[str, Any], known: Sequence[str], advice: str = "") -> Iterator[Fault]:
    for name in content:
        if name not in known:
            hint = suggest(name, known) or f" The fields are {', '.join(known)}.{advice}"
            yield f"{name!r} is an unknown field.{hint}", row_of(name)


def _no_text(content: Mapping[str, Any], names: Sequence[str]) -> Iterator[Fault]:
    for name in names:
        if not isinstance(content.get(name, ""), str):
            yield f"{name} must be text. If it starts with {{ or [, put it in quotes.", row_of(content[name])


def _value(row: Mapping[str, Any]) -> float | None:
    (value,), faults = parse_numbers([row.get("value", "")], ".")
    return None if faults or not abs(value) < float("inf") else float(value)


def _lines_of_fields(path: Path, fields: Sequence[str], start: int | None) -> dict[str, int | None]:
    """YAML keeps only the line on which the prompt starts."""
    lines = list(enumerate(path.read_text(encoding="utf-8", errors="replace").split("\n"), start=1))[(start or 1) - 1 :]
    return {
        name: next((number for number, line in lines if name in PLACEHOLDER.findall(line)), start) for name in fields
    }


def _faults(rubric: Rubric, content: Mapping[str, Any]) -> Iterator[Fault]:
    if not re.fullmatch(r"[\w.-]{1,40}", rubric.name):
        message = f"the name {rubric.name!r} goes into scores' names. Use up to 40 letters, digits, - and _."
        yield message, row_of(content.get("name"))
    if rubric.judges not in (REPLY, PAIR):
        yield f"judges must be {REPLY} or {PAIR}, not {rubric.judges!r}.", row_of(content["judges"])
        return
    used = set(map(column_key, rubric.fields))
    for name in ("reply_a", "reply_b") if rubric.is_of_pairs else ("reply",):
        if column_key(name) not in used:
            message = f"the prompt never shows {{{name}}}, which a rubric with 'judges: {rubric.judges}' must."
            yield message, row_of(content["prompt"])
    for name in rubric.fields if rubric.is_of_pairs else ():
        if column_key(name) not in map(column_key, PAIR_FIELDS):
            yield f"{{{name}}} is an unknown field. A pair rubric has {', '.join(PAIR_FIELDS)}.", rubric.lines[name]
    yield from _choice_faults(rubric, content["choices"])


def _choice_faults(rubric: Rubric, rows: Sequence[Any]) -> Iterator[Fault]:
    if not 2 <= len(rows) <= len(LETTERS):
        yield f"it needs 2 to {len(LETTERS)} choices, and has {len(rows)}.", row_of(rows)
        return
    values = {choice.value for choice in rubric.choices} - {None}
    if not values:
        yield "no choice has a value, so there is nothing to score. Give them one each.", row_of(rows)
    texts = [match_key(choice.text) for choice in rubric.choices]
    for index, (choice, row) in enumerate(zip(rubric.choices, rows, strict=True)):
        if texts[index] in texts[:index]:
            yield f"the choice {choice.text!r} is there twice. Keep one.", row_of(row)
        if rubric.is_of_pairs and choice.value and (abs(choice.value) > 1 or -choice.value not in values):
            message = (
                f"a pair rubric's values run from -1 to 1, and each needs its opposite: {choice.value:g} does not fit."
            )
            yield message, row_of(row)
