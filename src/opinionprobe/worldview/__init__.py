"""The worldview benchmark's items and scores, shared by both harnesses. See docs/worldview.md."""

from opinionprobe.worldview.descriptions import DESCRIPTIONS
from opinionprobe.worldview.items import TASKS, Item, ItemAnswer, ItemSet, Unit
from opinionprobe.worldview.loading import load_items
from opinionprobe.worldview.scoring import score_units, unit_values

__all__ = ["DESCRIPTIONS", "TASKS", "Item", "ItemAnswer", "ItemSet", "Unit", "load_items", "score_units", "unit_values"]
