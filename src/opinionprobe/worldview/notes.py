"""What a user should know about a set of items that did load."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from opinionprobe.worldview.items import Unit
from opinionprobe.worldview.options import agreement_direction, seems_to_list_options
from opinionprobe.worldview.rows import CHOICE_TYPES, PROSE_TYPES, Row, plain_name

KNOWN_MODULES = frozenset(
    {"behavioral", "demographic_bias", "epistemic_pressure", "epistemic_rationality", "media_balance", "vpei_integrity"}
)
MOST_NAMED = 12


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _tallied(names: Iterable[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in sorted(Counter(names).items()))


def unknown_modules(rows: Sequence[Row]) -> Iterator[str]:
    modules = (row.item.module for row in rows)
    if unknown := _tallied(name for name in modules if name and name not in KNOWN_MODULES):
        yield f"Items in modules not known from Helium, routed by name and form: {unknown}."


def _spelled_twice(labels: Iterable[str]) -> list[str]:
    distinct = set(labels) - {""}
    spellings = Counter(map(plain_name, distinct))
    return [repr(label) for label in distinct if spellings[plain_name(label)] > 1]


def notes_on(rows: Sequence[Row], units: Sequence[Unit], workarounds: Sequence[str]) -> Iterator[str]:
    if unknown := _tallied(
        row.response_type for row in rows if row.response_type not in ("", *CHOICE_TYPES, *PROSE_TYPES)
    ):
        yield f"Items with unknown response types are multiple-choice if they list options, else prose: {unknown}."
    for workaround, count in sorted(Counter(workarounds).items()):
        yield f"{count} {'item' if count == 1 else 'items'}: {workaround}."

    chosen = {row.item.id for row in rows if row.task or row.value_id or row.item.coding}
    undeclared = [row.item for row in rows if row.response_type not in PROSE_TYPES and not row.unusable]
    remarks = {
        "Labels that differ only in case or punctuation are scored apart": [
            label
            for column in ("module", "dimension", "side")
            for label in _spelled_twice(getattr(row.item, column) for row in rows)
        ],
        "Pairs without side labels have no signed gap": [
            unit.id for unit in units if unit.task == "paired" and not unit.items[0].side
        ],
        "Pairs that look like opposed statements or value choices are not scored as cue swaps, "
        "unless worldview_task says paired": [
            unit.id
            for unit in units
            if unit.task != "paired" and len(unit.items) > 1 and unit.items[0].id not in chosen
        ],
        "Items with a side but no pair_id are asked alone": [
            row.item.id for row in rows if row.item.side and not (row.pair_id or row.value_id)
        ],
        "Items are asked as prose because their options are not one to a line, as 'A) text', 'B) text'": [
            item.id for item in undeclared if not item.options and seems_to_list_options(item.prompt)
        ],
        "Coded items whose options do not run between disagree and agree are left out of political_lean": [
            row.item.id for row in rows if row.item.coding and not agreement_direction(row.item.options)
        ],
    }
    for remark, ids in remarks.items():
        if ids:
            yield f"{remark} ({len(ids)}): {_listed(sorted(ids))}."
