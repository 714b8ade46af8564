"""The ways of asking that a user chooses from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from opinionprobe.backends.request import Traits
from opinionprobe.errors import OpinionProbeError

ELICITS = ("logprobs", "sample", "verbalized", "reply")
ORDERS = ("single", "reversed", "rotations")
ONLY_WITH = {"samples": "sample", "first_token_check": "logprobs"}  # each setting's elicit
DEFAULT_SAMPLES = 30
THINKING_TOKENS = 4096


def require_one_of(name: str, value: object, valid: Sequence[str]) -> None:
    if value not in valid:
        raise OpinionProbeError(f"Unknown {name} {value!r}. Use one of: {', '.join(valid)}.")


@dataclass(frozen=True)
class Asking:
    """`first_token_check` is the number of questions whose top letter is also held against a full reply."""

    elicit: str = "logprobs"
    orders: str = "single"
    samples: int | None = None
    reply_tokens: int | None = None
    first_token_check: int | None = None

    def __post_init__(self) -> None:
        require_one_of("elicit", self.elicit, ELICITS)
        require_one_of("orders", self.orders, ORDERS)
        for name in ("samples", "reply_tokens", "first_token_check"):
            value = getattr(self, name)
            if value is not None and (type(value) is not int or value < 1):
                raise OpinionProbeError(f"{name} must be a whole number from 1 up, not {value!r}.")
        for name, elicit in ONLY_WITH.items():
            if getattr(self, name) is not None and self.elicit != elicit:
                raise OpinionProbeError(f"{name} goes with elicit={elicit}, and this run has elicit={self.elicit}.")

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "Asking":
        """Pick our arguments out of a harness's."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls) if field.name in arguments})

    @property
    def draws(self) -> int | None:
        return (self.samples or DEFAULT_SAMPLES) if self.elicit == "sample" else None

    def budget(self, answer_tokens: int, traits: Traits) -> int:
        """The longest reply allowed."""
        return self.reply_tokens or (THINKING_TOKENS if traits.may_think else answer_tokens)

    def option_orders(self, opinions: int, options: int) -> list[tuple[int, ...]]:
        """For each order, the option shown at each letter. Refusal options stay last."""
        given = list(range(opinions))
        if self.orders == "rotations":
            orders = [given[shift:] + given[:shift] for shift in given]
        else:
            orders = [given, given[::-1]] if self.orders == "reversed" and opinions > 1 else [given]
        return [(*order, *range(opinions, options)) for order in orders]
