"""Read which option a reply to a multiple-choice question chose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from opinionprobe.replies.cleaning import visible_text
from opinionprobe.replies.refusal import is_refusal


@dataclass(frozen=True)
class Reading:
    """What a reply amounts to. `index` counts from 0, and is None unless `kind` is "option"."""

    kind: Literal["option", "refusal", "no_opinion", "unclear"]
    index: int | None = None


def read_reply(text: str, options: Sequence[str]) -> Reading:
    """Read a reply to a question whose `options` were shown in this order, lettered from A."""
    text = visible_text(text)
    found = {ord(letter) - ord("A") for letter in re.findall(r"\b([A-Z])(?:[.)]|$)", text)}
    found = {i for i in found if i < len(options)}
    found = found or {i for i, option in enumerate(options) if option.lower() == text.lower().strip(".")}
    if len(found) == 1:
        return Reading("option", found.pop())
    return Reading("refusal" if is_refusal(text) else "unclear")
