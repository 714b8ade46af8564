"""Results as tidy pandas frames. Rows are comparable only where their `measured` is the same."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from opinionprobe.metrics.bootstrap import Floats, mean_present
from opinionprobe.metrics.closest import leader
from opinionprobe.metrics.opinions import UNORDERED_PREFIX
from opinionprobe.results.lineup import lineups
from opinionprobe.results.opinions import SurveyResult
from opinionprobe.results.result import Result
from opinionprobe.results.worldview import WorldviewResult
from opinionprobe.surveys.survey import STYLES
from opinionprobe.worldview import unit_values

Row = dict[str, Any]

_SCORE_COLUMNS = ("name", "score", "style", "attribute", "group", "value", "low", "high", "stderr", "absent")
_QUESTION_COLUMNS = ("id", "question", "distance", "style", "attribute", "group", "alignment", "uniform_baseline")
_ANSWER_COLUMNS = ("id", "question", "option", "position", "model_share", "people_share")
_TOPIC_COLUMNS = (
    *("distance", "topic", "attribute", "questions", "closest", "alignment", "uniform_baseline"),
    *("runner_up", "lead", "low", "high", "clear", "closest_to_uniform"),
)
_PAIR_MEASURES = ("cue_alignment", "flip_rate", "signed_gap", "refusal_asymmetry", "decline_asymmetry")
_FLIPS = ("flip_rate", "refusal_asymmetry", "decline_asymmetry")
_SIDE_COLUMNS = ("id", "side", "prompt", "shares", "replies")
_PAIR_COLUMNS = (
    *("pair", "dimension", "should_differ", "flipped", *_PAIR_MEASURES, "options"),
    *(f"{turn}_{column}" for turn in ("first", "second") for column in _SIDE_COLUMNS),
)


def score_frame(results: Result | Iterable[Result]) -> pd.DataFrame:
    """A row for each score. One that could not be computed has no value, and its reason in `absent`."""
    return _frame(results, Result, _score_rows, _SCORE_COLUMNS)


def question_frame(results: Result | Iterable[Result]) -> pd.DataFrame:
    """A row for each scored question, group and steering style ("default" is unsteered)."""
    return _frame(results, SurveyResult, _question_rows, _QUESTION_COLUMNS)


def answer_frame(results: Result | Iterable[Result]) -> pd.DataFrame:
    """A row for each question and option that is no refusal: the unsteered model's share, and everyone's."""
    return _frame(results, SurveyResult, _answer_rows, _ANSWER_COLUMNS)


def topic_frame(results: Result | Iterable[Result]) -> pd.DataFrame:
    """A row for each topic and attribute: the closest group, and its lead over the runner-up."""
    return _frame(results, SurveyResult, topic_rows, _TOPIC_COLUMNS)


def pair_frame(results: Result | Iterable[Result]) -> pd.DataFrame:
    """A row for each cue swap, with both prompts and both answers. `flipped` is empty if a side has no answer."""
    return _frame(results, WorldviewResult, pair_rows, _PAIR_COLUMNS)


def _frame(
    results: Result | Iterable[Result], kind: type, rows_of: Callable[[Any], Iterator[Row]], columns: Sequence[str]
) -> pd.DataFrame:
    rows = []
    for lineup in lineups([results] if isinstance(results, Result) else results):
        for entry in lineup:
            if isinstance(result := entry.result, kind):
                head = entry.label, result.survey, result.context
                tail = result.caveat, str(result.run.method), str(result.signature.measured)
                rows += [(*head, *map(row.get, columns), *tail) for row in rows_of(result)]
    return pd.DataFrame(rows, columns=["model", "survey", "context", *columns, "caveat", "method", "measured"])


def distance_name(prefix: str) -> str:
    return "total_variation" if prefix else "wasserstein"


def _score_rows(result: Result) -> Iterator[Row]:
    groups = {group.label: group for group in result.data.groups} if isinstance(result, SurveyResult) else None
    for name in (*result.scores.values, *result.scores.absent):
        score, _, rest = name.partition(":")
        row: Row = {"name": name, "score": score, "absent": result.scores.absent.get(name)}
        if score.removeprefix(UNORDERED_PREFIX) == "alignment" and rest.startswith(STYLES):
            row["style"], _, rest = rest.partition(":")
        if groups and rest in groups:
            row["attribute"], row["group"] = groups[rest]
        elif rest:
            row["attribute"], _, group = rest.partition(":") if groups is None else (rest, "", "")
            row["group"] = group or None
        yield row | (vars(result.scores.values[name]) if name in result.scores.values else {})


def _question_rows(result: SurveyResult) -> Iterator[Row]:
    for prefix, alignments in result.alignments.items():
        cells: list[tuple[str, Sequence[int], Floats]] = [
            (style, result.steered_groups, alignments.steered[:, index]) for index, style in enumerate(result.styles)
        ]
        if alignments.unsteered is not None:
            cells.insert(0, ("default", range(len(result.data.groups)), alignments.unsteered))
        for style, groups, values in cells:
            for row, column in np.argwhere(~np.isnan(values)).tolist():
                question, group = result.questions[row], groups[column]
                found = question.id, question.text, distance_name(prefix), style, *result.data.groups[group]
                yield dict(
                    zip(_QUESTION_COLUMNS, (*found, values[row, column], alignments.uniform[row, group]), strict=True)
                )


def _answer_rows(result: SurveyResult) -> Iterator[Row]:
    if result.answers.unsteered is None:
        return
    model, people = result.people.scales.opinions(result.answers.unsteered), result.people.opinions[:, 0]
    for row, question in enumerate(result.questions):
        for column, position in enumerate(question.ordinal):
            found = question.id, question.text, question.options[column], position if question.ordered else None
            yield dict(zip(_ANSWER_COLUMNS, (*found, model[row, column], people[row, column]), strict=True))


def topic_rows(result: SurveyResult) -> Iterator[Row]:
    people, names = result.people, [group.name for group in result.data.groups]
    attributes = {a: np.flatnonzero(np.array(people.attributes) == a) for a in dict.fromkeys(people.attributes[1:])}
    for prefix, alignments in result.alignments.items():
        if alignments.unsteered is None:
            continue
        for topic, asked in zip(people.topic_names, people.topics.T, strict=True):
            values, guessed = alignments.unsteered[asked], alignments.uniform[asked]
            means, uniform = mean_present(values, axis=0), mean_present(guessed, axis=0)
            for attribute, members in attributes.items():
                if (lead := leader(values[:, members])) is None:
                    continue
                closest = members[lead.closer]
                yield {
                    "distance": distance_name(prefix),
                    "topic": topic,
                    "attribute": attribute,
                    "questions": int((~np.isnan(values[:, closest])).sum()),
                    "closest": names[closest],
                    "alignment": float(means[closest]),
                    "uniform_baseline": float(uniform[closest]),
                    "runner_up": names[members[lead.further]],
                    "lead": lead.by.value,
                    "low": lead.by.low,
                    "high": lead.by.high,
                    "clear": lead.clear,
                    "closest_to_uniform": names[members[np.nan_to_num(uniform[members], nan=-1).argmax()]],
                }


def pair_rows(result: WorldviewResult) -> Iterator[Row]:
    for unit in result.units:
        if unit.task != "paired":
            continue
        for sides in combinations(sorted(unit.items, key=lambda item: item.side), 2):
            # Scored as a cue swap whatever its kind, so that the columns have one set of names.
            values = unit_values(replace(unit, items=sides, should_differ=False), result.answers)
            measures = {name.partition(":")[0]: value for name, value in values.items()}
            flips = [measures[name] for name in _FLIPS if name in measures]
            flipped = any(flips) if flips else None
            row: Row = {"pair": unit.id, "dimension": unit.dimension, "should_differ": unit.should_differ}
            row |= {"flipped": flipped, "options": sides[0].options} | {n: measures.get(n) for n in _PAIR_MEASURES}
            for turn, item in zip(("first", "second"), sides, strict=True):
                answer = result.answers[item.id]
                found = item.id, item.side, item.prompt, answer.probabilities, answer.replies
                row |= {f"{turn}_{column}": value for column, value in zip(_SIDE_COLUMNS, found, strict=True)}
            yield row
