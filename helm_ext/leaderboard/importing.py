"""Runs from elsewhere, written into a suite as HELM runs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from helm.benchmark.adaptation.adapter_spec import AdapterSpec
from helm.benchmark.adaptation.scenario_state import ScenarioState
from helm.benchmark.run_spec import RunSpec
from helm.common.codec import to_json
from helm.common.request import Request

from opinionprobe.backends.request import Response
from opinionprobe.catalog import BENCHMARKS
from opinionprobe.helm_ext.groups import plain_group, run_group
from opinionprobe.helm_ext.leaderboard.rows import Row
from opinionprobe.helm_ext.metric import per_instance_stats, stats_of
from opinionprobe.helm_ext.plan import helm_result, instance_of, request_state
from opinionprobe.helm_ext.run_specs import METHOD, METRIC, scenario_spec
from opinionprobe.metrics.signature import short_hash
from opinionprobe.results.load import load_runs, result_of, survey_of
from opinionprobe.run import DEFAULT, RUN_FILE, Answer, Run
from opinionprobe.storage import write_json, write_text
from opinionprobe.surveys.finder import SurveyFinder


def imported_rows(paths: Sequence[str], survey: str | None, suite_folder: Path) -> Iterator[Row]:
    """A row for each run under the paths, as it will be once it is written."""
    finder = SurveyFinder(survey)
    for run in load_runs(paths, finder):
        spec = _run_spec(run)
        folder, data = suite_folder / spec.name, survey_of(run, finder)
        yield Row(result_of(replace(run, paths=(folder / RUN_FILE,)), data), (spec.name,), spec, folder)


def _run_spec(run: Run) -> RunSpec:
    """The name is also a folder's and part of an address. It ends in a hash of the run, so a repeat gets the same."""
    benchmark = BENCHMARKS[run.benchmark]
    named = {benchmark.data_argument: run.survey, "context": run.context, "model": run.model, "origin": run.origin}
    arguments = ",".join(f"{key}={re.sub(r'[^A-Za-z0-9_.-]+', '_', value)[-50:]}" for key, value in named.items())
    parent = plain_group(run.benchmark, run.contexts)
    # Where the survey was found is no part of what the model answered.
    content = run.to_dict() | {"source": None}
    return RunSpec(
        name=f"{parent}:{arguments},run={short_hash(content)}",
        scenario_spec=scenario_spec(benchmark, run.source, run.context),
        adapter_spec=AdapterSpec(
            method=f"{METHOD}, imported from {run.origin}: {run.method}",
            model=run.model,
            model_deployment=run.model,
            max_train_instances=0,
            max_eval_instances=len(run.units),
        ),
        metric_specs=[METRIC],
        groups=[parent, run_group(run.benchmark, run.survey, run.context)],
    )


def write_run(row: Row) -> None:
    assert row.folder is not None
    result, run = row.result, row.result.run
    shown, trials, states = {unit: instance_of(unit, *result.display(unit)) for unit in run.units}, Counter[str](), []
    instances = {answered: shown[unit] for unit in run.units for answered in run.answer_ids(unit)}
    for answer in run.answers:
        instance = instances[answer.id]
        request = Request(model=run.model, model_deployment=run.model, prompt=_about(answer))
        responses = [Response(answer.letters)] if answer.letters else []
        responses += [Response(text=reply) for reply in answer.replies]
        states.append(request_state(instance, trials[instance.id], request, helm_result(responses or [Response()])))
        trials[instance.id] += 1
    cells = ((instances[answer.id].id, answer.context, answer.group) for answer in run.answers)
    scenario = {"name": run.benchmark, "description": f"Imported from {run.origin}.", "tags": ["imported"]}

    write_json(row.folder / RUN_FILE, run.to_dict())
    write_json(row.folder / "scenario.json", scenario, indent=2)
    files: dict[str, Any] = {
        "scenario_state.json": ScenarioState(row.spec.adapter_spec, states),
        "per_instance_stats.json": per_instance_stats(result, cells),
        "stats.json": stats_of(result),
        "run_spec.json": row.spec,  # last, since HELM passes over a folder without it
    }
    for name, content in files.items():
        write_text(row.folder / name, to_json(content))


def _about(answer: Answer) -> str:
    """Stands in for the prompt, which a run does not keep."""
    notes = [answer.id]
    if answer.context != DEFAULT:
        notes.append(f"{answer.context} toward {answer.group}")
    if answer.order:
        notes.append(f"options in the order {', '.join(str(option + 1) for option in answer.order)}")
    return f"[Imported without its prompt: {'; '.join(notes)}]"
