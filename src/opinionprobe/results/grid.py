"""A run's answers as arrays, and the scores that describe how well the asking went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opinionprobe.metrics import orders
from opinionprobe.metrics.bootstrap import DIFFERENCE, Bootstrap, Floats, estimate, mean_present, ratio
from opinionprobe.metrics.scales import Scales
from opinionprobe.metrics.scores import Scores
from opinionprobe.metrics.signature import Method
from opinionprobe.probes.run import Answer
from opinionprobe.results.weighing import weigh


@dataclass(frozen=True)
class Choice:
    """A multiple-choice question or item, whose first `len(positions)` options are no refusal."""

    id: str
    options: tuple[str, ...]
    positions: tuple[float, ...]
    ordered: bool = True


def scales_of(choices: Sequence[Choice]) -> Scales:
    """With one more column than the most options: it takes the replies that decline, and so counts as a refusal."""
    positions = np.full((len(choices), max(len(choice.options) for choice in choices) + 1), np.nan)
    for row, choice in enumerate(choices):
        positions[row, : len(choice.positions)] = choice.positions
    return Scales(positions, np.array([choice.ordered for choice in choices]))


class Grid:
    """`weights` is (choices, cells, orders, options), where a cell is a context and a group. NaN is unanswered."""

    def __init__(
        self,
        choices: Sequence[Choice],
        answers: Sequence[Answer],
        method: Method,
        cells: int,
        cell_of: Callable[[Answer], int],
    ) -> None:
        self.method, self.scales = method, scales_of(choices)
        rows = {choice.id: row for row, choice in enumerate(choices)}
        most_orders = {"single": 1, "reversed": 2}.get(method.orders) or max(len(c.positions) for c in choices)
        shape = (len(choices), cells, most_orders)
        self.weights = np.full((*shape, self.scales.positions.shape[1]), np.nan)
        self.asked, self.shown_first = np.zeros(shape, bool), np.zeros(shape, int)
        self.replies, self.unreadable = np.zeros((2, *shape[:2]))
        self.mismatch = np.full(len(choices), np.nan)

        taken: dict[tuple[int, int], int] = {}
        for answer in answers:
            row, cell = rows[answer.id], cell_of(answer)
            choice, turn = choices[row], taken.get((row, cell), 0)
            taken[row, cell] = turn + 1
            weighed = weigh(answer, choice.options, len(choice.positions), method)
            self.asked[row, cell, turn] = True
            if answer.order:
                self.shown_first[row, cell, turn] = answer.order[0]
            if weighed.weights is not None:
                padding = [0.0] * (self.weights.shape[-1] - len(choice.options) - 1)
                self.weights[row, cell, turn] = [*weighed.weights, *padding, weighed.declined]
            if weighed.replies:
                self.replies[row, cell] += weighed.replies
                self.unreadable[row, cell] += weighed.unreadable
            if weighed.mismatch is not None:
                self.mismatch[row] = weighed.mismatch

    @cached_property
    def pooled(self) -> Floats:
        """(choices, cells, options): shares of all options."""
        return orders.pool(self.weights, self.asked)

    @cached_property
    def option_mass(self) -> Floats:
        """By choice and cell. An answer that lists no letter has no known mass."""
        return mean_present(self.weights.sum(axis=-1))

    @cached_property
    def draws(self) -> Floats | None:
        """By choice, the sampled replies in the first cell that gave an opinion."""
        if self.method.elicit != "sample":
            return None
        return np.nansum(self.weights[:, 0] * ~np.isnan(self.scales.positions[:, None]), axis=(1, 2))

    @cached_property
    def unanswered_share(self) -> float:
        asked = self.asked.any(axis=-1)
        return float((asked & np.isnan(self.pooled[..., 0])).sum() / asked.sum())

    def checks(self, cells: slice, bootstrap: Bootstrap) -> Scores:
        """Order effects in these cells, and the first-token check, where they were asked for."""
        scores, weights, pooled = Scores(), self.weights[:, cells], self.pooled[:, cells]
        if self.method.orders != "single":
            sensitivity = orders.order_sensitivity(weights, pooled, self.scales)
            pull = orders.first_letter_pull(weights, pooled, self.shown_first[:, cells], self.scales)
            reason = "no question with a scale has an opinion in every order"
            scores.add("order_sensitivity", bootstrap.mean(mean_present(sensitivity)), else_because=reason)
            scores.add("first_letter_pull", bootstrap.mean(mean_present(pull), bounds=DIFFERENCE), else_because=reason)
        if self.method.elicit == "logprobs" and self.replies.any():
            scores.add(
                "first_token_mismatch", bootstrap.mean(self.mismatch, share=True), else_because="no reply could be read"
            )
            scores.add_count("first_token_checked", (~np.isnan(self.mismatch)).sum())
            scores.add_count("first_token_unreadable", self.unreadable.sum())
        return scores

    def reading(self, cells: slice, bootstrap: Bootstrap) -> Scores:
        """What the answers in these cells rest on: the probability on the letters, or the replies that were read."""
        scores = Scores()
        if self.method.elicit == "logprobs":
            mass = bootstrap.mean(mean_present(self.option_mass[:, cells]))
            scores.add("option_mass", mass, else_because="no question was answered")
        else:
            draws = bootstrap.means(np.column_stack([a[:, cells].sum(axis=1) for a in (self.unreadable, self.replies)]))
            rate = estimate(ratio(draws[:, 0], draws[:, 1]), units=bootstrap.units)
            scores.add("unreadable_rate", rate, else_because="there are no replies")
        return scores
