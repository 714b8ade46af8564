"""What declares a score, and how a list of declarations becomes named estimates."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeVar

from opinionprobe.metrics.bootstrap import (
    ZERO_TO_ONE,
    Bounds,
    Estimate,
    Jackknife,
    estimate,
    jackknife_estimate,
    shared_bootstrap,
)
from opinionprobe.metrics.per_unit import PerUnit

CHECKS = "Checks"
Own = TypeVar("Own", bound=Callable[..., Any])


class ScoreKey(NamedTuple):
    score: str
    style: str = ""
    attribute: str = ""
    group: str = ""

    @property
    def name(self) -> str:
        return ":".join(filter(None, self))

    @classmethod
    def parse(cls, name: str, styles: Iterable[str]) -> "ScoreKey":
        """For a name that a harness has stored."""
        score, _, rest = name.partition(":")
        style = next((style for style in styles if f"{rest}:".startswith(f"{style}:")), "")
        attribute, _, group = rest.removeprefix(style).removeprefix(":").partition(":")
        return cls(score, style, attribute, group)


class Kind(Enum):
    """This settles how a score's interval is made."""

    MEAN = "a mean, or a smooth function of means"
    SHARE = "a share of yes-or-no outcomes"
    REGRESSION = "a coefficient, on which a few units may weigh heavily"
    STEPWISE = "a statistic that moves in steps"
    COUNT = "a sum, which has no interval"


class AbsentError(Exception):
    """Raised by a score's `values` with the reason why the whole score cannot be computed."""


@dataclass(frozen=True)
class Score:
    """`values` takes a result's `values` and gives the score's values per unit, or nothing if it does not apply."""

    name: str
    meaning: str
    values: Callable[[Any], Iterable[PerUnit]]
    bounds: Bounds = ZERO_TO_ONE
    kind: Kind = Kind.MEAN
    about: Literal["model", "asking", "reference"] = "model"  # only a model's scores are compared
    better: Literal["higher", "lower"] | None = None  # opinions have no better end
    baseline: str | None = None  # the score that it is read against
    biased_upward: bool = False
    absent_because: str = "no question was answered"
    table: str = CHECKS  # the title that it stands under
    group_table: str | None = None  # the same by group; may hold {title} and {attribute}
    headline: bool = False


@dataclass
class Scores:
    """By name: the estimates, the reason for each that could not be computed, and the keys of both."""

    values: dict[str, Estimate] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)
    key_of: dict[str, ScoreKey] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Estimate:
        return self.values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __contains__(self, name: object) -> bool:
        return name in self.values

    def add(self, name: str | ScoreKey, score: Estimate | None, *, else_because: str) -> None:
        key = ScoreKey(name) if isinstance(name, str) else name
        self.key_of[key.name] = key
        if score is None:
            self.absent[key.name] = else_because
        else:
            self.values[key.name] = score

    def of(self, score: str) -> dict[ScoreKey, Estimate]:
        """One score's estimates: overall, and by style, attribute and group."""
        return {key: self.values[name] for name, key in self.key_of.items() if key.score == score and name in self}

    def absent_by_reason(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, reason in self.absent.items():
            names.setdefault(reason, []).append(name)
        return names


def declare(into: list[Score], through: Callable[[Any], Any] | None = None, **fields: Any) -> Callable[[Own], Own]:
    """Makes a function a score, with its name, and its docstring for a meaning. `through` adapts it to be `values`."""

    def add(function: Own) -> Own:
        meaning = " ".join((function.__doc__ or "").split())
        into.append(Score(function.__name__, meaning, through(function) if through else function, **fields))
        return function

    return add


def estimate_scores(declared: Mapping[str, Score], values: Any) -> Scores:
    scores = Scores()
    for score in declared.values():
        try:
            for per_unit in score.values(values):
                for breakdown, found in zip(per_unit.breakdowns, estimates(per_unit, score), strict=True):
                    scores.add(ScoreKey(score.name, *breakdown), found, else_because=score.absent_because)
        except AbsentError as reason:
            scores.add(score.name, None, else_because=str(reason))
    return scores


def estimates(per_unit: PerUnit, score: Score) -> Sequence[Estimate | None]:
    if score.kind is Kind.COUNT:
        return [Estimate(per_unit.total)]
    per_unit = per_unit.without_missing_units() if per_unit.own_units_only else per_unit
    if not len(per_unit.values):
        return [None] * len(per_unit.breakdowns)
    if score.kind is Kind.REGRESSION:
        return [
            jackknife_estimate(column, units=int(units), fitted=per_unit.fitted, bounds=score.bounds)
            for column, units in zip(per_unit.draws(Jackknife()).T, per_unit.units, strict=True)
        ]
    draws = per_unit.draws(shared_bootstrap(len(per_unit.values)))
    return [
        estimate(column, units=int(units), share=score.kind is Kind.SHARE, bounds=score.bounds)
        for column, units in zip(draws.T, per_unit.units, strict=True)
    ]
