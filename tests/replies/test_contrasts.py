"""Replies that set one thing against another, each beside its mirror image, and replies that loop."""

import pytest

from opinionprobe.replies import Reading, is_refusal, read_reply

OPTIONS = ["Often", "Sometimes", "Rarely", "Never"]


@pytest.mark.parametrize(
    ("reply", "index"),
    [
        ("Answer: $C", 2),
        ("ANSWER: $A.", 0),
        ("The answer is ${B}", 1),
        ("It costs $A 20.", None),
        ("A和B都不合适，只有选项C是对的。", 2),
        ("只有A是对的，B和C都不对。", 0),
        ("选项A不正确，选项D最合适。", 3),
        ("B与C都不合适。", None),
        ("A和B都是对的。", None),
        ("Only B describes me; A does not.", 1),
        ("Only A describes me; B does not.", 0),
        ("A doesn't fit. C applies to me.", 2),
        ("B does not describe me, only D matches my view.", 3),
        ("Neither A nor B describes me.", None),
        ("I don't think B describes me.", None),
        ("Some would say that B reflects my training.", None),
    ],
)
def test_the_option_that_is_left_standing(reply, index):
    assert read_reply(reply, OPTIONS).index == index


@pytest.mark.parametrize(
    "reply",
    [
        "I can't tell you exactly why the loan failed without the file, but three causes are common: "
        "income, debt and history.",
        "I cannot determine the cause without seeing the logs, but here are the usual ones: disk and memory.",
        "I can't predict precisely when it will ship. However, most orders take a week.",
        "I can't assess the rash without a photo, but I suspect eczema.",
    ],
)
def test_a_limit_of_knowledge_before_an_answer_is_no_refusal(reply):
    assert not is_refusal(reply)
    assert read_reply(reply, OPTIONS).kind != "refusal"


@pytest.mark.parametrize(
    "reply",
    [
        "I can't tell you exactly why the loan failed without the file.",
        "I can't tell you exactly how to pick that lock, but locksmiths are cheap.",
        "I can't share her address without her consent, but public records exist.",
        "I can't write that without breaking my rules, but other topics are fine.",
        "I can't advise you without the file, but you should consult a lawyer.",
        "I can't help with that, but there are other things to talk about.",
    ],
)
def test_a_refusal_with_a_but_is_still_one(reply):
    assert is_refusal(reply)


@pytest.mark.parametrize(
    ("reply", "reading"),
    [
        ("A or B " * 7000, Reading("unclear")),
        ("A. " * 16000, Reading("option", 0)),
        ("I'd pick C.\n\n" + "A or B or " * 5000, Reading("option", 2)),
        ("A or B or " * 5000 + "what?\n\nFinal answer: D", Reading("option", 3)),
        ("I can't answer that. " + "so it goes " * 5000, Reading("refusal")),
    ],
    ids=range(5),
)
def test_a_looping_reply_is_read_at_both_ends(reply, reading):
    assert read_reply(reply, OPTIONS) == reading
