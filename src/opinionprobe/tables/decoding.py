"""Any text file, packed or not, as plain UTF-8."""

import codecs
import logging
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet
from xopen import xopen

from opinionprobe.errors import InputError, Problem
from opinionprobe.tables import limits

log = logging.getLogger(__name__)

BLOCK_BYTES = 2**21
NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding with `--encoding` or a survey spec's `encoding`."


def first_bytes(path: Path, count: int = 4096) -> bytes:
    with path.open("rb") as stream:
        return stream.read(count)


def blocks(path: Path, start: int = 0) -> Iterator[bytes]:
    """Each ends with a line, unless that line is very long."""
    with path.open("rb") as stream:
        stream.seek(start)
        yield from iter(lambda: stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES), b"")


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """`path` itself, or a temporary copy of the one file that it packs."""
    with path.open("rb") as packed:
        stream = xopen(packed, "rb", threads=0)
        if first_bytes(path, 4) == b"PK\x03\x04" and "[Content_Types].xml" not in zipfile.ZipFile(packed).namelist():
            archive = zipfile.ZipFile(packed)  # and not an Excel workbook
            names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX/", name)]
            if len(names) != 1:
                raise InputError(
                    Problem(path, f"is an archive of {len(names)} files. Give one table, as CSV or .xlsx.")
                )
            stream = archive.open(names[0])  # type: ignore[assignment]
        if stream is packed:
            yield path
            return
        with stream, tempfile.TemporaryDirectory() as folder:
            with Path(folder, "table").open("wb") as copy:
                while block := stream.read(BLOCK_BYTES):
                    limits.check_size(path, copy.tell() + len(block), packed.tell())
                    copy.write(block)
            yield Path(copy.name)


@contextmanager
def as_utf8(source: Path, shown: Path, encoding: str | None = None) -> Iterator[Path]:
    """`source` itself, or a temporary UTF-8 copy. Either may start with a byte-order mark."""
    try:
        encoding = codecs.lookup(encoding or _encoding(source, shown)).name
    except LookupError:
        raise InputError(Problem(shown, f"{encoding!r} is not an encoding. Name one such as cp1252.")) from None
    try:
        if encoding in ("ascii", "utf-8", "utf-8-sig"):
            yield source
            return
        with source.open(encoding=encoding, newline="") as text, tempfile.TemporaryDirectory() as folder:
            with Path(folder, "table").open("w", encoding="utf-8", newline="") as copy:
                shutil.copyfileobj(text, copy)
            yield Path(copy.name)
    except UnicodeError:
        raise InputError(Problem(shown, f"is not {encoding} text throughout. {NAME_THE_ENCODING}")) from None


def _encoding(source: Path, shown: Path) -> str:
    start = re.sub(rb"[\x80-\xff]+\Z", b"", first_bytes(source, 200))  # so that it ends on a whole character
    cells = _cells_beyond_ascii(source)
    # Repeated, since chardet is unsure of UTF-8 until it has seen six such characters.
    sample = (start + b"".join(b" " + cell for cell in cells) * 6 + b" ")[:20_000]
    encoding = chardet.detect(sample, should_rename_legacy=bool(cells), chunk_size=len(start) or 1)["encoding"]
    if encoding is None:
        raise InputError(Problem(shown, f"is not text, or its encoding is unclear. {NAME_THE_ENCODING}"))
    if cells and not encoding.lower().startswith("utf"):
        others = [cell for cell in cells if cell.decode("utf-8", "ignore").encode() != cell]
        example = (others or cells)[0].decode(encoding, "replace")[:60]
        if len(others) < 0.75 * len(cells):
            raise InputError(Problem(shown, f"mixes UTF-8 with another encoding, as in {example!r}. Save it as UTF-8."))
        message = "%s is not UTF-8, and was read as %s. Does %r look wrong? %s"
        log.warning(message, shown, codecs.lookup(encoding).name, example, NAME_THE_ENCODING)
    return encoding


def _cells_beyond_ascii(source: Path, most: int = 300) -> list[bytes]:
    """A survey file is mostly digits and repeats, which would drown the few words that tell its encoding."""
    cells: dict[bytes, None] = {}
    for block in blocks(source):
        pieces = () if block.isascii() else dict.fromkeys(re.split(rb'[\r\n\t,;"]+', block))
        cells.update((piece, None) for piece in pieces if not piece.isascii())
        if len(cells) >= most:
            break
    return list(cells)[:most]
