"""Which Windows code page a text was saved in."""

from collections.abc import Sequence


def guess_code_page(pieces: Sequence[bytes]) -> str | None:
    try:
        b"\n".join(pieces).decode("cp1252")
    except UnicodeDecodeError:
        return None
    return "cp1252"
