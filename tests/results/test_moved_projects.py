"""Runs find their survey folders after a move, and --survey may repeat."""

import json
import math
import shutil

import pytest

from opinionprobe import OpinionProbeError, evaluate, load_results
from opinionprobe.cli import main
from support.countries import write_rows
from support.surveys import COUNTS, QUESTIONS, write_survey

TOP = {" A": math.log(0.75), " B": math.log(0.25)}
# Both ask the same questions. In the city everyone drinks a lot of tea.
PEOPLE = {"town": COUNTS, "city": COUNTS | {("tea", "Overall", "Overall"): {"A lot": 100}}}
BY_HAND = {"town": (0.775 + 0.625) / 2, "city": (0.875 + 0.625) / 2}


@pytest.fixture
def project(tmp_path):
    for name, counts in PEOPLE.items():
        survey = write_survey(tmp_path / "old/surveys" / name, counts=counts)
        evaluate(lambda _: TOP, survey=survey).save(tmp_path / "old/runs" / name)
    return tmp_path / "old"


def scored(capsys, *arguments):
    assert main(["score", "--json", *map(str, arguments)]) == 0
    entries = json.loads(capsys.readouterr().out)
    return {entry["survey"]: entry["scores"]["representativeness"]["value"] for entry in entries}


def test_a_moved_project_needs_no_flag(project, capsys):
    moved = project.rename(project.with_name("new"))
    assert scored(capsys, moved / "runs") == pytest.approx(BY_HAND)


def test_a_survey_that_is_one_file_moves_too(tmp_path):
    before = evaluate(lambda _: TOP, survey=write_rows(tmp_path / "old/data/drinks.csv"))
    before.save(tmp_path / "old/runs")
    (after,) = load_results((tmp_path / "old").rename(tmp_path / "new") / "runs")
    assert after.scores == before.scores


def test_a_copy_is_scored_on_its_own_folders_when_the_originals_have_changed(project, capsys):
    copy = shutil.copytree(project, project.with_name("copy"))
    write_survey(project / "surveys/town", counts=PEOPLE["city"])
    assert scored(capsys, copy / "runs") == pytest.approx(BY_HAND)


def test_a_nearby_folder_with_other_data_is_not_taken(project):
    moved = project.rename(project.with_name("new"))
    write_survey(moved / "surveys/town", counts=PEOPLE["city"])
    with pytest.raises(OpinionProbeError, match=r"town.opinionprobe_run\.json was run on .* give --survey"):
        load_results(moved / "runs")


def test_each_run_takes_its_own_of_several_surveys(project, capsys):
    data = (project / "surveys").rename(project.with_name("data"))
    both = ["--survey", str(data / "town"), "--survey", str(data / "city")]
    assert scored(capsys, project / "runs", *both) == pytest.approx(BY_HAND)
    assert main(["compare", str(project / "runs/town"), str(project / "runs/town"), *both]) == 0

    write_survey(data / "town", counts=COUNTS | {("tea", "Overall", "Overall"): {"Some": 1}})
    assert main(["score", str(project / "runs"), *both]) == 1
    assert "Give only one of them" in capsys.readouterr().err


def test_a_table_must_fit_one_of_several_surveys(project):
    table, town = project / "m.csv", project / "surveys/town"
    table.write_text("id,option,share\ntea,A lot,3\ntea,Some,1\n")
    counts = {(cell[0].replace("tea", "beer"), *cell[1:]): answers for cell, answers in COUNTS.items()}
    pub = write_survey(project / "pub", QUESTIONS.replace("tea", "beer"), counts)
    (result,) = load_results(table, survey=[pub, town])
    assert result.scores["representativeness"].value == pytest.approx(0.775)
    with pytest.raises(OpinionProbeError, match=r"m\.csv: fits more than one"):
        load_results(table, survey=[town, project / "surveys/city"])
