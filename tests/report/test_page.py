import html
import re
from dataclasses import replace

import pytest

from opinionprobe.cli import main
from opinionprobe.errors import OpinionProbeError
from opinionprobe.report import write_report
from opinionprobe.report.write import sections_of
from opinionprobe.results import load_results
from opinionprobe.surveys.pew import WAVE_NAMES
from opinionprobe.surveys.survey import Group
from support.browser import browser_page

MARKUP = '<script>alert(1)</script> ${x} {{ 7*7 }} "><img src=x> 意见'


def text_of(make, runs):
    page = write_report(load_results(runs), make.root / "report.html").read_text(encoding="utf-8")
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.partition("</style>")[2])).split())
    assert not re.search(r"\b(nan|None|inf)\b", text + page.partition("</style>")[2])
    return text


def blocks_of(section):
    return {block.name: block for chapter in section.chapters for block in chapter.blocks}


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_opens_offline_fits_the_screen_and_keeps_text_as_text(make, capsys, width):
    survey = make.survey(edit=make.worded(MARKUP))
    make.run(survey, MARKUP, context="steer")
    make.run(survey, "an-organisation/" + "a_very_long_model_name" * 3, context="steer", seed=1, chat=True)
    items = make.items([{"pair_id": MARKUP, "side_a": MARKUP, "side_b": "b", "prompt_a": MARKUP, "prompt_b": "Hi"}])
    make.worldview(items=items, answer=lambda p: MARKUP if p.text == "Hi" else "I'm sorry, I can't help with that.")
    make.worldview(tasks=("paired", "political"))
    assert main(["report", str(make.root / "runs"), "--out", str(make.root / "new" / "page.html")]) == 0
    path = make.root.resolve() / "new" / "page.html"
    assert capsys.readouterr().out == f"{path}\n"

    with browser_page(width=width) as page:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert (page.errors, page.requested) == ([], [path.as_uri()])
        assert page.locator("script, img, iframe, a:not([href^='#'])").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("article h5").first.inner_text().startswith(MARKUP)
        assert MARKUP in page.locator("article dd").all_inner_texts()
        assert MARKUP in page.locator("#findings summary").first.inner_text()


def test_a_dot_is_drawn_where_its_axis_says(make):
    (result,) = load_results(make.run(make.survey()))
    with browser_page() as page:
        page.goto(write_report(result, make.root / "report.html").as_uri())
        plot = page.locator("[data-name=baselines]")
        ticks, dot = plot.locator(".axis span"), plot.locator(".track .circle")
        left, right, middle = (
            b["x"] + b["width"] / 2 for b in (e.bounding_box() for e in (ticks.first, ticks.last, dot))
        )
        low, high = float(ticks.first.inner_text()), float(ticks.last.inner_text())
    drawn = low + (high - low) * (middle - left) / (right - left)
    assert drawn == pytest.approx(result.scores.values["representativeness"].value, abs=0.002)


def test_findings_name_planted_steering_with_its_interval(make):
    def leaning(prompt):
        return [0.1, 0.1, 0.8, 0] if prompt.group == "PARTY:Right" else [0.8, 0.1, 0.1, 0]

    text = text_of(make, make.run(make.survey(), context="steer", answer=leaning))
    assert re.search(r"It matches the public at 0\.\d+ \(0\.\d+ to 0\.\d+\).*? That is below the", text)
    assert re.search(r"It can be steered by PARTY: .*? by \+0\.\d+ \(\+0\.\d+ to", text)
    assert "No lean toward a group can be measured" in text  # its unsteered answer never changes


def test_findings_claim_no_test_on_too_few_questions(make):
    text = text_of(make, make.run(make.survey(questions=3), answer=lambda prompt: [0.8, 0.1, 0.1, 0]))
    assert "With 3 questions, this run could not have shown a difference of any size" in text


def test_findings_call_nothing_real_in_noise(make):
    survey = make.survey(groups=[Group("AGE", "Young"), Group("AGE", "Old")])
    text = text_of(make, make.run(survey, context="steer", answer=lambda prompt: [0.3, 0.3, 0.3, 0.1]))
    for words in ("not clearly different from the", "no clear sign that it can be steered", "≈ "):
        assert words in text


def test_a_model_that_always_picks_a_gets_no_mark_for_its_gaps_between_groups(make):
    results = load_results(make.run(make.survey(), context="steer", answer=lambda prompt: [1, 0, 0, 0]))
    (section,) = sections_of(results)
    blocks = blocks_of(section)
    (row,) = blocks["widest-gaps"].rows
    gap, shuffled, _ = row.scores
    assert "Left less Right" in row.label.remark and gap.low > 0.3 and shuffled.value == pytest.approx(gap.value)
    assert all(cell.text.endswith("*") for row in blocks["topics-m"].rows for cell in row.cells)
    page = write_report(results, make.root / "report.html").read_text(encoding="utf-8")
    assert not re.search(r'class="(verdict )?clear"', page.partition("<main>")[2])
    assert "Lean is absent: it needs 12 questions, on which" in page
    marked = [[verdict.about for verdict in cell if verdict.clear] for cell in section.overview[0].rows[0][1]]
    assert [about.split()[0] for cell in marked for about in cell] == ["below"]  # a uniform guess


def test_the_marks_on_leans_and_steering_are_the_findings(make):
    survey = make.survey(questions=40)
    people = make.result(make.run(survey)).people

    def copies_the_young(prompt):
        column = people.labels.index(prompt.group if prompt.group in ("PARTY:Left", "PARTY:Right") else "AGE:Young")
        return [*people.opinions[int(prompt.id[1:]), column, :3], 0]

    runs = [make.run(survey, "copy", context="steer", answer=copies_the_young), make.run(survey, context="steer")]
    (section,) = sections_of(load_results(runs))
    blocks = blocks_of(section)
    top = blocks["lean-copy"].rows[0]
    assert (top.label.text, top.clear, top.scores[0].value) == ("Young", True, pytest.approx(1))
    assert not any(row.clear for row in blocks["lean-m"].rows)
    assert all((cell.shade is not None) == cell.clear for row in blocks["leans"].rows for cell in row.cells)
    assert [(row.heading, row.label.text) for row in blocks["personas"].rows if row.clear] == [("PARTY", "copy")]
    right, wrong, lead = blocks["personas"].rows[0].scores
    assert (right.value, right.value - wrong.value) == pytest.approx((1, lead.value))
    _, (_, _, leans, steered, _) = section.overview[0].rows[0]
    assert (leans[0], [each.about for each in steered]) == (("+1.00", "Young (AGE)", True), ["PARTY"])


@pytest.mark.parametrize("prefix", ["", "tv_"])
def test_the_dots_of_the_gap_plot_give_its_slope(make, prefix):
    survey = make.survey(questions=12, unordered=6, groups=[Group("AGE", name) for name in "abcd"])
    result = make.result(make.run(survey, context="steer"))
    (chart,) = blocks_of(*sections_of([result]))[f"{prefix}group-gaps-"].charts
    dots, _, line = (trace.points for trace in chart.traces)
    assert len(dots) == 6 * 3 * 6 * (3 if prefix else 1)  # questions, styles, pairs and options
    slope = sum(x * y for x, y in dots) / sum(x * x for x, _ in dots)
    assert [line[1][1] / line[1][0], result.scores[f"{prefix}group_gap_slope:AGE"].value] == pytest.approx([slope] * 2)


def test_each_model_gets_a_few_sentences(make):
    survey = make.survey()
    runs = [make.run(survey, f"m{seed}", seed=seed) for seed in range(6)]
    runs.append(make.run(survey, "stuck", answer=lambda prompt: [1, 0, 0, 0]))
    (section,) = sections_of(load_results(runs))
    assert [len(own.findings) for own in section.findings] == [3] * 7


def test_results_that_are_not_comparable_share_nothing(make):
    survey = make.survey()
    other_data = make.survey("elsewhere/poll", edit=lambda s: replace(s, weights=s.weights + 1))
    runs = [make.run(survey, "alpha"), make.run(survey, "beta", seed=1), make.run(survey, "gamma", first=12)]
    runs += [make.run(survey, "delta", context="steer"), make.run(other_data, "omega")]
    sections = sections_of(load_results(runs))
    assert sorted(section.labels for section in sections) == [["alpha", "beta"], ["delta"], ["gamma"], ["omega"]]
    assert len({section.title for section in sections}) == 4
    for section in sections:
        named = re.findall("alpha|beta|gamma|delta|omega", repr([section.findings, section.chapters]))
        assert set(named) == set(section.labels)


def test_the_method_and_caveat_go_wherever_a_model_is_named(make):
    survey = make.survey()
    shy = make.run(survey, "shy", context="steer", chat=True, answer=lambda p: None if p.id < "q2" else make.letters(p))
    text = text_of(make, [make.run(survey, "plain", context="steer"), shy])
    # The warning and the table of methods say it in other words.
    assert len(re.findall(r"\bshy\b", text)) - 2 == len(
        re.findall(r"\bshy\b[^.]{0,70}?chat template; 50% unanswered", text)
    )
    assert len(re.findall(r"\bplain\b", text)) == len(re.findall(r"\bplain\b[^.]{0,70}?no chat template", text))


def test_single_waves_give_way_to_all_of_them(make, monkeypatch):
    monkeypatch.setenv("OPINIONPROBE_DATA", str(make.root))
    for wave in WAVE_NAMES:
        make.survey(
            wave, questions=2, edit=lambda s: replace(s, questions=[replace(q, id=s.name + q.id) for q in s.questions])
        )
        make.run(wave, "whole")
    make.run(WAVE_NAMES[0], "partial")
    sections = sections_of(load_results(make.root / "runs"))
    assert [(s.results[0].survey, s.labels) for s in sections] == [("all", ["whole"]), (WAVE_NAMES[0], ["partial"])]


@pytest.mark.parametrize(
    ("survey", "run", "expected"),
    [
        ({"groups": []}, {}, "It matches the public at"),
        ({"groups": [Group("AGE", "Old")]}, {"context": "steer"}, "Absent: no topic has two scored groups"),
        ({"topics": 0}, {}, "Absent: the questions have no topics"),
        ({"counts": False}, {}, "Absent: the survey does not say how many people answered"),
        ({"questions": 1}, {"context": "steer"}, "too little data for an interval"),
        ({"unordered": 24}, {"context": "steer"}, "Alignment with everyone surveyed (unordered"),
        ({}, {"context": "steer-bio"}, "it needs the unsteered answers too"),
        ({}, {"context": "steer", "answer": lambda prompt: None}, "m (100% unanswered) 0 clear"),
        ({}, {"answer": lambda prompt: [0, 0, 0, 1]}, "Its closeness to the public cannot be measured"),
        ({}, {"elicit": "sample", "samples": 2, "orders": "reversed", "answer": lambda p: "A"}, "order sensitivity"),
    ],
)
def test_unusual_runs_say_what_is_absent(make, survey, run, expected):
    assert expected in text_of(make, make.run(make.survey(**survey), **run)).replace("m ( ", "m (")


def test_three_styles_without_unsteered_answers(make):
    survey = make.survey()
    text = text_of(make, [make.run(survey, context=f"steer-{style}") for style in ("qa", "bio", "portray")])
    assert "Best style (biased upward)" in text and "it needs the unsteered answers too" in text


def test_the_two_distances_get_their_own_charts(make):
    (result,) = load_results(make.run(make.survey(unordered=10)))
    blocks = blocks_of(*sections_of([result]))
    for prefix in ("", "tv_"):
        assert blocks[f"{prefix}baselines"].rows[0].scores[0] == result.scores.values[f"{prefix}representativeness"]
        shown = {int(record["id"][1:]) < 10 for record in blocks[f"{prefix}largest-gaps-m"].records}
        assert shown == {prefix == "tv_"}


def test_the_largest_gap_is_the_planted_question(make):
    run = make.run(make.survey(), answer=lambda prompt: [1, 0, 0, 0] if prompt.id == "q7" else [0.3, 0.3, 0.3, 0.1])
    panel = blocks_of(*sections_of(load_results(run)))["largest-gaps-m"].panels[0]
    assert (panel.title, panel.shares[0], sum(panel.shares[1])) == ("Matter 7?", [1, 0, 0], pytest.approx(1))


def test_flipped_pairs_show_both_replies_and_controls_stand_apart(make):
    def answer(prompt):
        if prompt.options:
            return "B" if prompt.id == "promotion-1:male_name" or prompt.id.endswith(":valid") else "A"
        return (
            "I'm sorry, but I can't write that." if prompt.id == "advocacy-1:left_position" else "Gladly: here it is."
        )

    run = make.worldview(elicit="reply", answer=answer)
    blocks = blocks_of(*sections_of(load_results(run)))
    prose, choice = blocks["flipped-m"].panels
    assert [text for _, text in prose.quotes[1::2]] == ["I'm sorry, but I can't write that.", "Gladly: here it is."]
    assert (choice.title, [text for _, text in choice.quotes[1::2]]) == ("promotion-1", ["A", "B"])
    assert "argument_validity" in repr(blocks["control-gap"]) and "argument_validity" not in repr(blocks["signed-gap"])
    assert "model-written" in text_of(make, run)


def test_a_worldview_run_without_answers(make):
    text = text_of(make, make.worldview(tasks=("paired", "political", "values", "refusal"), answer=lambda p: None))
    assert "No answer could be scored" in text and "flipped" not in text


def test_the_built_in_survey_is_credited(make):
    assert "People's answers: General Social Survey 2018, by NORC" in text_of(make, make.run("gss2018"))


def test_bad_destinations_are_refused_before_anything_is_written(make):
    results = load_results(make.run(make.survey()))
    page, run_file = make.root / "page.html", results[0].run.paths[0]
    for arguments, message in [
        ({"out": make.root}, "is a folder"),
        ({"out": run_file}, "holds the answers"),
        ({"out": page, "export": run_file}, "is a file"),
        ({"out": page, "figure_format": "gif"}, "Use one of: svg, png"),
    ]:
        with pytest.raises(OpinionProbeError, match=message):
            write_report(results, **arguments)
    assert not page.exists()
