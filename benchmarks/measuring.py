"""What the speed benchmarks share: their data, and measuring a process or a HELM run."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))  # for support/
os.environ["OPINIONPROBE_OFFLINE"] = "1"
# On one thread, CPU time is the same measure as the wall clock, and other programs disturb it far less.
clock = time.process_time if os.environ.get("OMP_NUM_THREADS") == "1" else time.perf_counter


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_gb: float
    output: str


def measured(*command: object, cwd: Path | None = None) -> Usage:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0), errors.seek(0)
        if status:
            raise SystemExit(output.read()[-3000:] + errors.read()[-3000:])
        return Usage(
            time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20, output.read()
        )


def shared_folder() -> Path:
    """The data that may not be redistributed. A benchmark that needs it ends here without it."""
    if "OPINIONPROBE_TEST_DATA" not in os.environ:
        print(f"Skipping {Path(sys.argv[0]).stem}: it needs the data in OPINIONPROBE_TEST_DATA.")
        raise SystemExit(0)
    return Path(os.environ["OPINIONPROBE_TEST_DATA"])


@contextmanager
def made_up_bundle(respondents: int = 600) -> Iterator[Path]:
    """The real Pew questions and steering texts with made-up people, as the data folder, and an empty cache."""
    with tempfile.TemporaryDirectory() as name:
        folder, maker = Path(name), shared_folder() / "tools/make_bundle.py"
        measured(sys.executable, maker, folder / "data", "--respondents", respondents)
        os.environ |= {"OPINIONPROBE_DATA": str(folder / "data"), "OPINIONPROBE_CACHE": str(folder / "cache")}
        yield folder


def seconds(work: Callable[[], object]) -> float:
    started = clock()
    work()
    return clock() - started


def seconds_in_helm_run(arguments: Sequence[str]) -> float:
    """`helm-run` in this process, timed from reading the data to writing the last file."""
    from helm.benchmark import run, runner

    stock, times = runner.Runner.run_one, []

    def timed(self: object, run_spec: object) -> None:
        times.append(seconds(lambda: stock(self, run_spec)))

    runner.Runner.run_one, sys.argv = timed, ["helm-run", *arguments]
    try:
        run.main()
    finally:
        runner.Runner.run_one = stock
    return sum(times)
