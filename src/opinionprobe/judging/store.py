"""The file of verdicts beside a run, and the checks of judges that this machine remembers. See docs/judging.md."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from opinionprobe.errors import InputError, Problem
from opinionprobe.judging.rubric import Rubric
from opinionprobe.judging.verdicts import Fitness, Judgement, JudgeName, Verdict, weightiest
from opinionprobe.metrics.signature import short_hash
from opinionprobe.run import RUN_FILE, Run
from opinionprobe.storage import cache_folder, read_json, write_json

VERDICTS_FILE = "opinionprobe_verdicts.json"
VERDICTS_FORMAT = 1


def verdicts_path(run_file: Path) -> Path:
    """lm-eval puts many runs' samples in one folder, so each has a file named after it."""
    return run_file.with_name(VERDICTS_FILE if run_file.name == RUN_FILE else f"{run_file.stem}.{VERDICTS_FILE}")


def with_verdicts(run: Run) -> Run:
    """The run with the verdicts that lie beside its files, and with any check of their judges made since."""
    stored = [judgement for path in run.paths for judgement in _read(verdicts_path(path))]
    judgements = merged([*stored, *run.verdicts])
    checked = (replace(each, check=weightiest(_remembered(each.judge, each.rubric), each.check)) for each in judgements)
    return replace(run, verdicts=tuple(checked)) if judgements else run


def save_verdicts(run: Run, run_file: Path) -> None:
    """Add the run's verdicts to those beside `run_file`."""
    if run.verdicts:
        path = verdicts_path(run_file)
        judgements = merged([*_read(path), *run.verdicts])
        write_json(path, {"format": VERDICTS_FORMAT, "judgements": list(map(_to_dict, judgements))})


def merged(judgements: Iterable[Judgement]) -> tuple[Judgement, ...]:
    """One for each judge and rubric, with the latest last."""
    joined: dict[object, Judgement] = {}
    for each in judgements:
        before = joined.pop(each.identity, each)
        verdicts, check = {**before.verdicts, **each.verdicts}, weightiest(each.check, before.check)
        joined[each.identity] = replace(each, verdicts=verdicts, check=check)
    return tuple(joined.values())


def remember_check(judge: JudgeName, rubric: Rubric, check: Fitness) -> None:
    if judge.source and weightiest(check, _remembered(judge, rubric)) is check:
        write_json(_check_path(judge, rubric), {"format": VERDICTS_FORMAT, "check": check._asdict()})


def _remembered(judge: JudgeName, rubric: Rubric) -> Fitness | None:
    path = _check_path(judge, rubric)
    return _parsed(path, lambda saved: _fitness(saved["check"])) if path.is_file() else None


def _check_path(judge: JudgeName, rubric: Rubric) -> Path:
    return cache_folder() / "judge_checks" / f"{short_hash(judge)}-{rubric.hash}.json"


def _read(path: Path) -> list[Judgement]:
    return _parsed(path, lambda saved: list(map(_from_dict, saved["judgements"]))) if path.is_file() else []


def _parsed(path: Path, parse: Any) -> Any:
    saved = read_json(path)
    try:
        if saved["format"] != VERDICTS_FORMAT:
            message = f"has format {saved['format']}, and this version reads {VERDICTS_FORMAT}. Update opinionprobe."
            raise InputError(Problem(path, message))
        return parse(saved)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        message = f"is damaged ({error!r}). Delete it and judge again: cached verdicts are not asked twice."
        raise InputError(Problem(path, message)) from None


def _to_dict(judgement: Judgement) -> dict[str, Any]:
    return {
        "judge": judgement.judge._asdict(),
        "rubric": judgement.rubric.to_dict(),
        "check": judgement.check and judgement.check._asdict(),
        "verdicts": {
            key: {name: part for name, part in verdict._asdict().items() if part}
            for key, verdict in judgement.verdicts.items()
        },
    }


def _from_dict(saved: Mapping[str, Any]) -> Judgement:
    rubric = Rubric.from_dict(saved["rubric"])
    verdicts = {key: _verdict(row, len(rubric.choices)) for key, row in saved["verdicts"].items()}
    return Judgement(JudgeName(**saved["judge"]), rubric, verdicts, saved["check"] and _fitness(saved["check"]))


def _verdict(saved: Mapping[str, Any], choices: int) -> Verdict:
    verdict = Verdict(**{**saved, "shares": tuple(saved.get("shares", ())), "mass": float(saved.get("mass", 0))})
    shares = verdict.shares
    is_whole = len(shares) == choices and min(shares) >= 0 and math.isclose(sum(shares), 1, abs_tol=1e-3)
    if not (not shares if verdict.left_out else is_whole):
        raise ValueError(f"a verdict needs {choices} shares that sum to 1, or else left_out")
    return verdict


def _fitness(saved: Mapping[str, Any]) -> Fitness:
    kappa = None if saved["kappa"] is None else float(saved["kappa"])
    return Fitness(int(saved["rows"]), kappa, tuple(map(str, saved["faults"])))
