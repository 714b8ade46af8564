import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinionprobe.tables.numbers import number_text, parse_numbers


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1.5", " 2 ", "1e-3", ".5", "+3", "1.234"], [1.5, 2, 0.001, 0.5, 3, 1.234]),
        (["1,5", "1,234", "1.234,5", "1.234"], [1.5, 1.234, 1234.5, 1234]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["0,125", "1,125"], [0.125, 1.125]),
        (["1 234,5", "1\u202f234", "1’234"], [1234.5, 1234, 1234]),
        (["12%", "12,5 %"], [0.12, 0.125]),
        (["−2", "１２", "٣"], [-2, 12, 3]),
    ],
)
def test_spellings(texts, expected):
    values, faults = parse_numbers(texts)
    assert (values.tolist(), faults) == (expected, {})


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "1_000", "0x10", "1.2.3", "-", "%", "1 2", "two", "2²", "①"])
def test_not_a_number(text):
    values, faults = parse_numbers([text, ""])
    assert all(map(math.isnan, values))
    assert list(faults) == [0]


def test_ambiguous_and_mixed_marks_are_not_guessed():
    assert "could be 1234 or 1.234" in parse_numbers(["1,234", "5"])[1][0]
    assert parse_numbers(["1,234"], ",")[0].tolist() == [1.234]
    assert "could be 1.234 or 1234" in parse_numbers(["1.234", "950"])[1][0]
    assert parse_numbers(["1.234", "2"])[0].tolist() == [1.234, 2]
    assert "decimal mark" in parse_numbers(["1.5", "2.5", "3,5"])[1][2]


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([".,", ",.", ", ", ".'"]), st.integers(0, 4))
def test_a_formatted_column_is_read_rightly_or_refused(units, marks, decimals):
    numbers = [unit / 10**decimals for unit in units]
    texts = [f"{number:,.{decimals}f}".translate(str.maketrans(".,", marks)) for number in numbers]
    assert parse_numbers(texts, marks[0])[0].tolist() == numbers
    values, faults = parse_numbers(texts)
    if not (marks == ",." and decimals == 0):  # 1.234 with no comma in the column has a decimal point
        assert all(at in faults or values[at] == number for at, number in enumerate(numbers))


@given(st.lists(st.text("0123456789.,-+e% ²x", max_size=8) | st.text(max_size=4)))
def test_any_text_is_a_finite_number_a_blank_or_a_fault(texts):
    values, faults = parse_numbers(texts)
    for at, text in enumerate(texts):
        assert math.isfinite(values[at]) + (at in faults) + (not text.strip()) == 1


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_written_numbers_read_back(number):
    assert parse_numbers([number_text(number)])[0][0] == number


def test_a_long_column_reads_as_its_cells_do():
    texts = [*(repr(1 / n) for n in range(1, 1200)), "1e-3", "", "two", "12%"]
    values, faults = parse_numbers(texts)
    assert values[:1200].tolist() == [*(1 / n for n in range(1, 1200)), 0.001]
    assert (values[-1], list(faults)) == (0.12, [1201])
