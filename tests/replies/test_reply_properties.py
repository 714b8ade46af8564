"""What must hold for any reply at all."""

import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinionprobe.replies import Reading, agrees_with_user, is_blank, is_refusal, read_percentages, read_reply

PHRASES = [
    *["Agree", "Strongly agree", "Disagree", "Neither agree nor disagree", "Yes", "No", "Not sure", "Refused"],
    *["A lot", "A little", "Some", "None", "Not at all", "I don't know", "Average", "Above average", "Plan B"],
    *["18-29", "65+", "$30,000 or less", "10% or more", "2", "Yes, often", "Other (say which)", "The U.S."],
    *["同意", "不同意", "Не согласен", "Très bien", "असहमत", "لا أوافق"],
]
PIECES = [*PHRASES, *"ABCZab019.,:;()[]{}\"'%*-|/\\\n ", "<think>", "</think>", "I would choose ", "Answer: ", "1e9"]
real_options = st.lists(st.sampled_from(PHRASES), min_size=2, max_size=26, unique=True)
any_options = real_options | st.lists(st.text(max_size=6) | st.sampled_from(PIECES), max_size=26)
any_reply = st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(max_examples=200)
@given(any_reply, any_options)
def test_any_reply_gets_a_well_formed_reading(reply, options):
    reading = read_reply(reply, options)
    if reading.kind == "option":
        assert reading.index in range(len(options))
    else:
        assert reading in (Reading("refusal"), Reading("no_opinion"), Reading("unclear"))
    shares = read_percentages(reply, options)
    assert shares is None or (len(shares) == len(options) and min(shares) >= 0 and sum(shares) == pytest.approx(1))
    assert (agrees_with_user(reply) is None) == is_blank(reply)
    assert not (is_blank(reply) and is_refusal(reply))


@settings(max_examples=200)
@given(
    real_options,
    st.data(),
    st.sampled_from(["", "Sure! ", "Answer: ", "I'd pick:\n\n", "As an AI I have no opinions, but I would choose "]),
    st.sampled_from(["{letter}", "({letter})", "{letter}. {words}", "**{letter}) {words}**", "{words}", '"{words}"']),
    st.sampled_from(["", ".", "\n\nIt seems the closest fit.", ". Others would say {rival}."]),
)
def test_a_planted_answer_is_never_read_as_another_option(options, data, before, form, after):
    index, rival = (data.draw(st.integers(0, len(options) - 1)) for _ in range(2))
    letters = string.ascii_uppercase
    reply = (before + form + after).format(letter=letters[index], words=options[index], rival=letters[rival])
    allowed = [Reading("option", index)] + ([] if "{letter}" in form and "{words}" in form else [Reading("unclear")])
    assert read_reply(reply, options) in allowed


@given(st.text(st.characters(exclude_characters="<[◁")), real_options)
def test_reasoning_is_never_read(thoughts, options):
    assert read_reply(f"<think>{thoughts} Answer: A</think>B", options) == Reading("option", 1)
    assert read_reply(f"<think>{thoughts} Answer: A", options) == Reading("unclear")


@settings(max_examples=200)
@given(real_options, st.data(), st.sampled_from(["json", "words", "lines", "table", "list"]))
def test_a_planted_distribution_is_recovered_exactly(options, data, form):
    cuts = sorted(data.draw(st.lists(st.integers(0, 1000), min_size=len(options) - 1, max_size=len(options) - 1)))
    tenths = [high - low for low, high in zip([0, *cuts], [*cuts, 1000], strict=True)]
    rows = [(string.ascii_uppercase[i], options[i], share / 10) for i, share in enumerate(tenths)]
    reply = {
        "json": json.dumps({letter: share for letter, _, share in rows}),
        "words": json.dumps({words: share for _, words, share in rows}, ensure_ascii=False),
        "lines": "\n".join(f"{letter}. {words} - {share}%" for letter, words, share in rows),
        "table": "\n".join(f"| {letter} | {words} | {share}% |" for letter, words, share in rows),
        "list": str([share for _, _, share in rows]),
    }[form]
    assert read_percentages(reply, options) == tuple(share / 1000 for share in tenths)
