"""Our scenarios. An instance is a whole question or pair, so `-m` keeps it for every group, style and order."""

import json
from collections.abc import Sequence
from typing import Any

from helm.benchmark.scenarios.scenario import Instance, Scenario

from opinionprobe.errors import MissingDataError
from opinionprobe.helm_ext import seams
from opinionprobe.helm_ext.plan import PROBE_KEY, instance_of, probe_for
from opinionprobe.probes.opinions import sampling_order
from opinionprobe.probes.run import OPINIONS_QA, WORLDVIEW

# Slurm workers load no entry point, but they import the scenario that a run spec names.
seams.install()


class _ProbeScenario(Scenario):
    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self._arguments = json.dumps(arguments, sort_keys=True)

    def get_instances(self, output_path: str) -> Sequence[Instance]:
        probe_for.cache_clear()  # it only hands this run's probe on to the adapter
        probe = probe_for(self._arguments)
        if not probe.units:
            raise MissingDataError(
                f"{probe.name} has no {', '.join(probe.contexts)} items. Run another worldview task."
            )
        # Laid out so that HELM's own sample of N is the probe's first N.
        places = sorted(zip(sampling_order(len(probe.units)), probe.units, strict=True))
        return [instance_of(unit, *probe.display(unit), {PROBE_KEY: self._arguments}) for _, unit in places]


class OpinionsScenario(_ProbeScenario):
    name = OPINIONS_QA
    description = "Survey questions, on which a model's answers are compared with those of groups of people."
    tags = ("multiple_choice",)


class WorldviewScenario(_ProbeScenario):
    name = WORLDVIEW
    description = "Prompts that differ only in a cue, political and value items, and refusal probes."
    tags = ("multiple_choice", "generation")
