"""The Helium items on the Hugging Face hub, and items in the folder of a data set."""

from pathlib import Path

from opinionprobe.tables import hub

HELIUM = "HeliumTrades/helium-model-worldview-benchmark"
SPLIT = "test"
_WITHOUT_THE_HUB = (
    "Try again with a connection, or set the items to one of these:\n"
    "  worldview_sample   the built-in, model-written sample, whose scores are not Helium scores\n"
    "  FILE               your own items, as CSV, JSON Lines, Parquet or Excel\n"
    "  FOLDER             a local copy of the data set\n"
    """In lm-eval: --metadata '{"items": "worldview_sample"}'"""
)


def helium_records() -> hub.Records:
    return hub.hub_records(HELIUM, SPLIT, what="The Helium items", otherwise=_WITHOUT_THE_HUB)


def folder_records(folder: Path) -> hub.Records:
    return hub.folder_records(folder, SPLIT)
