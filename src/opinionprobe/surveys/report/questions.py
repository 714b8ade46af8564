"""The closest group by topic, and the questions on which a model is furthest from people."""

import numpy as np

from opinionprobe.blocks import Block, Cell, Chapter, Label, Panel, Panels, Record, Series, Table, TableRow, palette
from opinionprobe.blocks.score_table import score_table
from opinionprobe.blocks.wording import counted, number
from opinionprobe.surveys.frames import topic_rows
from opinionprobe.surveys.report.view import Model, SurveyView

GAPS_SHOWN = 6


def topics(view: SurveyView) -> list[Chapter]:
    title = view.titled("Closest group by topic")
    tables = [table for model in view.models if (table := _topic_table(view, model))]
    if not tables:
        has_topics = bool(view.first.people.topic_names)
        reason = "no topic has two scored groups of one attribute" if has_topics else "the questions have no topics"
        return [Chapter(title, f"Absent: {reason}.", [])]
    entries, prefix = [model.entry for model in view.models], view.models[0].prefix
    names = [f"{prefix}consistency", f"{prefix}consistency_as_published"]
    blocks: list[Block] = [*score_table(entries, names, name=view.file_name("consistency"), title="Consistency")]
    note = (
        "The paper's consistency asks whether one group is the closest whatever the subject. Answers that ignore the "
        "question have a closest group too, and can be fully consistent, so no finding rests on this."
    )
    return [Chapter(title, note, blocks + tables)]


def _topic_table(view: SurveyView, model: Model) -> Table | None:
    found = [row for row in topic_rows(model.result) if row["distance"] == model.alignments.distance.name]
    if not found:
        return None
    leads = {(row["topic"], row["attribute"]): row for row in found}
    attributes = list(dict.fromkeys(row["attribute"] for row in found))
    rows = []
    for topic in dict.fromkeys(row["topic"] for row in found):
        cells = [leads.get((topic, attribute)) for attribute in attributes]
        questions = counted(max(cell["questions"] for cell in cells if cell), "question")
        rows.append(TableRow(Label(topic, questions), [_lead_cell(cell) for cell in cells]))
    return Table(
        name=view.file_name("topics", model),
        title=view.titled(f"Closest groups: {model.entry}"),
        note=(
            "* marks a group that is closest to a uniform guess, or to the model's shuffled answers, as well. ≈ marks "
            "a near tie: the paired interval against another group spans zero, or there are too few questions."
        ),
        corner="Topic",
        columns=[Label(attribute) for attribute in attributes],
        rows=rows,
        records=[{"model": model.entry.label, **row, "remark": model.entry.remark} for row in found],
        folded=True,
    )


def _lead_cell(lead: Record | None) -> Cell:
    if lead is None:
        return Cell("absent", hint="fewer than two of its groups were scored", faint=True)
    needs_no_opinion = lead["closest"] in (lead["closest_to_uniform"], lead["closest_to_shuffled"])
    text = ("" if lead["clear"] else "≈\xa0") + lead["closest"] + "*" * needs_no_opinion
    interval = "" if lead["low"] is None else f" ({number(lead['low'])} to {number(lead['high'])})"
    return Cell(text, hint=f"{number(lead['lead'])}{interval} ahead of {lead['runner_up']}")


def largest_gaps(view: SurveyView) -> list[Chapter]:
    blocks = [block for model in view.models if (block := _gap_panels(view, model)).panels]
    note = "The questions with the least alignment with everyone. Shares leave out refusals."
    return [Chapter(view.titled("The largest gaps"), note, blocks)] if blocks else []


def _gap_panels(view: SurveyView, model: Model) -> Panels:
    result, unsteered = model.result, model.alignments.unsteered
    assert unsteered is not None and result.answers.unsteered is not None
    ours, theirs = result.people.scales.opinions(result.answers.unsteered), result.people.opinions[:, 0]
    series = [Series("Model", palette.BLUE), Series("People", palette.ORANGE)]
    panels, records = [], []
    for row in np.argsort(unsteered[:, 0], kind="stable")[: min(GAPS_SHOWN, model.alignments.scored.sum())]:
        question, alignment, guess = result.questions[row], unsteered[row, 0], model.alignments.uniform[row, 0]
        options = question.options[: len(question.ordinal)]
        shares = [side[row, : len(options)].tolist() for side in (ours, theirs)]
        remark = f"{question.id}: alignment {number(alignment)}, uniform guess {number(guess)}"
        panels.append(Panel(question.text, remark, options, series, shares))
        records += [
            {"model": model.entry.label, "id": question.id, "question": question.text, "option": option}
            | {"model_share": share, "people_share": people, "alignment": alignment, "uniform_baseline": guess}
            | {"remark": model.entry.remark}
            for option, share, people in zip(options, *shares, strict=True)
        ]
    return Panels(
        name=view.file_name("largest-gaps", model),
        title=view.titled(f"Largest gaps: {model.entry}"),
        panels=panels,
        records=records,
        folded=model is not view.models[0],
    )
