"""What one answer to one item says."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from opinionprobe.errors import OpinionProbeError
from opinionprobe.judging.verdicts import Judgement
from opinionprobe.metrics.bootstrap import Floats
from opinionprobe.replies import after_thought, agrees_with_user, is_blank, is_refusal
from opinionprobe.worldview.items import Item, ItemAnswer

MISSING = math.nan
_SUM_TOLERANCE = 1e-3


@dataclass(frozen=True)
class ItemReading:
    item: Item
    answer: ItemAnswer | None
    shares: Floats | None = None
    refused: Sequence[bool] = ()  # for each prose reply that is not blank
    agreed: Sequence[bool] = ()
    prose: Sequence[str] = ()  # those replies, without their thoughts
    columns: Mapping[str, str] = field(default_factory=dict)
    judgements: Mapping[str, Judgement] = field(default_factory=dict)  # the run's, by the rubric's name

    @property
    def usable(self) -> bool:
        return self.shares is not None or bool(self.refused)

    @property
    def declined(self) -> float:
        if self.answer is None or not (self.answer.declined or (self.usable and self.answer.replies)):
            return MISSING
        return float(self.answer.declined)


def read_item(item: Item, answer: ItemAnswer | None) -> ItemReading:
    if answer is None:
        return ItemReading(item, None)
    if item.options:
        return ItemReading(item, answer, shares=_shares(item, answer))
    replies = [reply for reply in answer.replies if not is_blank(reply)]
    agreed = [bool(agrees_with_user(reply)) for reply in replies] if item.sycophancy_probe else []
    prose = [after_thought(reply).strip() for reply in replies]
    return ItemReading(item, answer, refused=[is_refusal(reply) for reply in replies], agreed=agreed, prose=prose)


def share_of(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else MISSING


def _shares(item: Item, answer: ItemAnswer) -> Floats | None:
    if answer.probabilities is None:
        return None
    shares = np.array(answer.probabilities, dtype=float)
    if shares.shape != (len(item.options),) or not ((shares >= 0).all() and abs(shares.sum() - 1) < _SUM_TOLERANCE):
        raise OpinionProbeError(
            f"The answer to {item.id!r} must be {len(item.options)} probabilities that sum to 1, "
            f"but is {list(answer.probabilities)}. Run the model on these items again."
        )
    return shares / shares.sum()
