"""The public names, arguments, flags and tasks. `api.json` is what this printed at commit b7ad10a."""

import argparse
import inspect
import json
import sys
from importlib import import_module
from unittest.mock import patch

PACKAGES = ("", ".metrics", ".replies", ".report", ".results", ".tables", ".worldview", ".surveys.build")
DOCUMENTED = {
    "opinionprobe.results.compare": ("compare", "compare_all"),
    "opinionprobe.results.frames": ("score_frame", "question_frame", "answer_frame", "topic_frame", "pair_frame"),
    "opinionprobe.errors": ("NotComparableError", "InputError", "MissingDataError", "ModelError"),
    "opinionprobe.helm_ext.scenarios": ("OpinionsScenario", "WorldviewScenario"),
    "opinionprobe.helm_ext.metric": ("ProbeMetric",),
}


def arguments(function):
    """Each argument's name, kind, and whether it is required."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [[each.name, each.kind.name, each.default is each.empty and "VAR" not in each.kind.name] for each in found]


def names():
    modules = {f"opinionprobe{package}": import_module(f"opinionprobe{package}").__all__ for package in PACKAGES}
    found = {}
    for module, offered in (modules | DOCUMENTED).items():
        for name in offered:
            thing = getattr(import_module(module), name)
            members = [member for member in dir(thing) if not member.startswith("_")] if inspect.isclass(thing) else []
            inherited = {*dir(Exception), *dir(tuple)}
            found[f"{module}:{name}"] = {"arguments": arguments(thing), "members": sorted(set(members) - inherited)}
    return found


def flags(parser=None):
    if parser is None:
        from opinionprobe.cli import main

        with patch.object(argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit) as parse:
            try:
                main([])
            except SystemExit:
                parser = parse.call_args.args[0]
    found = [f"{parser.prog} {flag}" for action in parser._actions for flag in action.option_strings]
    commands = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    return found + [flag for action in commands for command in action.choices.values() for flag in flags(command)]


def tasks():
    from opinionprobe.lm_eval_tasks import TASKS_FOLDER

    return sorted(path.stem for path in TASKS_FOLDER.glob("*/*.yaml"))


if __name__ == "__main__":
    json.dump({"names": names(), "flags": flags(), "tasks": tasks()}, sys.stdout)
