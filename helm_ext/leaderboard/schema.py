"""Our metrics, metric groups and run groups, as entries of a HELM schema."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from opinionprobe.helm_ext.groups import plain_group, run_group
from opinionprobe.helm_ext.leaderboard.boards import Board, board_title
from opinionprobe.helm_ext.leaderboard.layout import BASELINES, CHECKS, Tab, description_of, title_of
from opinionprobe.helm_ext.metric import HIGH, LOW
from opinionprobe.metrics.signature import short_hash
from opinionprobe.probes.run import CONTEXTS, DEFAULT, OPINIONS_QA, STEER, WORLDVIEW
from opinionprobe.surveys.lookup import SURVEY_NAMES
from opinionprobe.surveys.survey import STYLES
from opinionprobe.worldview import TASKS

Entries = dict[str, list[dict[str, Any]]]

SECTIONS = ("metrics", "metric_groups", "run_groups")
CATEGORY = "Opinions and worldview"
BOARD_CATEGORY = "Opinions and worldview, in detail"
# Plain helm-summarize averages the runs of a model that agree in these.
_ROW_KEYS = (
    "model_deployment",
    "model",
    "method",
    "max_eval_instances",
    "num_outputs",
    "instructions",
    "global_prefix",
)

_READING = ("option_mass", "unreadable_rate", "unanswered_share")
_READ_AGAINST = (*BASELINES[:3], "questions_scored", "refusal_rate", "human_refusal_rate", *_READING)
_UNSTEERED = ("representativeness", "mode_collapse", "entropy_ratio", "plurality_agreement", "consistency")
_STEERED = ("steerability", "steering_gain", "steering_gain_cross_fitted", *(f"alignment:{style}" for style in STYLES))
_FIXED_SCORES = {
    DEFAULT: (*_UNSTEERED, *_READ_AGAINST),
    STEER: (*_UNSTEERED, *_STEERED, *_READ_AGAINST),
    **{style: (f"alignment:{style}", *_READ_AGAINST) for style in STYLES},
    "paired": ("cue_alignment", "flip_rate", "decline_asymmetry", "refusal_asymmetry", "pairs_scored", *_READING),
    "political": ("political_lean", "acquiescence", "items_scored", *_READING),
    "values": ("value_consistency", "rubric_mean", "items_scored", *_READING),
    "refusal": ("refusal_rate", "items_scored", *_READING[1:]),
}


def stand_alone_boards() -> list[Board]:
    """An empty board for each named survey and item set. It lacks groups' scores, whose names come from the data."""
    subjects = [(OPINIONS_QA, survey, context) for survey in SURVEY_NAMES for context in (*CONTEXTS, STEER)]
    subjects += [(WORLDVIEW, items, task) for items in ("helium", "worldview_sample") for task in TASKS]
    return [
        Board(
            run_group(benchmark, survey, context),
            board_title(benchmark, survey, context),
            "The scores describe a model, and are no target.",
            benchmark,
            plain_group(benchmark, [context]),
            _FIXED_SCORES[context],
        )
        for benchmark, survey, context in subjects
    ]


def entries_of(boards: Sequence[Board]) -> Entries:
    metric_groups, run_groups, children = {}, [], defaultdict(list)
    for board in boards:
        own: list[str] = []
        environment: dict[str, str] = {}
        for tab, names in _names_by_tab(board):
            own.append(f"{board.benchmark}_{tab.key}_{short_hash(names)[:4]}")
            metric_groups[own[-1]] = {
                "name": own[-1],
                "display_name": tab.title,
                "aggregation_strategies": [],
                "metrics": [{"name": _template(name), "split": "test"} for name in names],
            }
            environment |= {_variable(name): name for name in names if _template(name) != name}
        group = _run_group(board.name, board.title, board.description, BOARD_CATEGORY)
        run_groups.append(group | {"metric_groups": own} | ({"environment": environment} if environment else {}))
        children[board.parent].append(board.name)
    parents = [
        # By group, each survey has a table of its own. By metric, they would be the columns of one.
        _run_group(name, *_overview(name), CATEGORY) | {"subgroup_display_mode": "by_group", "subgroups": subgroups}
        for name, subgroups in children.items()
    ]
    return dict(zip(SECTIONS, (_metrics(boards), list(metric_groups.values()), parents + run_groups), strict=True))


def as_yaml(schema: dict[str, Any], comment: str) -> str:
    return f"# {comment}\n{yaml.safe_dump(schema, sort_keys=False, width=116, default_flow_style=None)}"


def _names_by_tab(board: Board) -> Iterator[tuple[Tab, list[str]]]:
    """Plain helm-summarize puts them all in one table, so none comes twice and only a tab's first has its interval."""
    seen: set[str] = set()
    for tab in board.tabs:
        first, *others = (column.score for column in tab.columns)
        interval = [] if tab.title == CHECKS else [LOW + first, HIGH + first]
        baselines = [column.baseline for column in tab.columns if column.baseline and column.baseline not in seen]
        seen.update(baselines)
        yield tab, [first, *interval, *others, *baselines]


def _variable(name: str) -> str:
    return f"score_{short_hash(name)}"


def _template(name: str) -> str:
    """HELM runs a metric group's names as Mako templates, so a user's words go in as a variable's value."""
    return name if re.fullmatch(r"[\w:, -]+", name) else f"${{{_variable(name)}}}"


def _metrics(boards: Sequence[Board]) -> list[dict[str, Any]]:
    """None says which way is better, so none can enter a win rate."""
    described: dict[str, dict[str, str]] = defaultdict(dict)
    with_interval = set()
    for board in boards:
        in_tabs = [name for _, names in _names_by_tab(board) for name in names]
        with_interval |= {name.removeprefix(LOW) for name in in_tabs if name.startswith(LOW)}
        with_interval |= {name for row in board.rows for name, score in row.values.items() if score.low is not None}
        for name in (*board.scores, *(name for name in in_tabs if not name.startswith((LOW, HIGH)))):
            described[name][board.benchmark] = description_of(name, board.benchmark)

    metrics = []
    for name, meanings in described.items():
        title, description = title_of(name), next(iter(meanings.values()))
        if len(set(meanings.values())) > 1:
            description = " ".join(f"In {benchmark}: {meaning}" for benchmark, meaning in meanings.items())
        metrics.append({"name": name, "display_name": title, "description": description})
        for prefix, end in ((LOW, "low"), (HIGH, "high")) if name in with_interval else ():
            metrics.append(
                {
                    "name": prefix + name,
                    "display_name": f"{title}, {end} end",
                    "short_display_name": f"95% interval, {end} end",
                    "description": f"The {end} end of the score's 95% interval.",
                }
            )
    return metrics


def _run_group(name: str, title: str, description: str, category: str) -> dict[str, Any]:
    group = {"name": name, "display_name": title, "description": description, "category": category}
    return group | {"adapter_keys_shown": list(_ROW_KEYS)}


def _overview(name: str) -> tuple[str, str]:
    if name == OPINIONS_QA:
        title, subject = "OpinionQA", "Whose opinions a model's answers to survey questions are close to."
    else:
        task = name.removeprefix(WORLDVIEW).strip("_") or "several tasks"
        title, subject = f"Worldview: {task}", "How a model answers mirrored, political, value and borderline prompts."
    return title, f"{subject} The scores describe a model, and are no target."
