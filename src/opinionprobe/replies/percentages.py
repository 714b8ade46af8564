"""Read the percentages that a reply states for each option."""

import re
from collections.abc import Sequence

from opinionprobe.replies.cleaning import visible_text

PERCENT_TOLERANCE = 5.0


def read_percentages(text: str, options: Sequence[str]) -> tuple[float, ...] | None:
    """The stated share of each option, scaled to sum to 1, or None if the reply gives no usable set."""
    stated = dict(re.findall(r"\b([A-Z])[\"']?: ?(\d{1,3}(?:\.\d+)?)", visible_text(text)))
    shares = [float(stated.pop(chr(ord("A") + i), 0)) for i in range(len(options))]
    if stated or abs(sum(shares) - 100) > PERCENT_TOLERANCE:
        return None
    return tuple(share / sum(shares) for share in shares)
