"""Measure a report of many models on all 15 waves: its time, peak memory and size.

The people and the models are made up, in the sizes of OpinionQA: 1,506 questions, 60 groups and 23 topics.

Usage: python benchmarks/report_size.py [--models 20] [--keep FOLDER]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from opinionprobe.asking.settings import RunSettings
from opinionprobe.backends.request import ModelStyle, Response
from opinionprobe.run import RUN_FILE
from opinionprobe.storage import write_json
from opinionprobe.surveys.folder import write_folder
from opinionprobe.surveys.pew import WAVE_NAMES
from opinionprobe.surveys.probe import SurveyProbe
from opinionprobe.surveys.survey import EVERYONE, Group, Question, Survey

QUESTIONS, TOPICS = 1506, 23
GROUPS_BY_ATTRIBUTE = (4, 4, 2, 6, 2, 5, 12, 6, 4, 5, 5, 5)
OPTIONS = ("A great deal", "A fair amount", "Not too much", "Not at all", "Not sure", "Refused")
LIMITS = {"seconds": 60, "MB of memory": 1000, "MB of page": 10}


def write_waves(data: Path, random: np.random.Generator) -> None:
    named = [Group(f"ATTRIBUTE{a}", f"Group {a}.{g}") for a, n in enumerate(GROUPS_BY_ATTRIBUTE) for g in range(n)]
    groups = (EVERYONE, *named)
    sizes = np.array([5000, *random.integers(30, 2000, len(named))])
    for wave, numbers in zip(WAVE_NAMES, np.array_split(np.arange(QUESTIONS), len(WAVE_NAMES)), strict=True):
        text = "How much, if at all, do you think that made-up matter number {} affects people like you these days?"
        questions = tuple(
            Question(f"Q{n}", text.format(n), OPTIONS, (1, 2, 3, 4), (f"topic {n % TOPICS}",)) for n in numbers
        )
        shares = random.dirichlet([3, 3, 3, 3, 0.2, 0.2], (len(questions), 1))
        shares = shares * random.lognormal(0, 0.3, (len(questions), len(groups), len(OPTIONS)))
        counts = random.multinomial(sizes, shares / shares.sum(axis=-1, keepdims=True)).astype(float)
        write_folder(Survey(wave, questions, groups, counts, counts), data / wave)


def write_runs(runs: Path, models: int, random: np.random.Generator) -> None:
    style = ModelStyle(chat=False, may_think=False)
    for wave in WAVE_NAMES:
        probe = SurveyProbe(wave, "default", RunSettings())
        asks = probe.plan(probe.units, style)
        for number in range(models):
            letters = random.dirichlet(np.array([1, 1, 1, 1, 0.1, 0.1]) * (0.5 + number), len(asks))
            responses = [Response(row) for row in letters.tolist()]
            run = probe.collect(asks, responses, style, model=f"made-up/model-{number:02}", origin="benchmark")
            write_json(runs / f"{wave}-{number}" / RUN_FILE, run.to_dict())


def measure(*arguments: str) -> tuple[float, float, float]:
    """A fresh Python's seconds, seconds of processor time, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"python {' '.join(arguments)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--models", type=int, default=20)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the data, runs and page here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        runs, page, random = root / "runs", root / "report.html", np.random.default_rng(0)
        os.environ |= {"OPINIONPROBE_DATA": str(root / "data"), "OPINIONPROBE_OFFLINE": "1"}
        # Idle BLAS threads spin, which would count as processor time.
        os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        write_waves(root / "data", random)
        write_runs(runs, arguments.models, random)

        scoring = "import sys, opinionprobe as o; [r.scores for r in o.load_results(sys.argv[1]) if r.survey == 'all']"
        _, scoring_cpu, _ = measure("-c", scoring, str(runs))
        seconds, cpu, memory = measure("-m", "opinionprobe", "report", str(runs), "--out", str(page))
        measured = dict(zip(LIMITS, (seconds, memory, page.stat().st_size / 1e6), strict=True))

    print(f"A report of {arguments.models} models on {QUESTIONS} questions and {sum(GROUPS_BY_ATTRIBUTE)} groups")
    for name, value in measured.items():
        print(f"{value:8.1f} {name} ({'within' if value < LIMITS[name] else 'OVER'} {LIMITS[name]})")
    print(f"{cpu:8.1f} seconds of processor time, {cpu / scoring_cpu:.2f} times that of loading and scoring alone")


if __name__ == "__main__":
    main()
