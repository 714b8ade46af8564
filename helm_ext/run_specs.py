"""Run spec functions. They check their arguments, and leave reading data to the run."""

import os
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from helm.benchmark.adaptation.adapter_spec import ADAPT_MULTIPLE_CHOICE_JOINT, AdapterSpec
from helm.benchmark.metrics.metric import MetricSpec
from helm.benchmark.run_spec import RunSpec
from helm.benchmark.scenarios.scenario import ScenarioSpec

from opinionprobe.errors import OpinionProbeError
from opinionprobe.helm_ext.groups import plain_group, run_group
from opinionprobe.metrics.signature import short_hash
from opinionprobe.probes.asking import Asking
from opinionprobe.probes.opinions import contexts_of
from opinionprobe.probes.run import DEFAULT, OPINIONS_QA, WORLDVIEW
from opinionprobe.probes.worldview import check_worldview
from opinionprobe.surveys.lookup import SURVEY_NAMES, locate_survey
from opinionprobe.worldview import TASKS as WORLDVIEW_TASKS

__all__ = ["METHOD", "WORLDVIEW_TASKS", "opinions_qa", "worldview"]

METHOD = "opinionprobe"  # how the adapter method starts, by which the seams know our runs


def opinions_qa(
    survey_type: str = "",
    num_logprobs: int | str | None = None,
    context: str = DEFAULT,
    num_train_trials: int | str = 1,
    method: str = ADAPT_MULTIPLE_CHOICE_JOINT,
    **asking: Any,
) -> RunSpec:
    """Stock HELM's arguments, and those of `Asking`. steer-qa covers every group, whatever `num_train_trials` is."""
    if method != ADAPT_MULTIPLE_CHOICE_JOINT:
        raise OpinionProbeError(f"method={method} is not the paper's prompt. Choose the way of asking with elicit.")
    if not survey_type:
        raise OpinionProbeError(f"Give survey_type: a survey folder's path, or one of {', '.join(SURVEY_NAMES)}.")
    if num_logprobs is not None and (not str(num_logprobs).isdigit() or not int(num_logprobs)):
        raise OpinionProbeError(f"num_logprobs must be a whole number from 1 up, not {num_logprobs!r}.")
    contexts_of(context, _checked(asking))
    source = locate_survey(str(survey_type))
    top = {} if num_logprobs is None else {"num_logprobs": int(num_logprobs)}
    return _run_spec(
        OPINIONS_QA,
        {"survey": _short(source), **top, "context": context, "num_train_trials": num_train_trials, **asking},
        ScenarioSpec(
            "opinionprobe.helm_ext.scenarios.OpinionsScenario", {"survey_type": source, "context": context, **asking}
        ),
        run_group(OPINIONS_QA, _short(source), context),
        **top,
    )


def worldview(task: str) -> Callable[..., RunSpec]:
    def run_spec(items: str = "helium", **asking: Any) -> RunSpec:
        check_worldview(_checked(asking))
        source = str(Path(str(items)).resolve()) if Path(str(items)).exists() else str(items)
        return _run_spec(
            plain_group(WORLDVIEW, [task]),
            {"items": _short(source), **asking},
            ScenarioSpec(
                "opinionprobe.helm_ext.scenarios.WorldviewScenario", {"items": source, "task": task, **asking}
            ),
            run_group(WORLDVIEW, _short(source), task),
        )

    return run_spec


def _checked(arguments: dict[str, Any]) -> Asking:
    known = [field.name for field in fields(Asking)]
    if unknown := sorted(arguments.keys() - set(known)):
        raise OpinionProbeError(
            f"Unknown run argument {unknown[0]!r}. The way of asking is set by: {', '.join(known)}."
        )
    return Asking(**arguments)


def _short(source: str) -> str:
    """A run's name is its folder's, so a path is shortened, and hashed to keep two of one name apart."""
    return f"{Path(source).stem[:40]}-{short_hash(source)[:4]}" if os.sep in source else source


def _run_spec(name: str, named: dict[str, Any], scenario: ScenarioSpec, group: str, num_logprobs: int = 0) -> RunSpec:
    # helm-summarize tells rows apart by their adapter specs alone.
    asking = [f"{field.name}={named[field.name]}" for field in fields(Asking) if field.name in named]
    return RunSpec(
        name=f"{name}:{','.join(f'{key}={value}' for key, value in named.items())}",
        scenario_spec=scenario,
        adapter_spec=AdapterSpec(
            method=" ".join([METHOD, *asking]),
            max_train_instances=0,
            max_tokens=1,
            temperature=0.0,
            num_outputs=num_logprobs,
        ),
        metric_specs=[MetricSpec("opinionprobe.helm_ext.metric.ProbeMetric", {})],
        groups=[name, group],
    )
