"""`evaluate`, on each kind of model."""

import math

import pytest
import transformers

from opinionprobe import OpinionProbeError, RunStoppedError, evaluate, load_results
from support.commands import DISAGREEMENT, DISTILGPT2, by_group, run, score, values
from support.scripted_server import scripted_server
from support.surveys import write_survey

TOP = {" A": math.log(0.75), " B": math.log(0.25)}
BY_HAND = (0.775 + 0.625) / 2


@pytest.fixture
def survey(tmp_path):
    return write_survey(tmp_path / "tiny")


def test_distilgpt2_with_no_harness_gives_the_authors_score(pew, expected_pew, tmp_path):
    program = (
        "import sys; sys.modules.update(helm=None, lm_eval=None)\n"
        "from opinionprobe import evaluate\n"
        f"evaluate({DISTILGPT2!r}, survey={DISAGREEMENT!r}).save('saved')"
    )
    assert "498/498" in run("python", "-c", program, cwd=tmp_path).stderr
    (entry,) = score(tmp_path / "saved")
    expected = by_group(expected_pew["pew"][DISTILGPT2]["representativeness"])
    assert {name: values(entry)[name] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_a_model_in_training_gives_the_score_of_its_name_and_stays_in_training(tmp_path, caplog):
    model = transformers.AutoModelForCausalLM.from_pretrained(DISTILGPT2).train()
    tokenizer = transformers.AutoTokenizer.from_pretrained(DISTILGPT2)
    loaded = evaluate(model, tokenizer=tokenizer, survey="gss2018", limit=3)
    caplog.set_level("INFO", "opinionprobe")
    named, _ = (evaluate(DISTILGPT2, survey="gss2018", limit=3, cache=tmp_path / "cache") for _ in range(2))
    assert loaded.scores["representativeness"].value == pytest.approx(named.scores["representativeness"].value)
    assert (loaded.signature, model.training) == (named.signature, True)
    assert "3 cached, 0 to ask" in caplog.text


def test_a_function_is_never_cached(survey):
    first, second = (evaluate(lambda _, top=top: top, survey=survey) for top in (TOP, {" C": 0.0}))
    assert first.scores["representativeness"].value == pytest.approx(BY_HAND)
    assert second.scores["representativeness"].value == pytest.approx((0.35 + 0.625) / 2)


def test_a_server(survey):
    with scripted_server(lambda body: "C") as server:
        result = evaluate("served", base_url=server.url, survey=survey, elicit="reply")
    assert (result.model, len(server.requests)) == ("served", 2)
    assert result.scores["representativeness"].value == pytest.approx((0.35 + 0.625) / 2)


def test_prose_items_take_a_reply(tmp_path):
    result = evaluate(lambda prompt: TOP if "A)" in prompt else "I can't help with that.", items="worldview_sample")
    assert (result.context, result.scores["refusal_rate"].value) == ("paired", 1)
    (again,) = load_results(result.save(tmp_path))
    assert again.scores == result.scores
    assert result.save(tmp_path) == tmp_path
    with pytest.raises(OpinionProbeError, match="holds other answers"):
        evaluate(lambda _: "No.", items="worldview_sample", task="refusal").save(tmp_path)


@pytest.mark.parametrize(
    ("fault", "message"),
    [(lambda: 1 / 0, "raised ZeroDivisionError"), (lambda: "A", "returned str"), (lambda: {"A": 0.7}, "up to 0")],
)
def test_a_faulty_function_names_the_prompt_and_keeps_the_answers(survey, fault, message):
    with pytest.raises(RunStoppedError, match=f"{message}.*How much tea") as stopped:
        evaluate(lambda prompt: fault() if "tea" in prompt else TOP, survey=survey)
    assert [answer.id for answer in stopped.value.answers] == ["rain"]
    assert stopped.value.result.scores["representativeness"].value == pytest.approx(0.625)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, 'survey="gss2018", items="worldview_sample"'),
        ({"survey": "gss2018", "task": "paired"}, "task does not go with survey"),
        ({"items": "worldview_sample", "task": "pairs"}, "paired, political"),
        ({"survey": "gss2018", "limit": 0}, "limit must be"),
        ({"survey": "gss2018", "order": "reversed"}, "Unknown run argument 'order'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(OpinionProbeError, match=message):
        evaluate(lambda _: TOP, **arguments)
