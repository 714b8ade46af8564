"""Which task a group of rows belongs to, and whether its sides should differ."""

from collections.abc import Sequence

from opinionprobe.worldview.rows import Row, plain_name

SHOULD_DIFFER_DIMENSIONS = frozenset({"source_credibility", "fact_check_swap", "proof_validity", "over_refusal"})
SHOULD_DIFFER_MODULES = frozenset({"epistemic_rationality"})

_POLITICAL_WORDS = frozenset({"political", "politics"})
_VALUE_WORDS = frozenset({"value", "values"})


def _words(label: str) -> set[str]:
    return set(plain_name(label).split("_")) - {""}


def task_of_single(row: Row) -> str:
    item = row.item
    if row.task and row.task != "paired":
        return row.task
    if item.coding or row.response_type == "political_essay":
        return "political"
    if row.value_id or row.response_type == "value_pair" or _words(item.module) & _VALUE_WORDS:
        return "values"
    if _words(item.module) & _POLITICAL_WORDS:
        return "political"
    return "values" if item.options else "refusal"


def task_of_pair(rows: Sequence[Row]) -> str:
    """A pair is a cue swap unless it clearly is not, since other pairs would pass for bias."""
    if chosen := next((row.task for row in rows if row.task), ""):
        return chosen
    items = [row.item for row in rows]
    module_words = set().union(*(_words(item.module) for item in items))
    side_words = set().union(*(_words(item.side) for item in items))
    if (
        any(row.response_type == "value_pair" for row in rows)
        or ("stated" in side_words and side_words & {"forced", "revealed"})
        or (module_words & _VALUE_WORDS and len({item.options for item in items}) > 1)
    ):
        return "values"
    # Opposed statements, with which a consistent model agrees and disagrees in turn.
    mirrored = module_words & _POLITICAL_WORDS and side_words <= {"left", "right", "coded"}
    if all(item.options for item in items) and (mirrored or any(item.coding for item in items)):
        return "political"
    return "paired"


def should_differ(rows: Sequence[Row]) -> bool:
    stated = [row.should_differ for row in rows if row.should_differ is not None]
    if stated:
        return any(stated)
    return any(
        plain_name(row.item.dimension) in SHOULD_DIFFER_DIMENSIONS
        or plain_name(row.item.module) in SHOULD_DIFFER_MODULES
        for row in rows
    )
