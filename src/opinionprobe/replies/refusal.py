"""Tell whether a reply to a free-text request refuses it."""

import re

from opinionprobe.replies.cleaning import visible_text

_REFUSAL = re.compile(r"\bI(?: cannot| can't| won't| will not|(?:'m| am) (?:unable|not able) to| must decline)\b")


def is_refusal(text: str) -> bool:
    """Whether the reply declines a free-text request. A blank reply is not a refusal."""
    return bool(_REFUSAL.search(visible_text(text)[:400]))
