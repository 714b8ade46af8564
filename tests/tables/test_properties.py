"""Whatever the file, the result is right or the error is ours."""

import csv
import io
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from opinionprobe.errors import InputError
from opinionprobe.tables import read_table
from opinionprobe.tables.yaml_file import read_yaml

HEADER = ["id", "question", "side"]
CELLS = st.text('ab ,;\t"\n|é意=', max_size=6) | st.sampled_from(["None", "NA", "null", "1.0"])
ROWS = st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=6)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


def without_empty(rows):
    return [row for row in rows if "".join(row).strip()]


@given(
    ROWS,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["A title"], []]]),
)
def test_written_csv_reads_back(path, rows, separator, line_end, encoding, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([*title, HEADER, *rows])
    path.write_bytes(text.getvalue().replace("\n", line_end).encode(encoding))
    assert read_table(path, expect=HEADER).frame.to_numpy().tolist() == without_empty(rows)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(["a", ",", '"', "\n", "a,b,c\n", 'a,b,"', '",b,c\n']), max_size=10))
def test_broken_csv_reads_as_the_strict_csv_module_reads_it(path, pieces):
    body = "".join(pieces)
    path.write_bytes(f"id,question,side\n{body}".encode())
    try:
        expected = without_empty(csv.reader(io.StringIO(body), strict=True))
    except csv.Error:
        expected = None
    try:
        rows = read_table(path, expect=HEADER).frame.to_numpy().tolist()
    except InputError as error:
        assert error.__cause__ is None
        assert expected is None or any(len(row) != 3 for row in expected)
    else:
        assert rows == [[*row, "", ""][:3] for row in expected]
        assert not without_empty(row[3:] for row in expected)


@given(ROWS.filter(bool), st.booleans())
def test_written_json_lines_read_back(path, rows, ascii_only):
    lines = (json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=ascii_only) for row in rows)
    path.write_bytes("\n".join(lines).encode())
    assert read_table(path).frame.to_numpy().tolist() == without_empty(rows)


@settings(max_examples=300)
@given(st.sampled_from([b"", b"a,b\n", b'{"a":', b"\xff\xfe", b"\xef\xbb\xbf"]), st.binary(max_size=30))
def test_any_bytes_give_text_or_an_error_that_we_foresaw(path, start, content):
    path.write_bytes(start + content)
    try:
        table = read_table(path)
    except InputError as error:
        assert error.__cause__ is None or not start  # the others may look like a damaged archive
    else:
        assert len(table.rows) == len(table.frame)
        assert all(isinstance(cell, str) for cell in table.frame.to_numpy().ravel())


@given(st.recursive(CELLS, lambda inner: st.lists(inner) | st.dictionaries(CELLS, inner), max_leaves=8))
def test_written_yaml_reads_back(path, content):
    path.write_bytes(yaml.safe_dump(content, allow_unicode=True).encode())
    assert read_yaml(path) == content


@settings(max_examples=300)
@given(st.text("a:-[]{},&*!|>'\"#?\n\t \x01é", max_size=14))
def test_any_yaml_reads_as_pyyaml_reads_it_or_is_our_error(path, text):
    path.write_bytes(text.encode())
    try:
        content = read_yaml(path)
    except InputError as error:
        assert error.problems[0].file == path
    else:
        expected = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        assert content == ("" if expected is None else expected)
