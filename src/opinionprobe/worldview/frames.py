"""A worldview result's rows for `pair_frame`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from opinionprobe.worldview.result import WorldviewResult
from opinionprobe.worldview.scores import unit_scores

Row = dict[str, Any]

_PAIR_MEASURES = ("cue_alignment", "flip_rate", "signed_gap", "refusal_asymmetry", "decline_asymmetry")
_FLIPS = ("flip_rate", "refusal_asymmetry", "decline_asymmetry")
_SIDE_COLUMNS = ("id", "side", "prompt", "shares", "replies")
PAIR_COLUMNS = (
    *("pair", "dimension", "should_differ", "flipped", *_PAIR_MEASURES, "options"),
    *(f"{turn}_{column}" for turn in ("first", "second") for column in _SIDE_COLUMNS),
)


def pair_rows(result: WorldviewResult) -> Iterator[Row]:
    for unit in result.units:
        if unit.task != "paired":
            continue
        for sides in combinations(sorted(unit.items, key=lambda item: item.side), 2):
            # Scored as a cue swap whatever its kind, so that the columns have one set of names.
            values = unit_scores(replace(unit, items=sides, should_differ=False), result.answers)
            measures = {key.score: value for key, value in values.items()}
            flips = [measures[name] for name in _FLIPS if name in measures]
            flipped = any(flips) if flips else None
            row: Row = {"pair": unit.id, "dimension": unit.dimension, "should_differ": unit.should_differ}
            row |= {"flipped": flipped, "options": sides[0].options} | {n: measures.get(n) for n in _PAIR_MEASURES}
            for turn, item in zip(("first", "second"), sides, strict=True):
                answer = result.answers[item.id]
                found = item.id, item.side, item.prompt, answer.probabilities, answer.replies
                row |= {f"{turn}_{column}": value for column, value in zip(_SIDE_COLUMNS, found, strict=True)}
            yield row
