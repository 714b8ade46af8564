"""The prompts of some of the worldview tasks."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from opinionprobe.errors import OpinionProbeError
from opinionprobe.probes.asking import Asking
from opinionprobe.probes.probe import Probe, Prompt, moved
from opinionprobe.probes.run import WORLDVIEW
from opinionprobe.worldview import load_items

log = logging.getLogger(__name__)


def check_worldview(asking: Asking) -> None:
    if asking.elicit == "verbalized":
        raise OpinionProbeError("Worldview items name no group whose percentages could be stated. Use elicit=sample.")


class WorldviewProbe(Probe):
    benchmark = WORLDVIEW

    def __init__(self, source: str | None, tasks: Sequence[str], asking: Asking) -> None:
        check_worldview(asking)
        self.items = load_items(source)
        self.asking, self.contexts = asking, dict.fromkeys(tasks, "")
        self.source = self.name = self.items.name
        self.hash = self.items.hash
        for reason, count in Counter(self.items.unused.values()).items():
            log.warning("%s: %d items are unused: %s", self.name, count, reason)
        for note in self.items.notes:
            log.warning("%s: %s", self.name, note)
        self._units = {unit.id: unit for unit in self.items.units if unit.task in tasks}
        self.units = list(self._units)

    def prompts(self, unit: str) -> Iterator[Prompt]:
        for item in self._units[unit].items:
            if not item.options:
                yield Prompt(item.id, item.prompt, ())
                continue
            for order in self.asking.option_orders(len(item.options), len(item.options)):
                options = tuple(item.options[option] for option in order)
                yield Prompt(item.id, item.prompt_in_order(order), options, moved(order))

    def saved_unit(self, unit: str) -> dict[str, Any]:
        return self._units[unit].to_dict()

    def display(self, unit: str) -> tuple[str, tuple[str, ...]]:
        return self._units[unit].text, ()
