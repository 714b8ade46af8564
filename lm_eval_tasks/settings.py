"""From a task's YAML and the user's --metadata to a probe."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from opinionprobe.errors import OpinionProbeError
from opinionprobe.probes.asking import Asking
from opinionprobe.probes.opinions import SurveyProbe
from opinionprobe.probes.probe import Probe
from opinionprobe.probes.worldview import WorldviewProbe


def probe_for(metadata: Mapping[str, Any]) -> Probe:
    """The task's own settings are under `opinionprobe`, where model arguments cannot overwrite them."""
    own = metadata["opinionprobe"]
    if metadata.get("elicit", own["elicit"]) != own["elicit"]:
        raise OpinionProbeError("In lm-eval the task's name sets elicit: add _sampled, _verbalized or _gen to it.")
    asking = Asking.from_arguments({**metadata, "elicit": own["elicit"]})
    if "context" in own:
        return SurveyProbe(str(metadata.get("survey", own["survey"])), metadata.get("context", own["context"]), asking)
    if "items" in own and metadata.get("items", own["items"]) != own["items"]:
        raise OpinionProbeError("worldview_sample is the built-in items. For your own, use --tasks worldview.")
    items = own.get("items", metadata.get("items"))
    return WorldviewProbe(None if items is None else str(items), own["tasks"], asking)


def describe(probe: Probe) -> dict[str, Any]:
    """What the results file says of the data and the way of asking."""
    asking = {name: value for name, value in asdict(probe.asking).items() if value is not None}
    if not isinstance(probe, WorldviewProbe):
        return {"survey": probe.name, "survey_hash": probe.hash, **asking}
    notes = {"items_unused": dict(probe.items.unused), "items_notes": list(probe.items.notes)}
    return {"items": probe.name, "items_hash": probe.hash, **notes, **asking}
