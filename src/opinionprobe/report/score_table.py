"""Tables of models by scores, and of how their answers were obtained."""

from collections.abc import Sequence

from opinionprobe.metrics.bootstrap import Estimate
from opinionprobe.report.blocks import Cell, Label, Score, Table, TableRow, absences, score_record
from opinionprobe.report.wording import interval_text, label_of, score_of, value_text
from opinionprobe.results import Result
from opinionprobe.results.lineup import Entry, method_words
from opinionprobe.results.names import describe

_COUNTS = ("questions_", "items_", "pairs_", "control_pairs_", "first_token_checked", "first_token_unreadable")


def score_table(entries: Sequence[Entry[Result]], names: Sequence[str], *, name: str, title: str) -> list[Table]:
    """A table of those scores that apply to any of the results, if there are any."""
    known = {each for entry in entries for each in (*entry.result.scores.values, *entry.result.scores.absent)}
    shown = [each for each in names if each in known]
    if not shown:
        return []
    scores = [(entry, each, score_of(entry.result, each)) for entry in entries for each in shown]
    meanings = [f"{each}: {describe(each, entries[0].result.benchmark)}" for each in shown]
    rows = [TableRow(label_of(e), [_cell(each, score_of(e.result, each)) for each in shown]) for e in entries]
    table = Table(
        name=name,
        title=title,
        corner="Model",
        columns=[Label(each.replace("_", " ")) for each in shown],
        rows=rows,
        footnotes=[*meanings, *absences([(each, score) for _, each, score in scores])],
        records=[{"model": e.label, "score": each, **score_record(s), "remark": e.remark} for e, each, s in scores],
    )
    return [table]


def _cell(name: str, score: Score) -> Cell:
    if isinstance(score, Estimate) and name.removeprefix("tv_").startswith(_COUNTS):
        return Cell(f"{score.value:,.0f}")
    return Cell(value_text(score), interval_text(score))


def method_table(entries: Sequence[Entry[Result]]) -> Table:
    records = [
        {
            "model": entry.label,
            "answers": method_words(entry.result.run.method),
            "origin": entry.result.run.origin,
            "signature": str(entry.result.signature),
        }
        for entry in entries
    ]
    return Table(
        name="methods",
        title="How the answers were obtained",
        corner="Model",
        columns=[Label("Answers"), Label("Origin")],
        rows=[TableRow(Label(row["model"]), [Cell(row["answers"]), Cell(row["origin"])]) for row in records],
        footnotes=[f"Measured: {entries[0].result.signature.measured}"],
        records=records,
    )


def warnings_of(entries: Sequence[Entry[Result]]) -> list[str]:
    return [f"{entry.label}: {warning}" for entry in entries for warning in entry.result.warnings]
