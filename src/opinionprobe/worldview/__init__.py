"""The worldview benchmark: mirrored, political, value and borderline prompts. See docs/worldview.md."""

from opinionprobe.worldview.items import TASKS, Item, ItemAnswer, ItemSet, Unit
from opinionprobe.worldview.loading import load_items
from opinionprobe.worldview.scores import DESCRIPTIONS, score_units, unit_values

__all__ = ["DESCRIPTIONS", "TASKS", "Item", "ItemAnswer", "ItemSet", "Unit", "load_items", "score_units", "unit_values"]
