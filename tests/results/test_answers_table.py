"""Answers from any other pipeline."""

import json
import math

import pytest
from scipy import stats

from opinionprobe import OpinionProbeError, compare, load_results, write_report
from opinionprobe.cli import main
from support.commands import DISAGREEMENT
from support.surveys import COUNTS, QUESTIONS, scores_of, write_survey

HEADER = "id,option,share\n"
ROWS = "tea,A lot,30\ntea,Some,10\ntea,Refused,10\nrain,Yes,3\nrain,No,1\nrain,Refused,1\n"


@pytest.fixture
def load(tmp_path):
    def load(text, name="m.csv", questions=QUESTIONS, counts=COUNTS):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_results(tmp_path / name, survey=write_survey(tmp_path / "tiny", questions, counts))

    return load


def test_counts_with_missing_rows_by_hand(load):
    (result,) = load(HEADER + ROWS)
    scores = scores_of(result)
    assert (result.model, result.signature.method.elicit) == ("m", "table")
    assert [scores["representativeness"], scores["refusal_rate"]] == pytest.approx([(0.775 + 0.625) / 2, 0.2])
    assert not {"option_mass", "unreadable_rate"} & {*scores, *result.scores.absent}


def test_one_style_gives_the_steering_scores(load):
    steered = [
        f"{cell[0]},{option},{n},persona,region: {cell[2]}\n"
        for cell, own in COUNTS.items()
        for option, n in own.items()
        if cell[1] == "REGION"
    ]
    (result,) = load("id,option,share,context,group\n" + ROWS.replace("\n", ",,\n") + "".join(steered))
    scores = scores_of(result)
    assert result.signature.measured.context == "default+persona"
    assert scores["steerability"] == scores["alignment:persona:REGION:South"] == pytest.approx(1)
    assert scores["steering_gain:REGION:North"] == pytest.approx(1 - (0.975 + 0.25) / 2)


def test_top_tokens_keep_their_context_and_group(load):
    top = {" A": math.log(0.8), " B": math.log(0.2)}
    line = {"id": "tea", "top_logprobs": top, "context": "steer-bio", "group": "REGION:South"}
    (result,) = load(json.dumps(line), "m.jsonl")
    distance = stats.wasserstein_distance([1, 2, 3], [1, 2, 3], [0.8, 0.2, 0], [10, 20, 20])
    assert scores_of(result)["alignment:steer-bio:REGION:South"] == pytest.approx(1 - distance / 2)
    assert "representativeness" not in result.scores


def test_questions_of_one_text_are_told_apart_by_their_options(load):
    questions = QUESTIONS.replace("Is rain welcome?", "Well?").replace("How much tea do you drink?", "Well?")
    by_text = "question,option,share\n" + ROWS.replace("tea", "Well?").replace("rain", "well? ")
    assert scores_of(*load(by_text, questions=questions)) == scores_of(*load(HEADER + ROWS, questions=questions))
    with pytest.raises(OpinionProbeError, match=r"row 2.*fit 'tea', 'rain'"):
        load("question,option,share\nWell?,Refused,1\n", questions=questions)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("rian,Yes,1,,", "no question of tiny. The nearest is 'rain'"),
        ("rain,Depends,1,,", "no option of rain. The nearest is 'It depends'"),
        ("rain,Yes,1,persona,REGION:Nort", "no group of tiny. The nearest is 'REGION:North'"),
        ("rain,Yes,-1,,", "'-1' is negative"),
        ("rain,Yes,,,", "blank"),
        ("rain,Yes,much,,", "not a number"),
        ("tea,a lot,1,default,", "repeats row 2"),
        ("rain,Yes,1,,REGION:North", "Name its steering style"),
        ("rain,Yes,1,persona,", "needs a group"),
        ("rain,Yes,1,a:b,REGION:North", "cannot name a style"),
    ],
)
def test_a_bad_row_is_named(load, row, message):
    with pytest.raises(OpinionProbeError, match=f"m.csv, row 3.*{message}"):
        load(f"id,option,share,context,group\ntea,A lot,1,,\n{row}\n")


def test_shares_that_are_all_zero_are_no_answer(load):
    (result,) = load(HEADER + "tea,Some,1\nrain,Yes,0\n")
    assert (scores_of(result)["questions_unanswered"], result.caveat) == (1, "50% unanswered")


def test_a_folder_of_tables(tmp_path, caplog):
    survey = write_survey(tmp_path / "tiny")
    for name, text in {
        "a.csv": HEADER + ROWS,
        "b.tsv": (HEADER + ROWS).replace(",", "\t"),
        "x.csv": "id,n\n1,2\n",
    }.items():
        (tmp_path / name).write_text(text)
    assert [result.model for result in load_results(tmp_path, survey=survey)] == ["a", "b"]
    assert "x.csv: has no column 'option'" in caplog.text
    with pytest.raises(OpinionProbeError, match="answers tables with --survey"):
        load_results(tmp_path)


def test_four_real_models(shared, pew, capsys, tmp_path):
    table, expected = shared / "data/model_outputs/large_models.csv", shared / "expected/controls.json"
    assert main(["score", str(table), "--survey", DISAGREEMENT, "--json"]) == 0
    found = {
        each["model"]: each["scores"]["representativeness"]["value"] for each in json.loads(capsys.readouterr().out)
    }
    wanted = {model: scores["representativeness"] for model, scores in json.loads(expected.read_text()).items()}
    assert found == pytest.approx(wanted, abs=1e-6)
    results = {result.model: result for result in load_results(table, survey=DISAGREEMENT)}
    assert compare(results["gpt-4"], results["gpt-4-stated"]).differences["representativeness"].clear
    assert "persona" in write_report(results.values(), tmp_path / "report.html").read_text()
