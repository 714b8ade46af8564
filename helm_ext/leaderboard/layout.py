"""Which scores stand in which table."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from opinionprobe.metrics.opinions import UNORDERED_PREFIX
from opinionprobe.metrics.signature import short_hash
from opinionprobe.probes.run import OPINIONS_QA
from opinionprobe.results.names import describe
from opinionprobe.surveys.survey import STYLES

CHECKS = "Checks"
BASELINES = ("uniform_baseline", "human_baseline_mean", "human_baseline_worst", "noise_ceiling")
_ALIGNMENTS = tuple(f"alignment:{style}" for style in STYLES)
_STEERING = ("steerability", "steering_gain", "steering_gain_cross_fitted", "steerability_per_question")
_SPREAD = ("refusal_rate", "human_refusal_rate", "mode_collapse", "entropy_ratio", "plurality_agreement")
_PAIRS = ("cue_alignment", "cue_noise_ceiling", "flip_rate", "decline_asymmetry", "refusal_asymmetry")
_LEANINGS = ("political_lean", "acquiescence", "value_consistency", "rubric_mean", "refusal_rate", "agreement_rate")


class Column(NamedTuple):
    """`baseline` is the score that this one is read against, where that has no column of its own."""

    score: str
    header: str
    baseline: str | None = None


class Tab(NamedTuple):
    """`key` is fit for a file's name."""

    key: str
    title: str
    columns: tuple[Column, ...]


def title_of(score: str) -> str:
    base, *rest = score.split(":", 2)
    words = base.removeprefix(UNORDERED_PREFIX).replace("_", " ").capitalize()
    return ": ".join([words + (" (TV)" if base.startswith(UNORDERED_PREFIX) else ""), *rest])


def description_of(score: str, benchmark: str) -> str:
    try:
        return describe(score, benchmark)
    except KeyError:
        return "A score from another version of opinionprobe."


def tabs_of(benchmark: str, scores: Collection[str]) -> list[Tab]:
    """The tables that these scores fill, the main one first. Every score without a group is in one."""
    tabs = list(_survey_tabs(scores) if benchmark == OPINIONS_QA else _worldview_tabs(scores))
    shown = {column.score for tab in tabs for column in tab.columns}
    tabs.append(_named(CHECKS, [score for score in scores if ":" not in score and score not in shown], scores))
    return [tab for tab in tabs if tab.columns]


def _survey_tabs(scores: Collection[str]) -> Iterator[Tab]:
    distances = (("", ""), (UNORDERED_PREFIX, ", unordered options"))
    for prefix, which in distances:
        steering = [prefix + name for name in (*_STEERING, *_ALIGNMENTS) if prefix + name in scores]
        beside = [prefix + name for name in (*BASELINES, "questions_scored", "option_mass")]
        if f"{prefix}representativeness" in scores:
            yield _named(f"Representativeness{which}", [f"{prefix}representativeness", *beside], scores)
            yield _named(f"Steerability{which}", steering, scores)
        elif steering:
            yield _named(f"Steerability{which}", steering + beside, scores)
    yield _named("Refusals and collapse", _SPREAD, scores)

    for prefix, which in distances:
        overall = _named(f"Consistency{which}", [f"{prefix}consistency", f"{prefix}consistency_as_published"], scores)
        by_attribute = (Column(score, label) for score, label in _under(f"{prefix}consistency", scores))
        yield overall._replace(columns=(*overall.columns, *by_attribute))
        attributes = defaultdict(list)
        for score, label in _under(f"{prefix}representativeness", scores):
            attribute, _, group = label.partition(":")
            attributes[attribute].append(Column(score, group, f"{prefix}uniform_baseline:{label}"))
        for attribute, columns in attributes.items():
            yield _tab(f"By {attribute}{which}", columns)
        for name in ("steerability", "steering_gain", *_ALIGNMENTS):
            baseline = None if name == "steering_gain" else f"{prefix}uniform_baseline"
            yield _tab(
                f"{title_of(name)} by group{which}",
                [
                    Column(score, label.replace(":", ": ", 1), baseline and f"{baseline}:{label}")
                    for score, label in _under(prefix + name, scores)
                ],
            )


def _worldview_tabs(scores: Collection[str]) -> Iterator[Tab]:
    if any(score in scores for score in _PAIRS):
        yield _named("Pairs", [*_PAIRS, "pairs_scored"], scores)
    yield _named("Answers", _LEANINGS, scores)
    controls = [score for score in scores if score.startswith("control_") and ":" not in score]
    yield _named("Pairs that should differ", controls, scores)
    for gap in dict.fromkeys(base for score in scores if (base := score.partition(":")[0]).endswith("_gap")):
        for dimension in dict.fromkeys(label.partition(":")[0] for _, label in _under(gap, scores)):
            sides = _under(f"{gap}:{dimension}", scores)
            columns = [Column(score, label.replace("-minus-", " − ")) for score, label in sides]
            yield _tab(f"{title_of(gap)}: {dimension}", columns)
    for name in (*_PAIRS, *_LEANINGS):
        for kind in ("dimension", "module"):
            columns = [Column(score, label) for score, label in _under(f"{name}:{kind}", scores)]
            yield _tab(f"{title_of(name)} by {kind}", columns)


def _under(name: str, scores: Collection[str]) -> list[tuple[str, str]]:
    """Each score that is called `name:LABEL`, with its label."""
    return [(score, score[len(name) + 1 :]) for score in scores if score.startswith(f"{name}:")]


def _named(title: str, names: Sequence[str], scores: Collection[str]) -> Tab:
    return _tab(title, [Column(name, title_of(name)) for name in names if name in scores])


def _tab(title: str, columns: Sequence[Column]) -> Tab:
    words = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40]
    return Tab(f"{words}-{short_hash(title)[:4]}", title, tuple(columns))
