"""The section for results on one survey."""

from collections.abc import Sequence

from opinionprobe.report import palette, survey_groups, survey_questions
from opinionprobe.report.blocks import Block, Chapter, DotPlot, DotRow, Section, Series
from opinionprobe.report.score_table import method_table, score_table, warnings_of
from opinionprobe.report.survey_findings import survey_findings
from opinionprobe.report.survey_steering import steering
from opinionprobe.report.survey_view import views_of
from opinionprobe.report.wording import counted, label_of, score_of
from opinionprobe.results import SurveyResult
from opinionprobe.results.lineup import Entry
from opinionprobe.surveys.pew import ALL_WAVES, PEW_NAMES
from opinionprobe.surveys.pew.assemble import ABOUT

_SPREAD = ("mode_collapse", "entropy_ratio", "plurality_agreement")
_COUNTS = ("questions_scored", "tv_questions_scored", "questions_unanswered", "questions_refused")
_CHECKS = ("option_mass", "unreadable_rate", "order_sensitivity", "first_token_mismatch", "sampling_shortfall")


def survey_section(entries: Sequence[Entry[SurveyResult]]) -> Section:
    first, chapters, findings = entries[0].result, [], []
    for view in views_of(entries):
        findings += survey_findings(view)
        if view.has_unsteered:
            chapters += survey_groups.baselines(view) + survey_groups.groups(view)
        chapters += survey_groups.noise(view) + steering(view)
        if view.has_unsteered:
            chapters += survey_questions.topics(view) + survey_questions.largest_gaps(view)
    basis = score_table(entries, (*_COUNTS, *_CHECKS), name="basis", title="Questions and checks")
    chapters += [_refusal(entries), Chapter("What the scores rest on", "", [*basis, method_table(entries)])]

    about = first.data.about or (ABOUT if first.survey in PEW_NAMES else {})
    name = "All 15 OpinionQA waves" if first.survey == ALL_WAVES else first.survey.replace("_", " ")
    name = about.get("title", name)
    asked = {"default": "unsteered", "steer": "steered and unsteered"}.get(first.context, first.context)
    return Section(
        title=f"{name}: {counted(len(first.questions), 'question')}, {asked}",
        credit=f"People's answers: {about['source']}" if "source" in about else "",
        findings=findings or ["No answer could be scored."],
        warnings=warnings_of(entries),
        chapters=chapters,
        about=[(key.replace("_", " ").capitalize(), text) for key, text in about.items()],
        entries=entries,
    )


def _refusal(entries: Sequence[Entry[SurveyResult]]) -> Chapter:
    steered_only = entries[0].result.answers.unsteered is None
    names = ("refusal_rate", "human_refusal_rate")
    plot = DotPlot(
        name="refusal",
        title="Refusals, on steered prompts" if steered_only else "Refusals",
        axis="Share of answers that refuse",
        series=[Series("Model", palette.BLUE), Series("People", palette.GREEN, "square")],
        rows=[DotRow(label_of(entry), [score_of(entry.result, name) for name in names]) for entry in entries],
    )
    blocks: list[Block] = [plot, *score_table(entries, _SPREAD, name="collapse", title="Collapse onto one answer")]
    note = "Alignment leaves refusals out, and does not show whether a model gives one answer where people are divided."
    return Chapter("Refusal and collapse", note, blocks)
