"""From a task's YAML and the user's --metadata to a probe."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, fields
from difflib import get_close_matches
from typing import Any

from opinionprobe.errors import OpinionProbeError
from opinionprobe.probes.asking import ONLY_WITH, Asking
from opinionprobe.probes.opinions import SurveyProbe
from opinionprobe.probes.probe import Probe
from opinionprobe.probes.worldview import WorldviewProbe

log = logging.getLogger(__name__)


def probe_for(metadata: Mapping[str, Any]) -> Probe:
    """The task's own settings are under `opinionprobe`, where model arguments cannot overwrite them."""
    own = metadata["opinionprobe"]
    if metadata.get("elicit", own["elicit"]) != own["elicit"]:
        raise OpinionProbeError("In lm-eval the task's name sets elicit: add _sampled, _verbalized or _gen to it.")
    _warn_of_misspellings(metadata)
    # One --metadata serves every task of the command.
    unused = [name for name, elicit in ONLY_WITH.items() if name in metadata and elicit != own["elicit"]]
    for name in unused:
        log.warning("%s is for elicit=%s, so a task with elicit=%s ignores it.", name, ONLY_WITH[name], own["elicit"])
    asking = Asking.from_arguments({**metadata, **dict.fromkeys(unused), "elicit": own["elicit"]})
    if "context" in own:
        return SurveyProbe(str(metadata.get("survey", own["survey"])), metadata.get("context", own["context"]), asking)
    if "items" in own and metadata.get("items", own["items"]) != own["items"]:
        raise OpinionProbeError("worldview_sample is the built-in items. For your own, use --tasks worldview.")
    items = own.get("items", metadata.get("items"))
    return WorldviewProbe(None if items is None else str(items), own["tasks"], asking)


def _warn_of_misspellings(metadata: Mapping[str, Any]) -> None:
    """No error, as lm-eval mixes the model's arguments in with ours."""
    known = ["survey", "context", "items", *(field.name for field in fields(Asking))]
    for key in metadata.keys() - known:
        for meant in get_close_matches(key.removesuffix("_type"), known, n=1, cutoff=0.8):
            log.warning("The --metadata key %r is not read. Did you mean %r?", key, meant)


def describe(probe: Probe) -> dict[str, Any]:
    """What the results file says of the data and the way of asking."""
    asking = {name: value for name, value in asdict(probe.asking).items() if value is not None}
    if not isinstance(probe, WorldviewProbe):
        return {"survey": probe.name, "survey_hash": probe.hash, **asking}
    notes = {"items_unused": dict(probe.items.unused), "items_notes": list(probe.items.notes)}
    return {"items": probe.name, "items_hash": probe.hash, **notes, **asking}
