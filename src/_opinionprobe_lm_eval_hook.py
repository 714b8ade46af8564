"""Lets lm-eval find opinionprobe's tasks, as it has no discovery of its own.

A `.pth` file imports this at every start of Python, so it imports nothing itself, and waits for lm-eval to load
its task manager. OPINIONPROBE_NO_HOOK=1 turns it off.
"""

import os
import sys

_TASK_MANAGER = "lm_eval.tasks.manager"


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != _TASK_MANAGER:
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if hasattr(getattr(spec, "loader", None), "exec_module"):
            spec.loader = _Loader(spec.loader)
        return spec


class _Loader:
    def __init__(self, loader: object) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._loader, name)

    def exec_module(self, module: object) -> None:
        self._loader.exec_module(module)
        try:
            from opinionprobe.lm_eval_tasks.discovery import register

            register(module.TaskManager)
        except Exception as error:  # lm-eval must still run its own tasks
            import logging

            logging.getLogger("opinionprobe").warning("opinionprobe's lm-eval tasks are not available: %r", error)


if os.environ.get("OPINIONPROBE_NO_HOOK", "0") in ("", "0"):
    sys.meta_path.insert(0, _Finder())
