"""Every private name of lm-eval's that we use. tests/lm_eval_tasks/test_tasks.py holds lm-eval to each."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from lm_eval import evaluator_utils
from lm_eval.api.model import LM

REQUEST_TYPE = "respond_to_opinionprobe"


@cache
def let_tasks_aggregate() -> None:
    """lm-eval gives a standard error only to plain means, under names fixed beforehand. Our tasks bring their own."""
    stock = evaluator_utils._compute_task_aggregations

    @wraps(stock)
    def aggregate(task: Any, raw_metrics: Any, *others: Any, **named: Any) -> Any:
        own = getattr(task, "aggregate_opinionprobe", None)
        return (own and own(raw_metrics)) or stock(task, raw_metrics, *others, **named)

    evaluator_utils._compute_task_aggregations = aggregate


def let_models_respond(respond: Callable[[Any, Any], Any]) -> None:
    """A task is never told the model, but the evaluator calls whichever of its methods a request names."""
    setattr(LM, REQUEST_TYPE, respond)


def set_instances(task: Any, instances: list[Any]) -> None:
    task._instances = instances
