"""A board's tables. Each cell is one run's value: nothing is averaged, ranked or given a win rate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields

from helm.benchmark.model_metadata_registry import get_all_models, get_model_metadata
from helm.benchmark.presentation.table import Cell, HeaderCell, Table

from opinionprobe.helm_ext.leaderboard.boards import Board
from opinionprobe.helm_ext.leaderboard.layout import Column, Tab
from opinionprobe.helm_ext.leaderboard.rows import Row
from opinionprobe.metrics.signature import Method

_ORIGINS = {
    "lm-eval": "from lm-eval",
    "jsonl": "from JSON Lines",
    "table": "from a table",
    "helm-2023": "from HELM 2023",
}
_INTERVAL = "The 95% interval of the score to the left, from a bootstrap over questions or items."


def tables_of(board: Board, tabs: Sequence[Tab]) -> list[Table]:
    rows = sorted(zip(row_labels(board.rows), board.rows, strict=True), key=lambda pair: pair[0])
    tables = []
    for tab in tabs:
        shown = [(label, row) for label, row in rows if any(column.score in row.values for column in tab.columns)]
        columns = [[HeaderCell("Model"), *(Cell(label, run_spec_names=list(row.links)) for label, row in shown)]]
        for column in tab.columns:
            columns += _cells(column, [row for _, row in shown])
        header, *body = (list(cells) for cells in zip(*columns, strict=True))
        tables.append(Table(title=tab.title, header=header, rows=body, name=tab.key))
    return tables


def _cells(column: Column, rows: Sequence[Row]) -> list[list[Cell]]:
    """The column's header and cells, then those of the notes beside it. The front end shows no cell's description."""
    scores, notes = [HeaderCell(column.header, description=column.description, metadata={"metric": column.score})], []
    for row in rows:
        score, baseline = row.values.get(column.score), row.values.get(column.baseline or "")
        if score is None:
            scores.append(Cell(None, description="This run has no such score."))
            notes.append("")
            continue
        interval = [] if score.low is None else [f"{score.low:.3f} to {score.high:.3f}"]
        notes.append("; ".join(interval + ([f"uniform\N{NO-BREAK SPACE}{baseline.value:.3f}"] if baseline else [])))
        shown = f"{score.value:.0f}" if score.low is None and score.value.is_integer() else f"{score.value:.3f}"
        scores.append(Cell(score.value, display_value=shown, description=notes[-1], run_spec_names=list(row.links)))
    if not any(notes) or column.is_reference:
        return [scores]
    header = HeaderCell("95% interval", description=_INTERVAL)
    if column.baseline:
        uniform = "Then what guessing every option equally scores with the same group."
        header = HeaderCell("95% interval; uniform guess", description=f"{_INTERVAL} {uniform}")
    return [scores, [header, *(Cell(note or None) for note in notes)]]


def row_labels(rows: Sequence[Row]) -> list[str]:
    """Each row's model, with its origin, what sets its method apart, and any caveat. No two are the same."""
    methods = [row.result.run.method for row in rows]
    differing = [
        field.name
        for field in fields(Method)
        if len({getattr(method, field.name) for method in methods}) > 1
        or (field.default is not None and getattr(methods[0], field.name) != field.default)
    ]
    notes = [_notes(row, differing) for row in rows]

    def labels() -> list[str]:
        models = (_display_name(row.result.model) for row in rows)
        return [f"{model} [{', '.join(own)}]" if own else model for model, own in zip(models, notes, strict=True)]

    for telling in (_deployment, _run_name):
        current = labels()
        for label, own, row in zip(current, notes, rows, strict=True):
            if len({telling(other) for other, its in zip(rows, current, strict=True) if its == label}) > 1:
                own.append(telling(row))
    seen, numbered = Counter[str](), []
    for label in labels():
        seen[label] += 1
        numbered.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return numbered


def _notes(row: Row, differing: Sequence[str]) -> list[str]:
    run = row.result.run
    parts = dict(part.split(":", 1) for part in str(run.method).split("|"))
    notes = [] if run.origin == "helm" else [_ORIGINS.get(run.origin, f"from {run.origin}")]
    notes += [f"{name}={parts[name]}" for name in differing if name in parts]
    return [*notes, row.result.caveat] if row.result.caveat else notes


def _deployment(row: Row) -> str:
    return str(row.spec.adapter_spec.model_deployment) if row.spec else "joined"


def _run_name(row: Row) -> str:
    """An imported run's name ends in a hash of its answers."""
    return str(row.spec.name.rpartition(",")[2]) if row.spec else "joined"


def _display_name(model: str) -> str:
    return str(get_model_metadata(model).display_name) if model in get_all_models() else model
