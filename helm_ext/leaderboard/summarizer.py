"""HELM's summarizer, which makes a team's tables just as it would without us, and takes ours from the boards."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from helm.benchmark.presentation.schema import RunGroup, Schema, get_adapter_fields
from helm.benchmark.presentation.summarize import Summarizer
from helm.benchmark.presentation.table import Cell, Table
from helm.common.general import asdict_without_nones
from natsort import natsorted, ns

from opinionprobe.catalog import BENCHMARKS
from opinionprobe.errors import InputError, Problem
from opinionprobe.helm_ext.leaderboard import internals
from opinionprobe.helm_ext.leaderboard.boards import Board
from opinionprobe.helm_ext.leaderboard.merging import parsed
from opinionprobe.helm_ext.leaderboard.predictions import write_predictions
from opinionprobe.helm_ext.leaderboard.rows import is_ours
from opinionprobe.helm_ext.leaderboard.schema import SECTIONS
from opinionprobe.helm_ext.leaderboard.suites import Suites
from opinionprobe.helm_ext.leaderboard.tables import tables_of


class SuiteReader(Summarizer):
    def __init__(self, suites: Suites) -> None:
        super().__init__(
            release=suites.release,
            suites=list(suites.names) if suites.release else None,
            suite=None if suites.release else suites.names[0],
            schema_path=None,
            output_path=suites.output_path,
            verbose=False,
            num_threads=4,
            allow_unknown_models=True,
        )
        self.runs: list[Any] = []

    def read_runs_for_suite(self, suite: str, run_suite_path: str) -> None:
        if Path(run_suite_path).is_dir():  # else an import is about to make it
            super().read_runs_for_suite(suite, run_suite_path)

    def read_run(self, run_path: str) -> Any:
        try:
            return super().read_run(run_path)
        except OSError:
            raise
        except Exception as error:  # cattrs raises exception groups, among others
            message = f"has a damaged run_spec.json or stats.json ({error}). Run it again, or move it out of the suite."
            raise InputError(Problem(run_path, message)) from None


def completed(theirs: dict[str, Any], their_runs: Sequence[Any]) -> dict[str, Any]:
    """With what HELM makes up for a schema that lacks it. Made after a merge, "All Scenarios" would take in ours."""
    reader = SuiteReader(Suites("", ("unread",)))
    reader.schema = before = parsed(theirs)
    reader.runs = list(their_runs)
    if not before.run_groups and not their_runs:
        return theirs
    reader.fix_up_schema()
    changed = [section for section in SECTIONS if getattr(reader.schema, section) != getattr(before, section)]
    return theirs | {name: list(map(asdict_without_nones, getattr(reader.schema, name))) for name in changed}


class BoardSummarizer(SuiteReader):
    schema: Any

    def __init__(self, suites: Suites, schema: dict[str, Any], boards: Sequence[Board]) -> None:
        super().__init__(suites)
        # As HELM would read it from the merged file, which takes it seconds.
        self.schema = replace(parsed(schema), adapter=get_adapter_fields())
        self._boards = {board.name: board for board in boards}
        self._rows = [row for board in boards for row in board.rows]
        self._boards_in = {name: [board] for name, board in self._boards.items()}
        for board in boards:
            self._boards_in.setdefault(board.parent, []).append(board)

    def read_runs(self) -> None:
        """Each of our runs is put in its board's group alone, and one that is on no board is dropped."""
        super().read_runs()
        group_of = {row.folder: name for name, board in self._boards.items() for row in board.rows}
        self.runs = [
            replace(run, run_spec=replace(run.run_spec, groups=[group_of[Path(run.run_path)]])) if is_ours(run) else run
            for run in self.runs
            if not is_ours(run) or Path(run.run_path) in group_of
        ]

    def write_schema(self) -> None:
        with self._offline():
            super().write_schema()

    def _offline(self) -> Any:
        """Their other deployments are left to HELM, which may know them by another name."""
        ours, theirs = set[str](), set[str]()
        for run in self.runs:
            spec = run.run_spec.adapter_spec
            (ours if is_ours(run) else theirs).update((spec.model, spec.model_deployment))
        return internals.without_downloads(ours - theirs | {name for name in theirs if name.startswith("huggingface")})

    def write_run_display_json(self, skip_completed: bool) -> None:
        every_run = self.runs
        self.runs = [run for run in every_run if not is_ours(run)]
        super().write_run_display_json(skip_completed)
        self.runs = every_run
        for row in self._rows:
            if row.folder:
                write_predictions(row, skip_completed=skip_completed)

    def get_model_field_dicts(self) -> list[dict[str, Any]]:
        """HELM lists only the models in its registry, and with none its Models page never loads."""
        listed = list(super().get_model_field_dicts())
        others = {row.result.model for row in self._rows} - {model["name"] for model in listed}
        return listed + [
            {"name": name, "display_name": name, "description": "", "creator_organization": _creator(name)}
            for name in natsorted(others, alg=ns.IGNORECASE)
        ]

    def write_groups(self) -> None:
        # A board's name changes when a run that is not comparable arrives, and its old tables must not stay.
        for prefix in BENCHMARKS:
            for pattern in (f"{prefix}*.json", f"json/{prefix}*.json", f"latex/{prefix}*.tex"):
                for stale in Path(self.run_release_path, "groups").glob(pattern):
                    stale.unlink()
        self.schema = _without_undefined_names(self.schema)
        with self._offline():
            super().write_groups()

    def create_group_tables_by_subgroup(self, group: RunGroup) -> list[Table]:
        if group.name in self._boards:
            return tables_of(self._boards[group.name], self._boards[group.name].tabs)
        if group.name not in self._boards_in:
            return list(super().create_group_tables_by_subgroup(group))
        return [
            replace(table, title=board.title, name=board.name.removeprefix(f"{board.benchmark}_"))
            for board in self._boards_in[group.name]
            for table in tables_of(board, board.tabs[:1])
        ]

    def create_index_tables(self) -> list[Table]:
        tables = list(super().create_index_tables())
        for row in (row for table in tables for row in table.rows):
            # HELM joins a set here, whose order changes from one process to the next.
            row[2] = replace(row[2], value=", ".join(sorted(row[2].value.split(", "))))
            if boards := self._boards_in.get(row[0].href.removeprefix("?group=")):
                sizes = {len(board.rows[0].result.run.units) for board in boards}
                row[2], row[3] = Cell("opinionprobe"), Cell(sizes.pop() if len(sizes) == 1 else None)
                row[-1] = Cell(len({own.result.model for board in boards for own in board.rows}))
        return tables


def _creator(model: str) -> str:
    return Path(model).parent.name or "Unknown"


def _without_undefined_names(schema: Schema) -> Schema:
    """HELM stops at a subgroup or metric group that is not defined. That fault was theirs, and has been warned of."""
    groups = [
        replace(
            group,
            subgroups=[name for name in group.subgroups if name in schema.name_to_run_group],
            metric_groups=[name for name in group.metric_groups if name in schema.name_to_metric_group],
        )
        for group in schema.run_groups
    ]
    return replace(schema, run_groups=groups)
