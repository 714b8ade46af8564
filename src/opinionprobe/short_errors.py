"""Our errors end a harness's command as they end ours: with their message, and no traceback."""

import sys
from functools import cache
from types import TracebackType

from opinionprobe.errors import OpinionProbeError


@cache
def hide_tracebacks() -> None:
    """Other exceptions are printed as before, and so are ours under PYTHONDEVMODE=1."""
    earlier = sys.excepthook

    def print_error(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, OpinionProbeError) and not sys.flags.dev_mode:
            sys.stderr.write(f"opinionprobe: error: {error}\n")
        else:
            earlier(kind, error, traceback)

    sys.excepthook = print_error
