"""Results as tables for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from opinionprobe.metrics.bootstrap import Estimate
from opinionprobe.metrics.opinions import UNORDERED_PREFIX
from opinionprobe.results import Result, SurveyResult

FIRST = ("representativeness", "uniform_baseline", "human_baseline_mean", "human_baseline_worst", "cue_alignment")
BY_GROUP = ("representativeness", "uniform_baseline", "steerability", "steering_gain")


def print_results(results: Sequence[Result], *, everything: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    for result in results:
        console.print(f"\n{result.model} on {result.survey} ({result.context})", style="bold")
        console.print(str(result.signature), soft_wrap=True)
        console.print(_main_table(result, everything))
        if isinstance(result, SurveyResult) and not everything:
            for prefix in ("", UNORDERED_PREFIX):
                if (table := _group_table(result, prefix)).row_count:
                    console.print(table)
        _print_notes(console, result, everything)


def _is_main(name: str) -> bool:
    return ":" not in name or name.startswith(("signed_gap:", "control_gap:")) or name.count(":") == 1


def _number(score: Estimate | None) -> str:
    if score is None:
        return "-"
    return f"{score.value:.0f}" if score.low is None and score.value.is_integer() else f"{score.value:.4f}"


def _interval(score: Estimate | None) -> str:
    return "" if score is None or score.low is None else f"[{score.low:.3f}, {score.high:.3f}]"


def _table(first: str, *others: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for header in others:
        table.add_column(header, justify="right", overflow="fold")
    return table


def _main_table(result: Result, everything: bool) -> Table:
    table, values, caveat = _table("score", "value", "95% interval"), result.scores.values, _caveat(result)
    for name in sorted(values, key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST)):
        if everything or _is_main(name):
            table.add_row(name, _number(values[name]), _interval(values[name]), *caveat)
    return table


def _group_table(result: SurveyResult, prefix: str) -> Table:
    values = result.scores.values
    labels = result.people.labels[1:]
    shown = BY_GROUP if "default" in result.run.contexts else (*(f"alignment:{s}" for s in result.styles), *BY_GROUP)
    names = [prefix + name for name in shown if any(f"{prefix}{name}:{label}" in values for label in labels)]
    table = _table("group", *names[:1], "95% interval", *names[1:])
    for label in labels:
        scores = [values.get(f"{name}:{label}") for name in names]
        if scores and scores[0]:
            table.add_row(label, _number(scores[0]), _interval(scores[0]), *map(_number, scores[1:]), *_caveat(result))
    return table


def _caveat(result: Result) -> list[str]:
    return [f"({result.caveat})"] if result.caveat else []


def _print_notes(console: Console, result: Result, everything: bool) -> None:
    for reason, names in result.scores.absent_by_reason().items():
        if shown := [name for name in names if everything or _is_main(name)]:
            console.print(f"Absent, as {reason}: {', '.join(shown)}", soft_wrap=True)
    if "steerability" in result.scores.values:
        console.print("steerability and steering_gain take the best of three styles, so they are biased upward.")
    for warning in result.warnings:
        console.print(f"Warning: {warning}", style="yellow", soft_wrap=True)
