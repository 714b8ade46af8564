"""A team's schema, and a copy of it with our entries added."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dacite
import yaml
from helm.benchmark.presentation.schema import Schema

from opinionprobe.errors import InputError, Problem
from opinionprobe.helm_ext.leaderboard import internals
from opinionprobe.helm_ext.leaderboard.schema import SECTIONS, Entries

log = logging.getLogger(__name__)

# HELM ignores this key. It lists what a merge added, so that a merged schema can be merged into again.
ADDED_KEY = "opinionprobe"
MERGED_FORMAT = 1


def read_their_schema(path: Path) -> dict[str, Any]:
    """Its content, less what an earlier merge added. The faults that HELM finds in it are logged."""
    try:
        content = path.read_bytes()
        raw = json.loads(content) if path.suffix == ".json" else yaml.safe_load(content)
        if not isinstance(raw, dict) or not raw.keys() & set(SECTIONS):
            raise ValueError(f"it has none of {', '.join(SECTIONS)}")
        parsed(raw)
        raw = _without_ours(raw)
    except OSError as error:
        raise InputError(Problem(path, f"cannot be read ({error.strerror}). Check --schema-path.")) from None
    except (ValueError, RecursionError, yaml.YAMLError, dacite.DaciteError) as error:
        reason = " ".join(str(error).split())[:300]
        raise InputError(Problem(path, f"is not a HELM schema ({reason}). Mend it, or give another.")) from None
    for fault in internals.schema_faults(parsed(raw)):
        log.warning("%s has a fault of its own: %s", path, fault)
    return raw


def parsed(raw: dict[str, Any]) -> Schema:
    return dacite.from_dict(Schema, raw)


def _without_ours(raw: dict[str, Any]) -> dict[str, Any]:
    added = raw.pop(ADDED_KEY, None)
    if added is None:
        return raw
    if not isinstance(added, dict) or added.get("format") != MERGED_FORMAT:
        raise ValueError(f"its {ADDED_KEY} entry is not of format {MERGED_FORMAT}, which this version reads")
    ours = {section: set(added.get(section) or ()) for section in SECTIONS}
    return raw | {
        section: [entry for entry in raw.get(section, ()) if entry["name"] not in ours[section]] for section in SECTIONS
    }


def merged(theirs: dict[str, Any], ours: Entries, path: Path | None, *, keep_their_metrics: bool) -> dict[str, Any]:
    """Ours come last, so the board opens on the same page as before."""
    taken = {section: set(_names(theirs.get(section, ()))) for section in SECTIONS}
    if keep_their_metrics:
        ours = ours | {"metrics": [metric for metric in ours["metrics"] if metric["name"] not in taken["metrics"]]}
    fixes = dict.fromkeys(SECTIONS, "Rename it.") | {"metrics": "Rename it, or give --keep-their-metrics."}
    clashes = [
        Problem(path or "The schema", f"{section} already has {name!r}, a name that our results need. {fixes[section]}")
        for section in SECTIONS
        for name in _names(ours[section])
        if name in taken[section]
    ]
    if clashes:
        raise InputError(*clashes)
    added = {"format": MERGED_FORMAT, **{section: _names(ours[section]) for section in SECTIONS}}
    return theirs | {section: [*theirs.get(section, ()), *ours[section]] for section in SECTIONS} | {ADDED_KEY: added}


def _names(entries: Sequence[dict[str, Any]]) -> list[str]:
    return [entry["name"] for entry in entries]
