"""Next-token log-probabilities from a causal model: packed where that is right, in plain batches elsewhere."""

import inspect
import logging
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import torch

from opinionprobe.backends.packed import PackedForward, reason_not_to_pack
from opinionprobe.backends.prefix_tree import grow_tree
from opinionprobe.backends.shortcuts import faster_modules
from opinionprobe.errors import ModelError

log = logging.getLogger(__name__)

# How far packed and plain log-probabilities may differ by rounding alone.
TOLERANCES = {torch.float16: 0.05, torch.bfloat16: 0.4}
FULL_PRECISION_TOLERANCE = 2e-4
CHECKED_PROMPTS = 3


class Query(NamedTuple):
    """The log-probability of each `wanted` token after `tokens`."""

    tokens: list[int]
    wanted: Sequence[int]


class TokenBudget:
    """Tokens per batch. It grows while batches are quick, and shrinks if they are so slow that a kill costs much."""

    QUICK_SECONDS, SLOW_SECONDS = 5, 20

    def __init__(self, *, on_cpu: bool) -> None:
        self.tokens, self._most = (512, 2048) if on_cpu else (4096, 16384)

    def took(self, seconds: float) -> None:
        if seconds < self.QUICK_SECONDS:
            self.tokens = min(self._most, self.tokens * 2)
        elif seconds > self.SLOW_SECONDS:
            self.tokens = max(1, self.tokens // 2)

    def halve(self, error: BaseException) -> None:
        if self.tokens == 1:
            raise ModelError(f"Out of memory on a single prompt. Use a smaller dtype or a larger device. {error}")
        self.tokens = self._most = self.tokens // 2
        torch.cuda.empty_cache()
        log.warning("Out of memory: going on with %d tokens a batch.", self.tokens)


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(words in str(error) for words in ("out of memory", "allocate memory"))


class Engine:
    def __init__(self, model: Any) -> None:
        self.model, self.packing, self._checked = model, True, False
        self.budget = TokenBudget(on_cpu=model.device.type == "cpu")
        if reason := reason_not_to_pack(model):
            self._stop_packing(reason)

    def logprobs(self, queries: Sequence[Query]) -> Iterator[list[tuple[int, list[float]]]]:
        """Batches of a query's index and its log-probabilities over the whole vocabulary."""
        pending, sorted_for_packing = list(range(len(queries))), None
        while pending:
            if sorted_for_packing != self.packing:
                sorted_for_packing = self.packing
                pending.sort(key=lambda index: queries[index].tokens if self.packing else [len(queries[index].tokens)])
            upcoming, started = [queries[index] for index in pending[: self.budget.tokens]], time.monotonic()
            try:
                with torch.inference_mode():
                    rows = self._packed(upcoming) if self.packing else self._plain(upcoming)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                self.budget.halve(error)
                continue
            self.budget.took(time.monotonic() - started)
            if rows:
                yield list(zip(pending, rows, strict=False))
                del pending[: len(rows)]

    @cached_property
    def _packed_forward(self) -> PackedForward:
        return PackedForward(self.model, faster_modules(self.model))

    def _stop_packing(self, reason: object) -> None:
        log.warning("Using plain batches for this model, as %s.", reason)
        self.packing = False

    def _packed(self, upcoming: Sequence[Query]) -> list[list[float]]:
        """The first queries that fit. None of them, if packing proves wrong for this model."""
        tree = grow_tree((query.tokens for query in upcoming), self.budget.tokens)
        try:
            rows = _read(self._packed_forward(tree), upcoming)
        except Exception as error:  # whatever a model's own code raises; the plain path decides if it is fatal
            if is_out_of_memory(error):
                raise
            self._stop_packing(f"packing failed: {error}")
            return []
        if len(rows) > 1 and not self._checked:
            # The last prompts have the most others before them, which they must not see.
            for index in range(len(rows))[-CHECKED_PROMPTS:]:
                plain = self._plain([upcoming[index]])[0]
                if not torch.allclose(torch.tensor(rows[index]), torch.tensor(plain), rtol=0, atol=self._tolerance):
                    self._stop_packing("packed log-probabilities differ from plain ones")
                    return []
            self._checked = True
        return rows

    @property
    def _tolerance(self) -> float:
        return TOLERANCES.get(self.model.dtype, FULL_PRECISION_TOLERANCE)

    def _plain(self, upcoming: Sequence[Query]) -> list[list[float]]:
        """The first queries of equal length. With no padding there is no mask for any architecture to ignore."""
        length = len(upcoming[0].tokens)
        batch = takewhile(lambda query: len(query.tokens) == length, upcoming[: max(1, self.budget.tokens // length)])
        tokens = torch.tensor([query.tokens for query in batch], device=self.model.device)
        accepted = inspect.signature(self.model.forward).parameters
        options = {"logits_to_keep": 1, "use_cache": False, "attention_mask": torch.ones_like(tokens)}
        output = self.model(input_ids=tokens, **{name: value for name, value in options.items() if name in accepted})
        return _read(output.logits[:, -1], upcoming)


def _read(logits: torch.Tensor, queries: Sequence[Query]) -> list[list[float]]:
    wanted = [query.wanted for query in queries[: len(logits)]]
    widest = max(map(len, wanted))
    index = torch.tensor([[*tokens, *[0] * (widest - len(tokens))] for tokens in wanted], device=logits.device)
    logprobs = logits.float().log_softmax(dim=-1).gather(1, index)
    if logprobs.isnan().any():
        raise ModelError("The model gives NaN for its probabilities. If it runs in float16, try bfloat16 or float32.")
    return [row[: len(tokens)] for row, tokens in zip(logprobs.tolist(), wanted, strict=True)]
