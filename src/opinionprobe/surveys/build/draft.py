"""A first spec from a respondent file, with each guess marked."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml

from opinionprobe.surveys.build import guesses
from opinionprobe.surveys.build.coding import code_key
from opinionprobe.surveys.build.questions import code_order
from opinionprobe.surveys.build.spec import DEFAULT_MINIMUM_GROUP_SIZE, SPEC_VERSION
from opinionprobe.surveys.survey import MOST_OPTIONS
from opinionprobe.tables import Table, read_table
from opinionprobe.tables.numbers import number_text, parse_numbers

GUESS = "# GUESS:"
_MOST_VALUES = 100
_AGE_BANDS = (18, 30, 50, 65)
_OLDEST_AGE = 120

Values = dict[str, str]  # each code, and its label or else the code again


def draft_spec(respondents: Path, *, sheet: str | None = None, encoding: str | None = None) -> str:
    table = read_table(respondents, sheet=sheet, encoding=encoding)
    roles = {column: guesses.role_of(column) for column in table.frame.columns}
    weights = [column for column, role in roles.items() if role == "weight"]
    ids = [column for column, role in roles.items() if role == "id" and table.frame[column].is_unique]
    questions, groups, unused = [], [], []
    for number, (column, role) in enumerate(roles.items(), 1):
        values = _values(table, column)
        if column in (*weights[:1], *ids[:1]):
            continue
        if role == "age" and (bands := _bands(table, column)):
            groups += [f"  {_attribute(column)}:  {GUESS} ages, in these bands", f"    column: {_text(column)}", *bands]
        elif role in ("age", "demographic") and len(values) > 1:
            groups += _group(table, column, values)
        elif role is None and (question := list(_question(table, column, values, number))):
            questions += question
        else:
            unused.append(f"#   {_text(column)}")

    lines = [
        f"# Drafted from {_text(respondents.name)}, {len(table.rows):,} respondents.",
        "# Check each line marked GUESS against the questionnaire, then delete the mark.",
        f"version: {SPEC_VERSION}",
        "about:",
        f"  title: {_text(respondents.stem)}",
        *(f"{key}: {_text(value)}" for key, value in (("sheet", sheet), ("encoding", encoding)) if value),
        *(f"id: {_text(column)}  {GUESS} from its name" for column in ids[:1]),
        f"weight: {_text(weights[0])}  {GUESS} from its name" if weights else f"weight: none  {GUESS} found no weight",
        f"minimum_group_size: {DEFAULT_MINIMUM_GROUP_SIZE}",
        "",
        "questions:",
        *questions,
        "",
        "groups:",
        *groups,
    ]
    if unused:
        lines += ["", "# Not used, since they do not look like questions or groups:", *unused]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    """As a YAML scalar on one line."""
    if re.fullmatch(r"(-?\w|\.\w)[\w .'/+()-]*", text) and text == text.strip():
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).strip()


def _list(texts: Sequence[str]) -> str:
    return f"[{', '.join(map(_text, texts))}]"


def _attribute(column: str) -> str:
    return _text(column.replace(":", " ").upper())


def _values(table: Table, column: str) -> Values:
    """Empty for free text, none of which may end up in a spec that is shared."""
    labels = table.value_labels.get(column, {})
    texts = [text for text in table.distinct(column)[0] if text.strip()]
    if len(texts) > _MOST_VALUES or any(len(text) > 500 for text in texts):
        return {}
    if not labels and len(texts) > max(5, (table.frame[column] != "").sum() / 2):
        return {}
    spellings: dict[str | float, str] = {}
    for text in (*labels, *table.frame[column].value_counts().index):
        if text.strip():
            key = code_key(text)
            spellings.setdefault(key, number_text(key) if isinstance(key, float) and text.endswith(".0") else text)
    return {code.strip(): labels.get(code, code.strip()) for code in sorted(spellings.values(), key=code_order)}


def _coding(key: str, values: Values, note: str = "") -> Iterator[str]:
    yield f"    {key}:" + (f"  {GUESS} {note}" if note else "")
    as_list = all(code == label and isinstance(code_key(code), str) for code, label in values.items())
    for code, label in values.items():
        yield f"      - {_text(label)}" if as_list else f"      {_text(code)}: {_text(label)}"


def _question(table: Table, column: str, values: Values, number: int) -> Iterator[str]:
    refusals = {code: label for code, label in values.items() if guesses.is_refusal(label)}
    absent = [code for code in _no_answer(table, column, values) if code not in refusals]
    options = {code: label for code, label in values.items() if code not in refusals and code not in absent}
    if len(set(options.values())) < 2 or len(options) + len(refusals) > MOST_OPTIONS:
        return
    header_is_text = len(column.split()) > 3
    yield f"  {_text(f'column_{number}' if header_is_text or len(column) > 60 else column)}:"
    if header_is_text or len(column) > 60:
        yield f"    column: {_text(column)}"
    source = "the file's label" if column in table.labels else "the column's name"
    yield f"    text: {_text(table.labels.get(column, column))}  {GUESS} {source}; write the question as it was asked"
    if any(isinstance(code_key(code), float) for code in options):
        unnamed = any(code == label for code, label in options.items())
        yield from _coding("options", options, "in the order of the codes" + "; write each code's text" * unnamed)
    elif order := guesses.in_scale_order(list(options.values())):
        by_label = sorted(options.items(), key=lambda item: order.index(item[1]))
        yield from _coding("options", dict(by_label), "in the order of a common scale")
    else:
        yield from _coding("options", options)
        if len(options) > 2:
            yield f"    ordered: false  {GUESS} if they form a scale, put them in order and delete this line"
    if refusals:
        yield from _coding("refusals", refusals, "from their wording")
    if absent:
        yield f"    not_asked: {_list(absent)}  {GUESS} move any that people could choose to `options`"


def _no_answer(table: Table, column: str, values: Values) -> list[str]:
    declared = table.missing_codes.get(column, ())
    return [
        code
        for code, label in values.items()
        if code in declared or guesses.is_refusal(label) or guesses.is_not_asked(label)
    ]


def _group(table: Table, column: str, values: Values) -> Iterator[str]:
    missing = _no_answer(table, column, values)
    yield f"  {_attribute(column)}:  {GUESS} describes people, and is no opinion"
    yield f"    column: {_text(column)}"
    yield "    values:"
    yield from (f"      {_text(code)}: {_text(label)}" for code, label in values.items() if code not in missing)
    if missing:
        yield f"    missing: {_list(missing)}  {GUESS} from their wording"


def _bands(table: Table, column: str) -> list[str]:
    """Empty unless the column holds years of age."""
    texts, labels = table.distinct(column)[0], table.value_labels.get(column, {})
    ages, _ = parse_numbers(texts)
    real = (ages >= 0) & (ages <= _OLDEST_AGE)
    real &= ~np.isin(texts, _no_answer(table, column, {text: labels.get(text, "") for text in texts}))
    if real.sum() < 12 or ages[real].max() < _AGE_BANDS[1]:
        return []
    edges = (min(int(ages[real].min()), _AGE_BANDS[0]), *_AGE_BANDS[1:])
    missing = sorted((text for text, is_real in zip(texts, real, strict=True) if text.strip() and not is_real))
    lines = [f"    bands: {list(edges)}"]
    return lines + [f"    missing: {_list(missing[:_MOST_VALUES])}  {GUESS} these are not ages"] * bool(missing)
