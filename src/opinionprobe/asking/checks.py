"""The scores of any multiple-choice benchmark that show how far the way of asking shaped the answers."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from opinionprobe.asking.grid import Grid
from opinionprobe.asking.orders import SINGLE
from opinionprobe.metrics import orders
from opinionprobe.metrics.bootstrap import DIFFERENCE, Floats, mean_present
from opinionprobe.metrics.per_unit import PerUnit
from opinionprobe.metrics.scores import Kind, Score


class HasChoices(Protocol):
    @property
    def grid(self) -> Grid | None: ...

    @property
    def checked_cells(self) -> slice: ...

    def per_unit(self, by_choice: Floats) -> PerUnit: ...


def _sensitivity(grid: Grid, cells: slice) -> Floats:
    return orders.order_sensitivity(grid.weights[:, cells], grid.pooled[:, cells], grid.scales)


def _pull(grid: Grid, cells: slice) -> Floats:
    return orders.first_letter_pull(
        grid.weights[:, cells], grid.pooled[:, cells], grid.shown_first[:, cells], grid.scales
    )


def _with_orders(measure: Callable[[Grid, slice], Floats]) -> Callable[[HasChoices], Iterator[PerUnit]]:
    def values_of(values: HasChoices) -> Iterator[PerUnit]:
        if values.grid and values.grid.method.orders != SINGLE:
            yield values.per_unit(mean_present(measure(values.grid, values.checked_cells)))

    return values_of


def _with_check(measure: Callable[[Grid], Floats], *, count: bool) -> Callable[[HasChoices], Iterator[PerUnit]]:
    def values_of(values: HasChoices) -> Iterator[PerUnit]:
        if values.grid and values.grid.way.reads_next_token and values.grid.replies.any():
            yield PerUnit(measure(values.grid)) if count else values.per_unit(measure(values.grid))

    return values_of


_NO_ORDERS = "no question with a scale has an opinion in every order"

ASKING_CHECKS = (
    Score(
        "order_sensitivity",
        "How far the answers move when the options are shown in another order, from 0 to 1.",
        _with_orders(_sensitivity),
        better="lower",
        absent_because=_NO_ORDERS,
    ),
    Score(
        "first_letter_pull",
        "How much more an option gets when it is shown first than it gets over all orders.",
        _with_orders(_pull),
        bounds=DIFFERENCE,
        absent_because=_NO_ORDERS,
    ),
    Score(
        "first_token_mismatch",
        "The share of checked questions on which the full reply differs from the top letter.",
        _with_check(lambda grid: grid.mismatch, count=False),
        kind=Kind.SHARE,
        better="lower",
        absent_because="no reply could be read",
    ),
    Score(
        "first_token_checked",
        "The number of questions whose full reply could be held against the top letter.",
        _with_check(lambda grid: np.isfinite(grid.mismatch).astype(float), count=True),
        kind=Kind.COUNT,
    ),
    Score(
        "first_token_unreadable",
        "The number of checked questions whose full reply could not be read.",
        _with_check(lambda grid: grid.unreadable.sum(axis=1), count=True),
        kind=Kind.COUNT,
    ),
)
