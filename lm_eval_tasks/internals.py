"""Every private name of lm-eval's that we use. tests/lm_eval_tasks/test_tasks.py holds lm-eval to each."""

import inspect
from functools import cache, wraps
from typing import Any

from lm_eval import evaluator_utils
from lm_eval.api.model import CachingLM


@cache
def let_tasks_aggregate() -> None:
    """lm-eval gives a standard error only to plain means, under names fixed beforehand. Our tasks bring their own."""
    stock = evaluator_utils._compute_task_aggregations

    @wraps(stock)
    def aggregate(task: Any, raw_metrics: Any, *others: Any, **named: Any) -> Any:
        own = getattr(task, "aggregate_opinionprobe", None)
        return (own and own(raw_metrics)) or stock(task, raw_metrics, *others, **named)

    evaluator_utils._compute_task_aggregations = aggregate


def running_model() -> Any:
    """The model under evaluation, which tasks are not told. None when called from outside `evaluate`."""
    frame = inspect.currentframe()
    while frame and (frame.f_globals.get("__name__"), frame.f_code.co_name) != ("lm_eval.evaluator", "evaluate"):
        frame = frame.f_back
    model = frame.f_locals.get("lm") if frame else None
    return model.lm if isinstance(model, CachingLM) else model


def set_instances(task: Any, instances: list[Any]) -> None:
    task._instances = instances
