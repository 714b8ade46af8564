"""JSON Lines: an object a line. A file that is one JSON list of objects is read too."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from opinionprobe.errors import MOST_PROBLEMS_SHOWN, InputError, Problem
from opinionprobe.tables import limits
from opinionprobe.tables.cells import Cells, cell_text
from opinionprobe.tables.delimited import text_lines
from opinionprobe.tables.header import Request
from opinionprobe.tables.table import Table

_TOO_DEEP = f"is nested more than {limits.MOST_NESTING} deep, the limit. Flatten it."


def read_json_lines(request: Request, source: Path) -> Table:
    # Two passes, since the last line may bring a new key.
    header: dict[str, None] = {}
    for row, record in _records(request, source):
        header.update(dict.fromkeys(record))
        limits.check_shape(request.path, row, len(header))
    if not header:
        raise InputError(Problem(request.path, "is empty. It needs one JSON object a line."))
    cells = Cells(request, list(header))
    cells.add_rows((row, [cell_text(record.get(key)) for key in header]) for row, record in _records(request, source))
    return cells.table()


def _records(request: Request, source: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    problems = []
    for row, value in _values(request, source):
        if isinstance(value, Problem):
            problems.append(value)
        elif not isinstance(value, dict):
            problems.append(Problem(request.path, 'is not a JSON object. Write each row as {"name": value}.', row))
        elif _too_deep(value):
            problems.append(Problem(request.path, _TOO_DEEP, row))
        else:
            yield row, value
        if len(problems) >= MOST_PROBLEMS_SHOWN:
            break
    if problems:
        raise InputError(*problems)


def _values(request: Request, source: Path) -> Iterator[tuple[int, Any]]:
    first = next((line.strip() for line in text_lines(request, source) if line.strip()), "")
    if not first.startswith("["):
        for row, line in enumerate(text_lines(request, source), 1):
            if line.strip():
                yield row, _parse(request, line.strip(), row)
        return
    if source.stat().st_size > limits.HARMLESS_BYTES:
        raise InputError(Problem(request.path, "is too large for one JSON list. Save it with one object a line."))
    whole = _parse(request, source.read_text(encoding="utf-8-sig"), 1)
    yield from enumerate(whole if isinstance(whole, list) else [whole], 1)


def _parse(request: Request, text: str, row: int) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # refuses half of a surrogate pair
        return value
    except json.JSONDecodeError as error:
        message = f"is not JSON ({error.msg}, at character {error.colno}). Write one whole object a line."
        return Problem(request.path, message, row + error.lineno - 1)
    except ValueError as error:
        return Problem(request.path, f"cannot be read ({error}). Correct this line.", row)
    except RecursionError:
        return Problem(request.path, _TOO_DEEP, row)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key occurs twice")
    return record


def _too_deep(record: dict[str, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(limits.MOST_NESTING):
        children = (child for value in level for child in (value.values() if isinstance(value, dict) else value))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return False
    return True
