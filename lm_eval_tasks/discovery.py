"""What the start-up hook does once lm-eval has loaded its task manager."""

import inspect
from functools import wraps
from typing import Any

from opinionprobe.lm_eval_tasks import TASKS_FOLDER
from opinionprobe.short_errors import hide_tracebacks

MODELS = {
    "opinionprobe-hf": "opinionprobe.lm_eval_tasks.local_model:PackedModel",
    "opinionprobe-server": "opinionprobe.lm_eval_tasks.server_model:TopLogprobsModel",
}


def register(task_manager: Any) -> None:
    hide_tracebacks()
    stock_init = task_manager.__init__

    @wraps(stock_init)
    def init(*arguments: Any, **named: Any) -> None:
        bound = inspect.signature(stock_init).bind(*arguments, **named)
        theirs = bound.arguments.get("include_path") or []
        # Ours go first, so that a user's task of the same name wins.
        bound.arguments["include_path"] = [
            str(TASKS_FOLDER),
            *(theirs if isinstance(theirs, list | tuple) else [theirs]),
        ]
        stock_init(*bound.args, **bound.kwargs)

    task_manager.__init__ = init

    # lm-eval lists its own models only while its registry is empty, so they must come first.
    import lm_eval.models  # noqa: F401
    from lm_eval.api.registry import model_registry

    for name, target in MODELS.items():
        if name not in model_registry:
            model_registry.register(name, target=target)
