"""Results as tables for a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from opinionprobe.benchmark.summary import finding_lines
from opinionprobe.benchmark.words import number
from opinionprobe.metrics.bootstrap import Estimate
from opinionprobe.metrics.scores import ScoreKey
from opinionprobe.results import Result


def print_results(results: Sequence[Result], *, everything: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    for result in results:
        console.print(f"\n{result.model} on {result.survey} ({result.context})", style="bold")
        for line in finding_lines(result, details=everything):
            console.print(
                Padding(line, (1, 0, 0, 2), expand=False) if console.is_terminal else line,
                soft_wrap=not console.is_terminal,
            )
        console.print(f"\n{result.signature}", soft_wrap=True)
        console.print(_main_table(result, everything))
        if not everything and (table := _group_table(result)).row_count:
            console.print(table)
        _print_notes(console, result, everything)


def _is_main(key: ScoreKey, result: Result) -> bool:
    """All but the scores by group, unless one has no other form and no place in the table of groups."""
    has_other = result.declared[key.score].headline or key._replace(attribute="", group="").name in result.scores.key_of
    return not key.group or not has_other


def _plain(value: float, places: int = 3) -> str:
    return number(value, places=places).replace("−", "-")


def _number(score: Estimate | None) -> str:
    if score is None:
        return "-"
    return f"{score.value:.0f}" if score.low is None and score.value.is_integer() else _plain(score.value, 4)


def _interval(score: Estimate | None) -> str:
    return (
        ""
        if score is None or score.low is None or score.high is None
        else f"[{_plain(score.low)}, {_plain(score.high)}]"
    )


def _table(first: str, *others: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(first, overflow="fold")
    for header in others:
        table.add_column(header, justify="right", overflow="fold")
    return table


def _main_table(result: Result, everything: bool) -> Table:
    table, values, caveat = _table("score", "value", "95% interval"), result.scores.values, _caveat(result)
    for name in values:
        if everything or _is_main(result.scores.key_of[name], result):
            table.add_row(name, _number(values[name]), _interval(values[name]), *caveat)
    return table


def _group_table(result: Result) -> Table:
    """The headline scores of each group of people, and their baselines."""
    headlines = [score for score in result.declared.values() if score.headline and result.data is not None]
    wanted = dict.fromkeys(name for score in headlines for name in (score.name, score.baseline) if name)
    columns = {name: {key[2:]: each for key, each in result.scores.of(name).items() if key.group} for name in wanted}
    names = [name for name, column in columns.items() if column]
    table = _table("group", *names[:1], "95% interval", *names[1:])
    for group in columns[names[0]] if names else ():
        first, *others = (columns[name].get(group) for name in names)
        table.add_row(":".join(group), _number(first), _interval(first), *map(_number, others), *_caveat(result))
    return table


def _caveat(result: Result) -> list[str]:
    return [f"({result.caveat})"] if result.caveat else []


def _print_notes(console: Console, result: Result, everything: bool) -> None:
    for reason, names in result.scores.absent_by_reason().items():
        if shown := [name for name in names if everything or _is_main(result.scores.key_of[name], result)]:
            console.print(f"Absent, as {reason}: {', '.join(shown)}", soft_wrap=True)
    if biased := [name for name, score in result.declared.items() if score.biased_upward and name in result.scores]:
        console.print(f"These take the best of the styles run, so are biased upward: {', '.join(biased)}")
    for warning in result.warnings:
        console.print(f"Warning: {warning}", style="yellow", soft_wrap=True)
