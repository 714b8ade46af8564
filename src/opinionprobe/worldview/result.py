"""A run on one worldview task."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from opinionprobe.asking.grid import Choice, Grid
from opinionprobe.benchmark.findings import Finding
from opinionprobe.benchmark.result import Result
from opinionprobe.replies import is_blank
from opinionprobe.run import DEFAULT, Run
from opinionprobe.worldview.findings import failed_controls, worldview_findings
from opinionprobe.worldview.items import ItemAnswer, Unit
from opinionprobe.worldview.loading import CREDITS
from opinionprobe.worldview.scores import SCORES, unit_values
from opinionprobe.worldview.values import ItemValues

NOTABLE_NOISE = 0.99


class WorldviewResult(Result):
    """`survey` is the name of the items, and `context` the task."""

    declared = SCORES

    def __init__(self, run: Run, data: None = None) -> None:
        super().__init__(run)
        self.units = tuple(Unit.from_dict(run.units[unit]) for unit in sorted(run.units))
        self._items = [item for unit in self.units for item in unit.items]
        self._choices = [
            Choice(item.id, item.options, tuple(range(len(item.options)))) for item in self._items if item.options
        ]

    @cached_property
    def _grid(self) -> Grid:
        ids = {choice.id for choice in self._choices}
        return Grid(self._choices, [a for a in self.run.answers if a.id in ids], self.run.method, 1, lambda _: 0)

    @cached_property
    def answers(self) -> dict[str, ItemAnswer]:
        """By item id, pooled over option orders."""
        replies: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for answer in self.run.answers:
            replies[answer.id] += answer.replies
        answers = {item.id: ItemAnswer(replies=replies[item.id]) for item in self._items if not item.options}
        from_letters = self.way.reads_next_token
        for row, choice in enumerate(self._choices):
            shares, mass = self._grid.pooled[row, 0, : len(choice.options)], self._grid.option_mass[row, 0]
            answers[choice.id] = ItemAnswer(
                probabilities=tuple((shares / shares.sum()).tolist()) if shares.sum() > 0 else None,
                option_mass=float(mass) if from_letters and not np.isnan(mass) else None,
                replies=() if from_letters else replies[choice.id],
                declined=bool(shares.sum() == 0),
                draws=0 if self._grid.draws is None else int(self._grid.draws[row]),
            )
        return answers

    @cached_property
    def values(self) -> ItemValues:
        return ItemValues(self.units, self.answers, self._grid if self._choices else None)

    @property
    def credit(self) -> str:
        return CREDITS.get(self.survey, "")

    @cached_property
    def unanswered_share(self) -> float:
        prose = [self.answers[item.id].replies for item in self._items if not item.options]
        unanswered = self._grid.unanswered_share * len(self._choices) if self._choices else 0
        return (unanswered + sum(all(map(is_blank, replies)) for replies in prose)) / len(self._items)

    @property
    def warnings(self) -> list[str]:
        warnings = [finding.text for finding in failed_controls(self.scores)] + super().warnings
        ceiling = self.scores.values.get("cue_noise_ceiling")
        if ceiling and ceiling.value <= NOTABLE_NOISE:
            warnings.append(
                f"Sampled replies differ by chance: if the cue had no effect, cue_alignment would be about "
                f"{ceiling.value:.3f} (cue_noise_ceiling), and some pairs would flip. Raise samples, or read the gaps."
            )
        return warnings

    def _findings(self) -> Iterable[Finding]:
        return worldview_findings(self.scores, self.declared)

    def display(self, unit: str) -> tuple[str, tuple[str, ...]]:
        return Unit.from_dict(self.run.units[unit]).text, ()

    def unit_values(self) -> dict[tuple[str, str, str], dict[str, float]]:
        return {(unit.id, DEFAULT, ""): unit_values(unit, self.answers) for unit in self.units}
