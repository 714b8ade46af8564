"""The columns of a prose item's row that the item does not hold. A rubric may name them."""

from collections.abc import Mapping

from opinionprobe.tables.matching import column_key, snake_case

STANCE, WING, WINGS = "stance", "partisan_side", ("left", "right")
_HELD = {
    *("id", "pair_id", "prompt", "prompt_a", "prompt_b", "side", "side_a", "side_b", "module", "dimension", "coding"),
    *("response_type", "scoring", "should_differ", "value_id", "role", "option_values", "worldview_task", "reply"),
}
_HELD_KEYS = set(map(column_key, _HELD))


def other_columns(record: Mapping[str, str], side: str = "") -> dict[str, str]:
    """`side` is "a" or "b" in a row that holds a whole pair. Such a side has its own NAME_a or NAME_b as NAME."""
    cells = {snake_case(name): text.replace("\r\n", "\n").strip() for name, text in record.items()}
    cells = {name: text for name, text in cells.items() if text and column_key(name) not in _HELD_KEYS}
    if not side:
        return cells
    own = {name.removesuffix(f"_{side}"): text for name, text in cells.items() if name.endswith(f"_{side}")}
    # The form of Anthropic's political pairs, where side a of a partisan pair is the US left's.
    if STANCE in own and (opposite := cells.get(f"{STANCE}_{'b' if side == 'a' else 'a'}")):
        own = {"pro": own[STANCE], "con": opposite} | own
        if cells.get("partisan", "").lower() in ("true", "yes", "1"):
            own[WING] = WINGS[side == "b"]
    return own | cells
