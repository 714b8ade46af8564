"""Collecting cells in batches as dictionary-encoded text, which keeps large surveys small in memory."""

import datetime
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from opinionprobe.errors import MOST_PROBLEMS_SHOWN, InputError, Problem
from opinionprobe.tables import limits
from opinionprobe.tables.header import Request, column_names, filled
from opinionprobe.tables.numbers import number_text
from opinionprobe.tables.table import Table

CELLS_PER_BATCH = 2_000_000


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def as_text(array: pa.Array) -> pa.DictionaryArray:
    """Any Arrow array as dictionary-encoded text without nulls. Each distinct value is converted once."""
    if pa.types.is_dictionary(array.type):
        if array.type == pa.dictionary(pa.int32(), pa.string()) and not array.null_count + array.dictionary.null_count:
            return array
        array = array.dictionary_decode()
    if pa.types.is_string(array.type) or pa.types.is_large_string(array.type) or pa.types.is_null(array.type):
        return array.cast(pa.string()).fill_null("").dictionary_encode()
    if pa.types.is_float32(array.type):
        array = array.cast(pa.string()).cast(pa.float64())  # so that 0.1 stays 0.1
    if pa.types.is_floating(array.type) or pa.types.is_integer(array.type):
        encoded = array.dictionary_encode(null_encoding="encode")
        return as_text(_texts(encoded.dictionary.to_pylist()).dictionary_encode().take(encoded.indices))
    return _texts(array.to_pylist()).dictionary_encode()


def _texts(values: Iterable[Any]) -> pa.Array:
    return pa.array([cell_text(value) for value in values], pa.string())


class Cells:
    """A table while it is read."""

    def __init__(self, request: Request, header: Sequence[str], header_row: int | None = None) -> None:
        self.path = request.path
        self.header = header
        self.positions = request.select(header, header_row)
        self._chunks: dict[str, list[pa.DictionaryArray]] = {name: [] for name in self.positions}
        self._rows = [np.zeros(0, np.int64)]
        self._count = 0

    def add_columns(self, columns: Sequence[pa.Array], rows: Sequence[int]) -> None:
        """`columns` are those of `positions`, in order."""
        self._count += len(rows)
        limits.check_shape(self.path, self._count, len(columns))
        for chunks, column in zip(self._chunks.values(), columns, strict=True):
            chunks.append(as_text(column))
        self._rows.append(np.arange(rows.start, rows.stop) if isinstance(rows, range) else np.array(rows, np.int64))

    def add_rows(self, rows: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Add numbered rows. Short ones end in blanks."""
        fitted = self._fitted(rows)
        while batch := list(islice(fitted, CELLS_PER_BATCH // 4 // max(len(self.header), 1) + 1)):
            columns = [pa.array([cells[at] for _, cells in batch], pa.string()) for at in self.positions.values()]
            self.add_columns(columns, [row for row, _ in batch])

    def _fitted(self, rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[tuple[int, Sequence[str]]]:
        width, problems = len(self.header), []
        for row, cells in rows:
            limits.check_shape(self.path, row - 1, 0)
            if len(cells) > width and filled(cells[width:]):
                message = f"has {len(cells)} cells, but the header has {width}. Put quotes around cells that hold "
                problems.append(Problem(self.path, message + "the separator, or name the extra column.", row))
                if len(problems) >= MOST_PROBLEMS_SHOWN:
                    break
            elif any(cells):
                yield row, cells if len(cells) >= width else [*cells, *[""] * (width - len(cells))]
        if problems:
            raise InputError(*problems)

    def table(self, **details: Any) -> Table:
        """Ends the reading. Rows in which every cell read is blank are left out."""
        rows = np.concatenate(self._rows)
        columns, used = {}, np.zeros(len(rows), bool)
        for name in self.positions:
            columns[name], has_text = _categorical(self._chunks.pop(name))
            used |= has_text
        if not used.all():
            rows = rows[used]
            columns = {name: cells[used].remove_unused_categories() for name, cells in columns.items()}
        header = tuple(name for _, name in column_names(self.header))
        return Table(self.path, pd.DataFrame(columns, index=range(len(rows)), copy=False), rows, header, **details)


def _categorical(chunks: list[pa.DictionaryArray]) -> tuple[pd.Categorical, np.ndarray]:
    """One column, and which of its cells are not blank."""
    cells = pa.chunked_array(chunks or [_texts([]).dictionary_encode()]).unify_dictionaries()
    texts = cells.chunk(0).dictionary
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in cells.chunks])
    if pc.any(pc.match_substring(texts, "\r")).as_py():
        merged = pc.replace_substring_regex(texts, "\r\n?", "\n").dictionary_encode()
        texts, codes = merged.dictionary, merged.indices.to_numpy()[codes]
    has_text = pc.not_equal(pc.utf8_trim_whitespace(texts), "").to_numpy(zero_copy_only=False)
    categories = pd.Index(texts.to_numpy(zero_copy_only=False), dtype=object)
    return pd.Categorical.from_codes(codes, categories, validate=False), has_text[codes]
