"""Scores, groups and lists as a reader sees them."""

import re
from collections.abc import Sequence

from opinionprobe.benchmark.labels import LabelledResult
from opinionprobe.benchmark.result import Result
from opinionprobe.blocks import Absent, Label, ScoreOrAbsent
from opinionprobe.metrics.bootstrap import Estimate

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def score_of(result: Result, name: str) -> ScoreOrAbsent:
    return result.scores.values.get(name) or Absent(result.scores.absent.get(name, "it does not apply to this run"))


def label_of(entry: LabelledResult[Result]) -> Label:
    return Label(entry.label, entry.remark)


def number(value: float, signed: bool = False) -> str:
    return format(round(value, 3) + 0.0, "+.3f" if signed else ".3f").replace("-", "−")


def value_text(score: ScoreOrAbsent, signed: bool = False) -> str:
    return "absent" if isinstance(score, Absent) else number(score.value, signed)


def interval_text(score: ScoreOrAbsent, signed: bool = False) -> str:
    if isinstance(score, Absent):
        return ""
    if score.low is None or score.high is None:
        return "no interval"
    return f"{number(score.low, signed)} to {number(score.high, signed)}"


def with_interval(score: Estimate, signed: bool = False) -> str:
    interval = "too little data for an interval" if score.low is None else interval_text(score, signed)
    return f"{number(score.value, signed)} ({interval})"


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def split_at(sentence: str, names: Sequence[str]) -> list[str]:
    """Every second piece is one of the names."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.split(rf"(?<!\S)({either})(?=[.,:]?(?:\s|$))", sentence)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def printable(text: str) -> str:
    """A reply may hold control characters or half a surrogate pair, which no HTML, SVG or UTF-8 file can."""
    return _UNPRINTABLE.sub("\ufffd", text)
