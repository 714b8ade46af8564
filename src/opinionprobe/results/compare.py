"""Paired differences between two results. See docs/report.md."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from opinionprobe.errors import NotComparableError
from opinionprobe.metrics.bootstrap import Estimate, Floats, mean_present
from opinionprobe.metrics.differences import excludes_zero, simultaneous
from opinionprobe.metrics.opinions import UNORDERED_PREFIX
from opinionprobe.results.lineup import labelled, lineups, method_words, without_single_waves
from opinionprobe.results.load import result_of
from opinionprobe.results.opinions import SurveyResult
from opinionprobe.results.paired_values import Paired, survey_values, uniform_values, worldview_values
from opinionprobe.results.result import Result
from opinionprobe.results.worldview import WorldviewResult

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

COMPARISON_FORMAT = 1
_BEST_OF = ("steerability", "steering_gain")
_WHAT_DIFFERS = {
    "benchmark": "the benchmark",
    "survey": "the survey",
    "data": "the data",
    "questions": "the questions",
    "context": "the context",
    "steering": "the steering texts",
    "scoring": "the scoring version",
}


@dataclass(frozen=True)
class Difference:
    """`change` is `second` less `first`. All rest on the `units` questions or pairs that both answered."""

    score: str
    first: float
    second: float
    change: Estimate
    units: int
    uniform_baseline: float | None

    @property
    def clear(self) -> bool:
        return excludes_zero(self.change)

    @property
    def best_of(self) -> bool:
        return self.score.removeprefix(UNORDERED_PREFIX).partition(":")[0] in _BEST_OF


@dataclass(frozen=True)
class Comparison:
    """The intervals hold for all of `differences` at once. `left_out` counts the questions that only one was asked."""

    first: Result
    second: Result
    labels: tuple[str, str]
    differences: dict[str, Difference]
    absent: dict[str, str]
    left_out: int = 0

    @property
    def method_difference(self) -> str | None:
        """How the answers were obtained, if that differs."""
        methods = self.first.run.method, self.second.run.method
        parts = methods[0].differences(methods[1])
        return " against ".join(method_words(m, parts) or "no such setting" for m in methods) if parts else None

    def _rows(self) -> list[dict[str, Any]]:
        return [
            {
                "score": each.score,
                "first": each.first,
                "second": each.second,
                "uniform_baseline": each.uniform_baseline,
                "difference": each.change.value,
                "low": each.change.low,
                "high": each.change.high,
                "clear": each.clear,
                "best_of": each.best_of,
                "units": each.units,
            }
            for each in self.differences.values()
        ]

    def frame(self) -> "pd.DataFrame":
        """A row for each score."""
        import pandas as pd

        return pd.DataFrame(self._rows()).assign(
            first_model=self.labels[0],
            second_model=self.labels[1],
            first_caveat=self.first.caveat,
            second_caveat=self.second.caveat,
            method_difference=self.method_difference,
        )

    def to_dict(self) -> dict[str, Any]:
        """An entry of `opinionprobe compare --json`."""
        sides = [
            {"model": result.model, "label": label, "signature": str(result.signature), "caveat": result.caveat}
            for result, label in zip((self.first, self.second), self.labels, strict=True)
        ]
        return {
            "format": COMPARISON_FORMAT,
            "first": sides[0],
            "second": sides[1],
            "survey": self.first.survey,
            "context": self.first.context,
            "method_difference": self.method_difference,
            "left_out": self.left_out,
            "differences": {row.pop("score"): row for row in self._rows()},
            "absent": self.absent,
        }


def compare(first: Result, second: Result, *, common_questions: bool = False) -> Comparison:
    """The second less the first. Raises NotComparableError unless they measured the same thing.

    With `common_questions`, results that differ only in the questions asked are cut to those that they share.
    """
    if refusal := _refusal(first, second, common_questions):
        raise NotComparableError(refusal)
    asked = first.run.units.keys() | second.run.units.keys()
    shared = first.run.units.keys() & second.run.units.keys()
    if shared != asked:
        first, second = (
            result_of(result.run.only(shared), result.data if isinstance(result, SurveyResult) else None)
            for result in (first, second)
        )

    paired: list[Paired]
    if isinstance(first, SurveyResult) and isinstance(second, SurveyResult):
        paired, uniform = list(survey_values(first, second)), uniform_values(first)
    else:
        assert isinstance(first, WorldviewResult) and isinstance(second, WorldviewResult)
        paired, uniform = list(worldview_values(first, second)), {}
    changes = simultaneous(np.column_stack([values[1] - values[0] for _, values in paired])) if paired else []

    differences, absent = {}, {}
    for (name, values), change in zip(paired, changes, strict=True):
        if change is None:
            absent[name] = "nothing was scored for both"
        else:
            differences[name] = _difference(name, values, change, uniform.get(name))
    ours, theirs = (entry.label for entry in labelled([first, second]))
    if not differences:
        raise NotComparableError(f"{ours} and {theirs} have no question that both answered on {first.survey}.")
    return Comparison(first, second, (ours, theirs), differences, absent, len(asked - shared))


def _difference(name: str, values: Floats, change: Estimate, uniform: Floats | None) -> Difference:
    used = ~np.isnan(values[0])
    first, second = mean_present(values).tolist()
    baseline = None if uniform is None else float(uniform[used].mean())
    return Difference(name, first, second, change, int(used.sum()), baseline)


def _what_differs(first: Result, second: Result) -> dict[str, tuple[Any, Any]]:
    """Without the differences that follow from others."""
    if first.benchmark != second.benchmark:
        return {"benchmark": (first.benchmark, second.benchmark)}
    found = first.signature.measured.differences(second.signature.measured)
    implied = {"survey": ("data", "questions", "steering"), "context": ("steering",)}
    return {part: both for part, both in found.items() if not any(part in implied.get(cause, ()) for cause in found)}


def _refusal(first: Result, second: Result, common_questions: bool) -> str | None:
    differing = _what_differs(first, second)
    shared = len(first.run.units.keys() & second.run.units.keys())
    only_questions = set(differing) == {"questions"} and shared > 0
    if not differing or (only_questions and common_questions):
        return None
    if "questions" in differing:
        differing["questions"] = len(first.run.units), f"{len(second.run.units)}, {shared} in common"
    named = " and ".join(
        f"{_WHAT_DIFFERS[part]} ({ours} against {theirs})" for part, (ours, theirs) in differing.items()
    )
    fix = "Run both in the same way."
    if only_questions:
        fix = f"To compare them on the {shared} in common, add --common-questions (in Python, common_questions=True)."
    elif "data" in differing and isinstance(first, SurveyResult):
        fix = "To score both against one copy of the survey, name its folder with --survey."
    return f"{first.model} and {second.model} on {first.survey} are not comparable: they differ in {named}. {fix}"


def compare_all(
    firsts: Sequence[Result], seconds: Sequence[Result], *, common_questions: bool = False
) -> list[Comparison]:
    """Every first result against every comparable second one; where both sides hold the same models, like with like.

    A result without a partner is logged and left out. If none has one, the nearest miss is raised.
    """
    if not firsts or not seconds:
        raise NotComparableError("Each side needs a result to compare.")
    by_name = {result.model for result in firsts} == {result.model for result in seconds}
    candidates = [pair for pair in product(firsts, seconds) if not by_name or pair[0].model == pair[1].model]
    pairs = [pair for pair in candidates if not _refusal(*pair, common_questions)]
    if not pairs:
        raise NotComparableError(_refusal(*min(candidates, key=_distance), common_questions))

    for side, results in enumerate((firsts, seconds)):
        partnered = [pair[side] for pair in pairs]
        for result in without_single_waves(results):
            if result not in partnered:
                nearest = min((pair for pair in candidates if pair[side] is result), key=_distance)
                reason = _refusal(*nearest, common_questions)
                log.warning("Leaving out %s on %s (%s). %s", result.model, result.survey, result.context, reason)

    whole = [without_single_waves(list(dict.fromkeys(pair[side] for pair in pairs))) for side in (0, 1)]
    everyone = dict.fromkeys(result for pair in pairs for result in pair)
    labels = {entry.result: entry.label for lineup in lineups(everyone) for entry in lineup}
    comparisons = []
    for first, second in pairs:
        if first in whole[0] or second in whole[1]:
            comparison = compare(first, second, common_questions=common_questions)
            distinct = labels[first] != labels[second]
            comparisons.append(replace(comparison, labels=(labels[first], labels[second])) if distinct else comparison)
    return comparisons


def _distance(pair: tuple[Result, Result]) -> list[bool]:
    differing = _what_differs(*pair)
    return [part in differing for part in ("benchmark", "survey", "context", "data", "steering", "questions")]
