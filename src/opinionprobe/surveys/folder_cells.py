"""How a survey folder's cells hold lists, and text that a spreadsheet would run as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_FORMULA = re.compile(r"'*[=+\-@\t]")
_NUMBERS = re.compile(r"[-+0-9.e]+")
_PIECE = re.compile(r"\\[\\|]|.", re.DOTALL)


def guard(text: str) -> str:
    """Put an apostrophe, which spreadsheets take to mean text, before what could be a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBERS.fullmatch(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def join_list(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def split_list(cell: str) -> tuple[str, ...]:
    """Spaces beside a bar are kept, since an option is shown to the model exactly as written."""
    if not cell.strip():
        return ()
    if "\\" not in cell:
        return tuple(cell.split("|"))
    items = [""]
    for piece in _PIECE.findall(cell):
        if piece == "|":
            items.append("")
        else:
            items[-1] += piece[-1]
    return tuple(items)


def write_csv(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([guard(cell) for cell in row] for row in rows)
