"""`opinionprobe path`."""

import argparse
from importlib.resources import files
from pathlib import Path
from typing import Any

PATHS = {
    "tasks": ("lm_eval_tasks", ""),
    "run-specs": ("run_specs", ""),
    "schema": ("helm_ext", "schema_opinionprobe.yaml"),
}


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser("path", help="print where the lm-eval tasks, HELM confs or HELM schema are")
    uses = "tasks for lm_eval --include_path, run-specs for helm-run --conf, schema for helm-summarize --schema-path"
    parser.add_argument("what", choices=PATHS, help=uses)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    package, name = PATHS[arguments.what]
    print(Path(str(files(f"opinionprobe.{package}")), name).resolve())
