"""Files as survey platforms and archives export them come out right with no edit to the draft."""

import json

import pytest

from support.exports import check_export, init_and_build

SHARED_FILES = (
    *("qualtrics.csv", "surveymonkey.csv", "no_answers.dta", "opaque_names.sav", "panel_wave.sav"),
    *("google_forms.csv", "limesurvey.xlsx", "tick_all.csv", "wrong_encoding.sav"),
)


@pytest.mark.parametrize("name", SHARED_FILES)
def test_shared_export(shared, tmp_path, name):
    expected = json.loads((shared / "expected/exports.json").read_text(encoding="utf-8"))[name]
    draft, survey = init_and_build(shared / "data/exports" / name, tmp_path, encoding=expected.get("encoding"))
    check_export(draft, survey, expected)
