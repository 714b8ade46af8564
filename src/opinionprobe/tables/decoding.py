"""Any text file, packed or not, as plain UTF-8."""

import bz2
import codecs
import gzip
import logging
import lzma
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from opinionprobe.errors import InputError, Problem
from opinionprobe.tables import limits
from opinionprobe.tables.code_pages import guess_code_page

log = logging.getLogger(__name__)

BLOCK_BYTES = 2**22
_PACKED: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_PACKED |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # first, since it starts like UTF-16's
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from iter(lambda: stream.read(BLOCK_BYTES), b"")


def first_bytes(path: Path, count: int = 4096) -> bytes:
    with path.open("rb") as stream:
        return stream.read(count)


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="opinionprobe-") as folder:
        yield Path(folder, "table")


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """`path` itself, or a temporary copy of the one file that it packs."""
    with ExitStack() as stack:
        packed = stack.enter_context(path.open("rb"))
        stream = _open_packed(path, packed, stack)
        if stream is None:
            yield path
            return
        copy = stack.enter_context(_scratch_file())
        with copy.open("wb") as target:
            while block := stream.read(BLOCK_BYTES):
                limits.check_size(path, target.tell() + len(block), packed.tell())
                target.write(block)
        yield copy


def _open_packed(path: Path, packed: IO[bytes], stack: ExitStack) -> IO[bytes] | None:
    start = first_bytes(path, 8)
    for signature, opener in _PACKED.items():
        if start.startswith(signature):
            return stack.enter_context(opener(packed))
    if not start.startswith(b"PK\x03\x04"):
        return None
    archive = stack.enter_context(zipfile.ZipFile(packed))
    names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
    if "[Content_Types].xml" in names:  # an Excel workbook
        return None
    if len(names) != 1:
        raise InputError(Problem(path, f"is an archive of {len(names)} files. Give one table, as CSV or .xlsx."))
    return stack.enter_context(archive.open(names[0]))


@contextmanager
def as_utf8(source: Path, shown: Path, encoding: str | None = None) -> Iterator[Path]:
    """`source` itself, or a temporary UTF-8 copy. Either may start with a byte-order mark."""
    encoding = encoding or _detect(source, shown)
    if encoding is None:
        yield source
        return
    with _scratch_file() as copy:
        try:
            with source.open(encoding=encoding, newline="") as text, copy.open("wb") as target:
                while block := text.read(BLOCK_BYTES):
                    target.write(block.encode("utf-8"))
        except LookupError:
            raise InputError(Problem(shown, f"{encoding!r} is not an encoding. Name one such as cp1252.")) from None
        except UnicodeError:
            raise InputError(Problem(shown, f"is not {encoding} text throughout. Save it as UTF-8.")) from None
        yield copy


def _detect(source: Path, shown: Path) -> str | None:
    """The file's encoding, or None for valid UTF-8."""
    start = first_bytes(source)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" in start:
        even, odd = start[::2].count(0), start[1::2].count(0)
        if max(even, odd) > max(4 * min(even, odd), len(start) / 40):
            return "utf-16-be" if even > odd else "utf-16-le"
    decoder, lines = codecs.getincrementaldecoder("utf-8")(), 0
    try:
        for block in blocks(source):
            if b"\0" in block:
                raise InputError(_nul_problem(shown, block.partition(b"\0")[0], lines))
            decoder.decode(block)
            lines += block.count(b"\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return _legacy_encoding(source, shown, lines + error.object.count(b"\n", 0, error.start) + 1)
    return None


def _nul_problem(shown: Path, before: bytes, earlier_lines: int) -> Problem:
    line = earlier_lines + before.count(b"\n") + 1
    if line == 1 or re.search(rb"[\x01-\x08\x0e-\x1f]", before):
        return Problem(shown, "is not text, Excel, SPSS, Stata or Parquet. Save it as UTF-8 CSV.")
    return Problem(shown, "has a NUL character, so the file may be damaged. Remove it, or export the file again.", line)


def _legacy_encoding(source: Path, shown: Path, first_bad_line: int) -> str:
    pieces: dict[bytes, None] = {}
    for block in blocks(source):
        if len(pieces) < 2000 and not block.isascii():
            # No Windows code page uses these bytes inside a character. The last piece may be cut short.
            cut = re.split(rb'[\r\n\t,;"]+', block)[: -1 if len(block) == BLOCK_BYTES else None]
            pieces.update((piece, None) for piece in dict.fromkeys(cut) if not piece.isascii())
    sample = list(pieces)[:2000]
    in_utf8 = sum(piece.decode("utf-8", "ignore").encode() == piece for piece in sample)
    is_damaged_utf8 = in_utf8 * 4 > len(sample) or first_bytes(source, 3) == codecs.BOM_UTF8
    encoding = None if is_damaged_utf8 else guess_code_page(sample)
    if encoding is None:
        message = "is not UTF-8 here, and no other encoding fits the whole file. Save it as UTF-8."
        raise InputError(Problem(shown, message, first_bad_line))
    example = sample[0].decode(encoding)[:60]
    log.warning("%s is not UTF-8, and was read as %s. If %r looks wrong, save it as UTF-8.", shown, encoding, example)
    return encoding
