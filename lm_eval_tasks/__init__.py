"""Tasks for lm-evaluation-harness. Importing this does not import lm-eval."""

from pathlib import Path

TASKS_FOLDER = Path(__file__).resolve().parent
