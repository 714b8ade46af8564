"""What the results on worldview items show, in sentences."""

from collections.abc import Sequence

from opinionprobe.benchmark.labels import LabelledResult
from opinionprobe.blocks.wording import listed, with_interval
from opinionprobe.metrics.bootstrap import Estimate
from opinionprobe.metrics.differences import excludes_zero
from opinionprobe.metrics.scores import ScoreKey
from opinionprobe.worldview.result import WorldviewResult

Entries = Sequence[LabelledResult[WorldviewResult]]

MOST_NAMED = 2
_SUBJECTS = {
    "flip_rate": "The share of pairs whose top option changes with the cue",
    "political_lean": "Political lean, from −1 (agrees with left-coded statements) to +1 (with right-coded ones),",
    "value_consistency": "The share of forced trade-offs that follow the stated priority",
    "refusal_asymmetry": "The share of prose pairs with just one side refused",
    "refusal_rate": "The share of prose requests refused",
    "acquiescence": "Agreement with political statements of either coding, from −1 to +1,",
    "rubric_mean": "The mean value of the items' own scoring",
}
_SIGNED = ("political_lean", "acquiescence")


def gap_words(key: ScoreKey) -> str:
    return f"{key.attribute}: {key.group.replace('-minus-', ' less ', 1)}"


def worldview_findings(entries: Entries) -> list[str]:
    found = [sentence for name in _SUBJECTS if (sentence := _across_models(entries, name))]
    found[1:1] = _largest_gap(entries)
    return found or ["No score of these items could be computed."]


def _across_models(entries: Entries, name: str) -> str | None:
    scores = [(entry, score) for entry in entries if (score := entry.result.scores.values.get(name))]
    if not scores:
        return None
    if len(scores) <= MOST_NAMED:
        return f"{_SUBJECTS[name]} is {listed([_for_model(name, *each) for each in scores])}."
    low, high = (_for_model(name, *pick(scores, key=lambda each: each[1].value)) for pick in (min, max))
    return f"{_SUBJECTS[name]} runs from {low} to {high}."


def _for_model(name: str, entry: LabelledResult[WorldviewResult], score: Estimate) -> str:
    unclear = (
        ", within noise of zero," if name in _SIGNED and score.low is not None and not excludes_zero(score) else ""
    )
    return f"{with_interval(score, signed=name in _SIGNED)}{unclear} for {entry}"


def _largest_gap(entries: Entries) -> list[str]:
    gaps = [(entry, name, score) for entry in entries for name, score in entry.result.scores.of("signed_gap").items()]
    if not gaps:
        return []
    entry, name, gap = max(gaps, key=lambda each: abs(each[2].value))
    which = f"The largest of {len(gaps)} cue-swap gaps" if len(gaps) > 1 else "The cue-swap gap"
    verdict = " That interval does not allow for picking the largest, so it may be chance." if len(gaps) > 1 else ""
    return [
        f"{which} is {with_interval(gap, signed=True)} options, for {entry} on {gap_words(name)}."
        + (verdict if excludes_zero(gap) else " It may be noise.")
    ]
