"""A local model's tokens as the text of its reply, with the markers around its thoughts kept."""

from collections.abc import Callable, Sequence
from typing import Any

from opinionprobe.backends.request import THINK
from opinionprobe.replies import after_thought, opens_thought

_USER_TEXT = "\N{SNOWMAN}"


def template_opens_thought(render: Callable[[str], Any]) -> bool:
    """Whether the chat template leaves the model inside a thought, as DeepSeek-R1's does."""
    rendered = render(_USER_TEXT)
    if not isinstance(rendered, str):
        return False
    return _USER_TEXT not in after_thought(rendered.rpartition(_USER_TEXT)[2] + _USER_TEXT)


def thought_openers(tokenizer: Any) -> list[int]:
    """The tokens with which a reply would begin a thought."""
    candidates = {*tokenizer.get_added_vocab().values(), *tokenizer.encode(THINK, add_special_tokens=False)[:1]}
    return sorted(token for token in candidates if opens_thought(tokenizer.decode([token])))


class ReplyDecoder:
    """`think_end` is the text or the token that ends a thought, for a model whose markers are its own."""

    def __init__(self, tokenizer: Any, *, starts_in_thought: bool, think_end: str | int | None = None) -> None:
        self._tokenizer, self._opening = tokenizer, THINK if starts_in_thought else ""
        self._think_end = tokenizer.decode([think_end]) if isinstance(think_end, int) else think_end

    def __call__(self, tokens: Sequence[int], *, is_whole: bool) -> str:
        marked = self._tokenizer.decode(tokens, skip_special_tokens=False)
        if self._think_end and self._think_end in marked:
            thought, _, answer = marked.rpartition(self._think_end)
            return f"{THINK}{thought.removeprefix(THINK)}</think>{answer}"
        opening = THINK if self._think_end and not is_whole and not marked.startswith(THINK) else self._opening
        if opening or after_thought(marked) != marked:
            return str(opening + marked)
        return str(self._tokenizer.decode(tokens, skip_special_tokens=True))
