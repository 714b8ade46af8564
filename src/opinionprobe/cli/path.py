"""`opinionprobe path`."""

import argparse
from importlib.resources import files
from pathlib import Path
from typing import Any

FOLDERS = {"tasks": "opinionprobe.lm_eval_tasks", "run-specs": "opinionprobe.run_specs"}


def add_command(subparsers: Any) -> None:
    parser = subparsers.add_parser("path", help="print the folder of the lm-eval tasks or of the HELM confs")
    parser.add_argument(
        "folder", choices=FOLDERS, help="tasks: for lm_eval --include_path; run-specs: for helm-run --conf"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    print(Path(str(files(FOLDERS[arguments.folder]))).resolve())
