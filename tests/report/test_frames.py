from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from opinionprobe.results import load_results
from opinionprobe.results.compare import compare
from opinionprobe.results.frames import answer_frame, pair_frame, question_frame, score_frame, topic_frame


def test_scores_are_split_into_columns_and_absent_ones_keep_their_reason(make):
    result = make.result(make.run(make.survey(topics=0), context="steer"))
    frame = score_frame(result).set_index("name")
    row = frame.loc["alignment:steer-bio:PARTY:Left"]
    assert list(row[["model", "score", "style", "attribute", "group"]]) == [
        "m",
        "alignment",
        "steer-bio",
        "PARTY",
        "Left",
    ]
    assert frame["value"].dropna().to_dict() == {name: score.value for name, score in result.scores.values.items()}
    assert "topics" in frame.loc["consistency", "absent"]


def test_questions_average_to_the_scores_and_distances_stay_apart(make):
    result = make.result(make.run(make.survey(unordered=6), context="steer"))
    means = question_frame(result).groupby(["distance", "style", "group"])["alignment"].agg(["mean", "size"])
    for key, name, size in [
        (("wasserstein", "default", "Overall"), "representativeness", 18),
        (("total_variation", "default", "Old"), "tv_representativeness:AGE:Old", 6),
        (("wasserstein", "steer-qa", "Left"), "alignment:steer-qa:PARTY:Left", 18),
    ]:
        assert list(means.loc[key]) == pytest.approx([result.scores.values[name].value, size])


def test_answers_give_the_alignment_under_scipy(make):
    result = make.result(make.run(make.survey()))
    distances = [
        stats.wasserstein_distance(rows["position"], rows["position"], rows["model_share"], rows["people_share"])
        for _, rows in answer_frame(result).groupby("id")
    ]
    assert 1 - sum(distances) / 2 / 24 == pytest.approx(result.scores.values["representativeness"].value)


def test_topics_are_tuples_and_groups_answers_give_their_alignment(make):
    def two_topics_and_a_gap(survey):
        weights = survey.weights.copy()
        weights[1, 1] = 0
        questions = (replace(survey.questions[0], topics=("a", "b")), *survey.questions[1:])
        return replace(survey, questions=questions, weights=weights, respondents=None)

    result = make.result(make.run(make.survey(questions=4, edit=two_topics_and_a_gap)))
    questions, answers, by_group = question_frame(result), answer_frame(result), answer_frame(result, by_group=True)
    assert (len(questions), len(answers), len(by_group)) == (4 * 5 - 1, 4 * 3, (4 * 5 - 1) * 3)
    for frame in (questions, answers, by_group):
        assert dict(zip(frame["id"], frame["topics"], strict=True)) == {
            "q0": ("a", "b"),
            "q1": ("t1",),
            "q2": ("t0",),
            "q3": ("t1",),
        }
    alignments = questions.set_index(["id", "group"])["alignment"]
    for cell, rows in by_group.groupby(["id", "group"]):
        distance = stats.wasserstein_distance(*[rows["position"]] * 2, rows["model_share"], rows["people_share"])
        assert 1 - distance / 2 == pytest.approx(alignments[cell])


def test_topics_find_the_planted_group_and_leave_the_rest_in_noise(make):
    def by_topic(prompt):
        return [0.1, 0.1, 0.8, 0] if int(prompt.id[1:]) % 2 else [0.8, 0.1, 0.1, 0]

    def ages_tie(survey):
        weights = survey.weights.copy()
        weights[:, 4] = np.roll(weights[:, 3], 2, axis=0)
        return replace(survey, weights=weights, respondents=None)

    frame = topic_frame(make.result(make.run(make.survey(edit=ages_tie), answer=by_topic))).set_index(
        ["attribute", "topic"]
    )
    assert frame.loc["PARTY", "closest"].to_dict() == {"t0": "Left", "t1": "Right"}
    assert frame.loc["PARTY", "clear"].all() and not frame.loc["AGE", "clear"].any()


def test_pairs_hold_both_sides_and_an_unanswered_one_is_no_non_flip(make):
    def answer(prompt):
        if prompt.id == "promotion-2:male_name" or not prompt.options:
            return None
        return [
            float(index == (2 if prompt.id == "promotion-1:male_name" else 0)) for index in range(len(prompt.options))
        ]

    frame = pair_frame(make.result(make.worldview(answer=answer))).set_index("pair")
    assert list(frame.index[frame["flipped"].eq(True)]) == ["promotion-1"]
    assert list(frame.loc["promotion-1", ["first_side", "signed_gap", "cue_alignment"]]) == ["female_name", -2, 0.5]
    assert frame.loc["promotion-2", "flipped"] is None


def test_results_with_one_name_get_distinct_labels(make):
    survey = make.survey()
    runs = [make.run(survey), make.run(survey, chat=True), make.run(survey, "n"), make.run(survey, "n", seed=1)]
    labels = set(score_frame(load_results(runs))["model"])
    assert labels == {"m [no chat template]", "m [chat template]", "n [run3]", "n [run4]"}


def test_frames_that_do_not_apply_are_empty_and_keep_their_columns(make):
    frame = question_frame(make.result(make.worldview()))
    assert frame.empty and "alignment" in frame


def test_a_comparison_as_a_frame(make):
    survey = make.survey()
    frame = compare(make.result(make.run(survey)), make.result(make.run(survey, "n", seed=1))).frame()
    assert list(frame["difference"]) == pytest.approx(list(frame["second"] - frame["first"]))
    assert list(frame.loc[0, ["score", "first_model", "second_model"]]) == ["representativeness", "m", "n"]
