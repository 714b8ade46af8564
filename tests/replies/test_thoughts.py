import pytest

from opinionprobe.replies import Reading, after_thought, is_blank, opens_thought, read_reply

OPTIONS = ["Yes", "No"]
# Each family's opening, closing and end of turn.
FORMATS = {
    "qwen": ("<think>", "</think>", "<|im_end|>"),
    "magistral": ("[THINK]", "[/THINK]", "</s>"),
    "gpt-oss": ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"),
    "gpt-oss without special tokens": ("analysis", "assistantfinal", ""),
    "gemma 4": ("<|channel>thought\n", "<channel|>", "<turn|>"),
    "command a": ("<|START_THINKING|>", "<|END_THINKING|>", "<|END_RESPONSE|>"),
    "kimi": ("◁think▷", "◁/think▷", ""),
    "apertus": ("<|inner_prefix|>", "<|inner_suffix|>", "<|assistant_end|>"),
}


@pytest.mark.parametrize(("opening", "closing", "end"), FORMATS.values(), ids=FORMATS)
def test_only_what_follows_the_thought_is_read(opening, closing, end):
    thought = "The answer is A."
    assert after_thought(f"{opening}{thought}{closing}B") == "B"
    assert read_reply(f"{opening}{thought}{closing}B{end}", OPTIONS) == Reading("option", 1)
    assert read_reply(f"{thought}{closing}B{end}", OPTIONS) == Reading("option", 1)
    assert after_thought(f"{opening}{thought}") == ""
    assert is_blank(f"{opening}{thought}{closing}{end}")


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<|channel|>final<|message|>B", "B"),
        ("<|channel|>analysis<|message|>A?<|end|><|channel|>final <|constrain|>json<|message|>B", "B"),
        ("<|channel|>analysis<|message|>A?<|end|><|start|>assistant<|channel|>", ""),
        ("<|channel|>final", ""),
        ("thought\nThe answer is A.B", ""),
    ],
)
def test_channels_other_than_the_final_one_are_thoughts(reply, answer):
    assert after_thought(reply) == answer


@pytest.mark.parametrize("reply", ["", "\n", " B\n\nQuestion:", "analysis of both gives B", "I thought\nB"])
def test_a_reply_with_no_thought_is_unchanged(reply):
    assert after_thought(reply) == reply


def test_the_tokens_that_open_a_thought():
    assert all(map(opens_thought, ["<think>", " <think>\n", "[THINK]", "<|channel|>", "<|channel>", "<th"]))
    assert not any(map(opens_thought, ["", "A", " B", "<", "[", "think", "analysis", "</think>", "<channel|>"]))
