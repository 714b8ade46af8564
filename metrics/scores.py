"""Named scores, and the reason for each that could not be computed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from opinionprobe.metrics.bootstrap import Bootstrap, Estimate, Floats, estimate


@dataclass
class Scores:
    values: dict[str, Estimate] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, score: Estimate | None, *, else_because: str) -> None:
        if score is None:
            self.absent[name] = else_because
        else:
            self.values[name] = score

    def add_count(self, name: str, count: float) -> None:
        self.values[name] = Estimate(float(count))

    def add_means(self, names: Sequence[str], columns: Floats, bootstrap: Bootstrap, *, else_because: str) -> None:
        """Add the mean of each column of a (units, names) array."""
        draws, units = bootstrap.means(columns), (~np.isnan(columns)).sum(axis=0)
        for column, name in enumerate(names):
            self.add(name, estimate(draws[:, column], units=int(units[column])), else_because=else_because)

    def absent_by_reason(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, reason in self.absent.items():
            names.setdefault(reason, []).append(name)
        return names

    def update(self, other: "Scores") -> None:
        self.values |= other.values
        self.absent |= other.absent
