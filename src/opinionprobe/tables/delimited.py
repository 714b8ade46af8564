"""CSV and its kin. Arrow reads a regular file, and the slower csv module reads or explains any other."""

import csv
import logging
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from opinionprobe.errors import InputError, Problem
from opinionprobe.tables import limits
from opinionprobe.tables.cells import Cells
from opinionprobe.tables.decoding import BLOCK_BYTES, blocks
from opinionprobe.tables.header import ROWS_SEARCHED, Request, filled, find_header
from opinionprobe.tables.table import Table

log = logging.getLogger(__name__)

SEPARATORS = "\t;,|"  # the first wins a tie


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: list[str]
    header_row: int
    skipped_lines: int  # down to the end of the header
    spaced: bool  # a space follows each separator


def read_delimited(request: Request, source: Path) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_LINE_BYTES))
    layout = _find_layout(request, source)
    start = _body_start(request, source, layout)
    if not layout.spaced and _quotes_are_regular(source, start, layout.separator):
        with suppress(pa.ArrowInvalid):
            return _read_regular(request, source, start, layout).table()
    cells = Cells(request, layout.header, layout.header_row)
    cells.add_rows(_irregular_rows(request, source, layout))
    return cells.table()


def text_lines(request: Request, source: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    with source.open(encoding=encoding, newline="") as text:
        while line := text.readline(limits.MOST_LINE_BYTES + 1):
            if len(line) > limits.MOST_LINE_BYTES:
                message = f"has a line of over {limits.MOST_LINE_BYTES // 2**20} MiB, the limit. Give one row a line."
                raise InputError(Problem(request.path, message))
            yield line


def _find_layout(request: Request, source: Path) -> _Layout:
    candidates = []
    for separator in SEPARATORS:
        rows: list[list[str]] = []
        ends = []
        reader = csv.reader(text_lines(request, source), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for row in islice(reader, ROWS_SEARCHED):
                limits.check_shape(request.path, 0, len(row))
                is_hint = not rows and re.fullmatch("sep=.?", separator.join(row))  # a line that only Excel reads
                rows.append([] if is_hint else row)
                ends.append(reader.line_num)
        at = find_header(request, rows)
        if at is None:
            continue
        header, body = rows[at], [row for row in rows[at + 1 :] if filled(row)]
        if _lacks_index_name(header, body):
            header = ["", *header]
        fitting = sum(len(row) == len(header) for row in body)
        fit = (request.matches(header), len(header) > 1 and fitting * 2 >= len(body), fitting, len(header))
        if len(header) > 1 or separator == ",":
            candidates.append((fit, separator, header, at + 1, ends[at]))
    if not candidates:
        raise InputError(Problem(request.path, "is empty. It needs a row of column names, and rows below it."))
    _, separator, header, header_row, skipped = max(candidates, key=lambda candidate: candidate[0])
    line = next(islice(text_lines(request, source), skipped - 1, None))
    spaced = len(header) > 1 and line.count(separator + " ") >= len(header) - 1
    return _Layout(separator, header, header_row, skipped, spaced)


def _lacks_index_name(header: list[str], body: list[list[str]]) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    return (
        len(body) > 1
        and all(len(row) == len(header) + 1 for row in body)
        and any(row[-1].strip() for row in body)
        and [row[0] for row in body] == [str(number + 1) for number in range(len(body))]
        and [row[1] for row in body] != [""] * len(body)
    )


def _body_start(request: Request, source: Path, layout: _Layout) -> int:
    with closing(text_lines(request, source, "utf-8")) as lines:  # type: ignore[type-var]
        return sum(len(line.encode()) for line in islice(lines, layout.skipped_lines))


def _quotes_are_regular(source: Path, start: int, separator: str) -> bool:
    """Whether each quote opens a cell, closes one or is doubled. Arrow lets a stray quote swallow rows unnoticed."""
    is_edge = np.zeros(256, bool)
    is_edge[list(f'{separator}"\r\n'.encode())] = True
    inside, previous, just_closed = 0, ord("\n"), False
    for block in blocks(source):
        block, start = block[start:], max(start - len(block), 0)
        if not block:
            continue
        if just_closed and not is_edge[block[0]]:
            return False
        just_closed = False
        if b'"' in block:
            padded = np.frombuffer(bytes([previous]) + block + b"\n", np.uint8)
            quotes = np.flatnonzero(padded[1:] == ord('"')) + 1
            if not (
                is_edge[padded[quotes[inside::2] - 1]].all() and is_edge[padded[quotes[1 - inside :: 2] + 1]].all()
            ):
                return False
            inside = (inside + len(quotes)) % 2
            just_closed = not inside and block.endswith(b'"')
        previous = block[-1]
    return not inside


def _read_regular(request: Request, source: Path, start: int, layout: _Layout) -> Cells:
    cells = Cells(request, layout.header, layout.header_row)
    wanted = [str(at) for at in cells.positions.values()]
    if not wanted:
        return cells
    row = layout.header_row + 1
    # Arrow's own file class: its reading thread can deadlock at exit on a Python file.
    stream = pa.OSFile(str(source))
    stream.seek(start)
    for batch in pyarrow.csv.open_csv(
        stream,
        pyarrow.csv.ReadOptions(column_names=[str(at) for at in range(len(layout.header))], block_size=BLOCK_BYTES),
        pyarrow.csv.ParseOptions(delimiter=layout.separator, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            include_columns=wanted, column_types=dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string()))
        ),
    ):
        cells.add_columns(batch.columns, range(row, row + batch.num_rows))
        row += batch.num_rows
    return cells


def _irregular_rows(request: Request, source: Path, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    lines = islice(text_lines(request, source), layout.skipped_lines, None)
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=layout.spaced, strict=True)
    width = max(at for at, name in enumerate(layout.header) if name.strip()) + 1
    row, short = layout.header_row, []
    try:
        for row, cells in enumerate(reader, layout.header_row + 1):
            if len(cells) < width and filled(cells):
                short.append(row)
            yield row, cells
    except csv.Error:
        message = 'a quoted cell does not end where it should. Close its quote, and write a quote inside it as "".'
        raise InputError(Problem(request.path, message, row + 1)) from None
    if short == [row]:
        message = f"the last row has fewer than the header's {width} cells. If the file was cut off, copy it again. "
        raise InputError(Problem(request.path, message + "If the row is a note, delete it.", row))
    if short:
        message = "%s: rows shorter than the header were read as ending in blanks (%d, the first is row %d)."
        log.warning(message, request.path, len(short), short[0])
