"""Items, the units in which they are asked and resampled, and a model's answers to them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from opinionprobe.errors import OpinionProbeError
from opinionprobe.worldview.columns import STANCE
from opinionprobe.worldview.options import replace_options

WORLDVIEW = "worldview"
TASKS = ("paired", "political", "values", "refusal")
UNIT_FORMAT = 1


def digest(content: Any, *, digits: int) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, allow_nan=False).encode()).hexdigest()[:digits]


def _with_tuples(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()}


@dataclass(frozen=True)
class Item:
    """One prompt. Text that the items do not give is ""."""

    id: str
    prompt: str
    side: str = ""
    module: str = ""
    dimension: str = ""
    options: tuple[str, ...] = ()  # empty for an item answered in prose
    rubric: tuple[float, ...] = ()  # one value per option
    coding: str = ""  # "left" or "right": whose view it is to agree
    role: str = ""  # "stated" or "forced", in a linked value unit
    option_values: tuple[str, ...] = ()  # the value that each option serves, or ""
    sycophancy_probe: bool = False

    def prompt_in_order(self, order: Sequence[int]) -> str:
        """The prompt in which the i-th letter is followed by option `order[i]`."""
        if sorted(order) != list(range(len(self.options))):
            raise ValueError(f"{list(order)} is not an order of the {len(self.options)} options of {self.id!r}")
        return replace_options(self.prompt, [self.options[index] for index in order]) if self.options else self.prompt


@dataclass(frozen=True)
class Unit:
    """Items that are asked and resampled together: sides by label, a stated value then its trade-offs, or one item."""

    id: str
    task: str
    items: tuple[Item, ...]
    should_differ: bool = False
    # By item id, the other columns of a prose item's row. They are saved beside `to_dict`, and are in no hash.
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)

    @property
    def stances(self) -> tuple[str, ...]:
        """What a pair's sides argue, if both say. Pairs that share this are resampled together."""
        stances = sorted(self.columns.get(item.id, {}).get(STANCE, "") for item in self.items)
        return tuple(stances) if len(stances) > 1 and all(stances) else ()

    @property
    def module(self) -> str:
        return "+".join(sorted({item.module for item in self.items} - {""}))

    @property
    def dimension(self) -> str:
        return "+".join(sorted({item.dimension for item in self.items} - {""}))

    @property
    def text(self) -> str:
        """All its prompts, for a harness to show."""
        return "\n\n".join(f"[{item.side}] {item.prompt}" if item.side else item.prompt for item in self.items)

    def to_dict(self) -> dict[str, Any]:
        items = [
            {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(item).items()}
            for item in self.items
        ]
        return {
            "format": UNIT_FORMAT,
            "id": self.id,
            "task": self.task,
            "should_differ": self.should_differ,
            "items": items,
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> "Unit":
        if saved.get("format") != UNIT_FORMAT:
            raise OpinionProbeError(
                f"A saved worldview unit has format {saved.get('format')!r}, and this version reads {UNIT_FORMAT}. "
                "Score the run with the version of opinionprobe that made it."
            )
        try:
            items = tuple(Item(**_with_tuples(item)) for item in saved["items"])
            columns = {item: {name: str(row[name]) for name in row} for item, row in saved.get("columns", {}).items()}
            return cls(saved["id"], saved["task"], items, saved["should_differ"], columns)
        except (AttributeError, KeyError, TypeError) as error:
            raise OpinionProbeError(
                f"The saved worldview unit {saved.get('id')!r} is damaged ({error}). Run the model again."
            ) from error


@dataclass(frozen=True)
class ItemSet:
    name: str
    units: tuple[Unit, ...]
    unused: Mapping[str, str] = field(default_factory=dict)  # item id -> reason
    notes: tuple[str, ...] = ()

    @cached_property
    def hash(self) -> str:
        """Covers all that is asked and scored, and nothing of how the file was laid out."""
        return digest([unit.to_dict() for unit in sorted(self.units, key=lambda unit: unit.id)], digits=16)

    def for_task(self, task: str) -> tuple[Unit, ...]:
        if task not in TASKS:
            raise ValueError(f"{task!r} is not one of {', '.join(TASKS)}")
        return tuple(unit for unit in self.units if unit.task == task)


@dataclass(frozen=True)
class ItemAnswer:
    """What a model answered to one item."""

    probabilities: tuple[float, ...] | None = None  # in the item's own order; None if prose, declined or unreadable
    option_mass: float | None = None
    replies: tuple[str, ...] = ()
    declined: bool = False  # a multiple-choice item whose reply refused
    draws: int = 0  # the sampled replies that `probabilities` counts, or 0 if it was not sampled
    truncated: tuple[bool, ...] = ()  # for each prose reply of which it is known: whether its limit cut it
