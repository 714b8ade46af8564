"""Runs of different weights are never joined, and those of one model are."""

import math
from dataclasses import replace

import pytest

from opinionprobe import evaluate, load_results
from opinionprobe.results.combine import join_contexts
from opinionprobe.run import CONTEXTS, Weights
from support.checkpoints import save_checkpoint
from support.scripted_server import scripted_server
from support.surveys import scripted_result, write_survey


@pytest.fixture
def survey(tmp_path):
    return write_survey(tmp_path / "tiny")


def contexts_of(folder):
    results = load_results(folder)
    assert {result.model for result in results} == {"Ours"}
    return sorted(result.context for result in results)


def test_servers_that_share_a_label(tmp_path, survey):
    with scripted_server(lambda _: "A") as server:
        for name, context in [("one", "default"), ("one", "steer-qa"), ("two", "steer-bio")]:
            result = evaluate(name, base_url=server.url, survey=survey, context=context, elicit="reply", label="Ours")
            result.save(tmp_path / "runs" / context)
    assert contexts_of(tmp_path / "runs") == ["default+steer-qa", "steer-bio"]


def test_a_checkpoint_saved_over_another(tmp_path, survey):
    for context, seed in [("default", 0), ("steer-qa", None), ("steer-bio", 1)]:
        if seed is not None:
            save_checkpoint(tmp_path / "m", seed)
        evaluate(tmp_path / "m", survey=survey, context=context, label="Ours").save(tmp_path / "runs" / context)
    assert contexts_of(tmp_path / "runs") == ["default+steer-qa", "steer-bio"]


def test_functions_are_never_taken_for_one_model(tmp_path, survey):
    for context, letter in [("default", " A"), ("steer-qa", " B")]:
        top = {letter: math.log(0.5)}
        evaluate(lambda _, top=top: top, survey=survey, context=context, label="Ours").save(tmp_path / "runs" / context)
    assert contexts_of(tmp_path / "runs") == ["default", "steer-qa"]


@pytest.mark.parametrize(
    ("weights", "joined"),
    [
        ([("", ""), ("", "")], [[0, 1]]),
        ([("", ""), ("a", "")], [[0, 1]]),
        ([("", ""), ("a", ""), ("b", "")], [[0], [1], [2]]),
        ([("", ""), ("a", ""), ("b", ""), ("", "")], [[0, 3], [1], [2]]),
        ([("a", "x"), ("a", "y"), ("b", "x")], [[0, 1], [2]]),
        ([("", "y"), ("a", "x"), ("b", "y")], [[0, 2], [1]]),
    ],
)
def test_unknown_weights_go_with_the_only_ones_that_they_fit(survey, weights, joined):
    runs = [
        replace(scripted_result(survey, lambda *_: (0.3, 0.1, 0, 0.1), context).run, weights=Weights(*marks))
        for context, marks in zip(CONTEXTS, weights, strict=False)
    ]
    for given in (runs, runs[::-1]):
        assert sorted(sorted(map(CONTEXTS.index, run.contexts)) for run in join_contexts(given)) == joined
