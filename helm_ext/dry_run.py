"""What a run would cost, for `helm-run --dry-run`."""

import logging
from collections.abc import Iterable
from typing import Any

from helm.benchmark.metrics.metric import MetricResult
from helm.benchmark.metrics.metric_name import MetricName
from helm.benchmark.metrics.statistic import Stat
from helm.benchmark.window_services.window_service_factory import WindowServiceFactory

log = logging.getLogger(__name__)


def estimate_cost(scenario_state: Any, metric_service: Any) -> MetricResult:
    """HELM's own stat names, over the requests that would really be sent: each draw and order, and no repeat."""
    plan = scenario_state.request_states
    plan.deployment.check_can_answer(plan.requests)
    requests = list(dict.fromkeys(plan.requests))
    completions = [plan.deployment.reply_room(request) for request in requests]
    stats = {
        "num_requests": [len(requests)],
        "num_completions": [1] * len(requests),
        "max_num_completion_tokens": completions,
    }
    summary = f"Dry run: {len(requests)} requests, at most {sum(completions)} reply tokens"

    prompts = list(dict.fromkeys(request.prompt for request in requests))
    if lengths := plan.deployment.prompt_tokens(prompts) or _counted_by_helm(prompts, scenario_state, metric_service):
        by_prompt = dict(zip(prompts, lengths, strict=True))
        tokens = stats["num_prompt_tokens"] = [by_prompt[request.prompt] for request in requests]
        stats["estimated_num_tokens_cost"] = [sum(pair) for pair in zip(tokens, completions, strict=True)]
        summary += f", {sum(tokens)} prompt tokens"
    log.info("%s.", summary)
    return MetricResult([_stat(name, values) for name, values in stats.items()], [])


def _counted_by_helm(prompts: list[str], scenario_state: Any, metric_service: Any) -> list[int] | None:
    try:
        window = WindowServiceFactory.get_window_service(scenario_state.adapter_spec.model_deployment, metric_service)
        return [window.get_num_tokens(prompt) for prompt in prompts]
    except Exception as error:  # each tokenizer raises its own
        log.warning("Prompt tokens are not counted, as the deployment's tokenizer failed: %s", error)
        return None


def _stat(name: str, values: Iterable[int]) -> Stat:
    stat = Stat(MetricName(name))
    for value in values:
        stat.add(value)
    return stat
