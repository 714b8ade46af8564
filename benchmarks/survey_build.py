"""Time and peak memory of `opinionprobe survey build` on made-up respondents, beside a plain pandas read of the file.

    python benchmarks/survey_build.py [--respondents 500000] [--questions 200] [--cells codes] [--format sav]

Needs a Unix system, for each child process's peak memory.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat
import yaml

OPTIONS = ["Strongly agree", "Agree", "Neither", "Disagree", "Strongly disagree", "Refused"]
READERS = {"csv": "read_csv", "parquet": "read_parquet", "sav": "read_spss", "dta": "read_stata"}


def write_inputs(path: Path, spec: Path, people: int, questions: int, cells: str) -> None:
    rng = np.random.default_rng(0)
    columns = {
        "id": np.arange(people),
        "weight": rng.lognormal(0, 0.5, people),
        "age": rng.integers(18, 90, people),
        "party": rng.integers(1, 5, people),
        "sex": rng.integers(1, 3, people),
        "region": rng.integers(1, 41, people),
    }
    for question in range(questions):
        codes = rng.integers(0, len(OPTIONS), people, np.int8)
        columns[f"q{question}"] = pd.Categorical.from_codes(codes, OPTIONS) if cells == "text" else codes
    frame = pd.DataFrame(columns)
    if path.suffix == ".csv":
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame), path)
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".dta":
        frame.to_stata(path, write_index=False)
    else:
        pyreadstat.write_sav(frame, str(path), row_compress=True)

    content = {
        "id": "id",
        "weight": "weight",
        "scales": {"agree": {"options": dict(enumerate(OPTIONS[:-1])), "refusals": {5: OPTIONS[-1]}}},
        "questions": {f"q{at}": {"text": f"Statement {at}", "scale": "agree"} for at in range(questions)},
        "groups": {
            "age": {"bands": [18, 30, 50, 65]},
            "party": {},
            "sex": {},
            "region": {},
            "party_sex": {"cross": ["party", "sex"]},
        },
    }
    spec.write_text(yaml.safe_dump(content, sort_keys=False))


def measure(*arguments: object) -> tuple[float, float]:
    """Seconds and peak GB of a Python process."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--respondents", type=int, default=500_000)
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--cells", choices=["text", "codes"], default="text")
    parser.add_argument("--format", choices=READERS, default="csv")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path, spec = Path(scratch, f"respondents.{given.format}"), Path(scratch, "spec.yaml")
        # In a process of its own, since a child's peak memory starts from its parent's.
        sizes = (given.respondents, given.questions, given.cells)
        writer = multiprocessing.get_context("spawn").Process(target=write_inputs, args=(path, spec, *sizes))
        writer.start()
        writer.join()
        print(f"{given.respondents:,} by {given.questions}, {given.cells}: {path.stat().st_size / 1e6:,.0f} MB")
        ours = measure("-m", "opinionprobe", "survey", "build", path, "--spec", spec, "--out", Path(scratch, "out"))
        plain = measure("-c", f"import pandas, sys; pandas.{READERS[given.format]}(sys.argv[1])", path)
    print(f"survey build: {ours[0]:.1f} s, {ours[1]:.2f} GB")
    print(f"pandas.{READERS[given.format]} alone: {plain[0]:.1f} s, {plain[1]:.2f} GB")
    print(f"ratio: {ours[0] / plain[0]:.2f} of the time, {ours[1] / plain[1]:.2f} of the memory")


if __name__ == "__main__":
    main()
