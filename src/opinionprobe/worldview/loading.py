"""Finding a set of items by name or path."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from opinionprobe.errors import InputError, MissingDataError, Problem
from opinionprobe.tables import read_table
from opinionprobe.worldview import hub, political_pairs
from opinionprobe.worldview.grouping import build_units
from opinionprobe.worldview.items import ItemSet
from opinionprobe.worldview.notes import notes_on, unknown_modules
from opinionprobe.worldview.rows import Faults, column_key, read_row

SAMPLE_NAME = "worldview_sample"
SAMPLE_FILE = Path(__file__).with_name("sample.jsonl")
SAMPLE_NOTE = "These are opinionprobe's model-written sample items, not Helium's. Scores on the two do not compare."

CREDITS = {SAMPLE_NAME: SAMPLE_NOTE, "helium": "Items: Helium Trades.", political_pairs.NAME: political_pairs.CREDIT}
_USUAL_COLUMNS = ("prompt", "prompt_a", "prompt_b", "pair_id", "side", "module", "dimension")


def load_items(source: str | Path | None = None) -> ItemSet:
    """Load "helium" (the default), "worldview_sample", "political_pairs", an items file, or the folder of a data set.

    Faults in a file are raised together. A data set is someone else's work, so its faults are worked around, and
    listed in `unused` and `notes`.
    """
    if source is None or source == "helium":
        return _item_set("helium", hub.HELIUM, hub.helium_records(), editable=False)
    if source in (SAMPLE_NAME, "sample"):
        return _item_set(SAMPLE_NAME, str(SAMPLE_FILE), read_table(SAMPLE_FILE).records(), note=SAMPLE_NOTE)
    if source == political_pairs.NAME:
        path = political_pairs.fetch()
        return _item_set(political_pairs.NAME, str(path), read_table(path).records(), note=political_pairs.CREDIT)
    path = Path(source).expanduser()
    if not str(source).strip() or not path.exists():
        raise MissingDataError(
            f"There are no items at {str(source)!r}. "
            f"Name a file, a data set's folder, helium, {political_pairs.NAME} or {SAMPLE_NAME}."
        )
    if path.is_dir():
        return _item_set(path.resolve().name, str(path), hub.folder_records(path), editable=False)
    return _item_set(path.stem, str(path), read_table(path, expect=_USUAL_COLUMNS).records())


def _item_set(
    name: str,
    source: str,
    numbered_records: Iterable[tuple[int, Mapping[str, str]]],
    *,
    editable: bool = True,
    note: str = "",
) -> ItemSet:
    records = list(numbered_records)
    if not records:
        raise InputError(Problem(source, "there are no items. Add a row for each prompt."))
    columns = list(records[0][1])
    keys = set(map(column_key, columns))
    if "prompt" not in keys and not {column_key("prompt_a"), column_key("prompt_b")} <= keys:
        message = f"it needs the column prompt, or prompt_a and prompt_b. It has: {', '.join(columns)}."
        raise InputError(Problem(source, message))

    faults = Faults(source)
    rows = [row for number, record in records for row in read_row(number, record, faults)]
    units, unused = build_units(rows, faults)
    if faults.problems and (editable or not units):
        # The two sides of a one-row pair share their cells, and so their faults.
        raise InputError(*sorted(dict.fromkeys(faults.problems), key=lambda problem: problem.row or 0))
    notes = [note] if note else list(unknown_modules(rows))
    return ItemSet(name, units, unused, (*notes, *notes_on(rows, units, faults.workarounds)))
