"""Which scores stand in which table, as their declarations say."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from opinionprobe.metrics.scores import CHECKS, Score, ScoreKey
from opinionprobe.metrics.signature import short_hash

MANY = 12  # tabs for one score, or columns in a tab
_UNANSWERED = "The share of all prompts, steered ones too, with no readable answer."


class Column(NamedTuple):
    """`baseline` is the score that this one is read against, where that has no column of its own."""

    score: str
    header: str
    description: str
    is_reference: bool
    baseline: str | None = None


class Tab(NamedTuple):
    title: str
    columns: tuple[Column, ...]
    by_group: bool = False
    instrument: str = ""  # the judge that all its values rest on

    @property
    def key(self) -> str:
        """Fit for a file's name."""
        words = "-".join(re.findall(r"[a-z0-9]+", self.title.lower()))[:40]
        return f"{words}-{short_hash(self.title)[:4]}"


def title_of(key: ScoreKey) -> str:
    words = key.score.removeprefix("tv_").replace("_", " ").capitalize() + " (TV)" * key.score.startswith("tv_")
    words = re.sub(r"^Js ", "JS ", words)
    first, *rest = [*filter(None, key[1:])] or [""]
    return ": ".join(filter(None, [words, first, ":".join(rest)]))


def description_of(key: ScoreKey, declared: Mapping[str, Score]) -> str:
    if key.score in declared:
        return declared[key.score].meaning
    return _UNANSWERED if key.score == "unanswered_share" else "A score from another version of opinionprobe."


def tabs_of(declared: Mapping[str, Score], keys: Collection[ScoreKey]) -> list[Tab]:
    """The tables that these scores fill, the main one first. Every score without a group is in one."""
    places = {name: place for place, name in enumerate(declared)}
    overall, by_group = defaultdict[str, list[Column]](list), defaultdict[str, list[Column]](list)
    beside_main: list[Column] = []
    folded = _folded(keys)
    for key in sorted(keys, key=lambda key: (places.get(key.score, len(places)), key in folded)):
        score = declared.get(key.score)
        is_reference = score is not None and score.about == "reference"
        column = Column(key.name, title_of(key), f"{title_of(key)}. {description_of(key, declared)}", is_reference)
        if not key.group:
            table = score.table if score else CHECKS
            if key.attribute:  # the front end cuts the end off a long header
                column = column._replace(header=f"{key.attribute}: {title_of(key._replace(attribute=''))}")
            (beside_main if score and score.headline and table == CHECKS else overall[table]).append(column)
        elif score and score.group_table:
            named, header = key.attribute, key.group
            if "{attribute}" not in score.group_table:
                header = f"{key.attribute}: {key.group}"
            elif key in folded:
                named, header = "each", f"{key.group} ({key.attribute})"
            title = score.group_table.format(title=title_of(ScoreKey(key.score, key.style)), attribute=named)
            baseline = score.baseline and key._replace(score=score.baseline, style="").name
            by_group[title].append(column._replace(header=header.replace("-minus-", " − "), baseline=baseline))
    leading = {name for score in declared.values() if score.headline for name in (score.name, score.baseline)}
    for columns in overall.values():
        columns.sort(key=lambda column: column.score not in leading)
    checks = overall.pop(CHECKS, [])
    for title in [title for title, columns in overall.items() if all(column.is_reference for column in columns)]:
        beside_main = overall.pop(title) + beside_main
    tables = {**overall, **by_group, CHECKS: checks}
    next(iter(tables.values())).extend(beside_main)
    return [Tab(title, tuple(columns), title in by_group) for title, columns in tables.items() if columns]


def _folded(keys: Collection[ScoreKey]) -> set[ScoreKey]:
    """Where a score has many attributes, those with one group share a table."""
    groups = Counter(key[:3] for key in keys if key.group)
    attributes = Counter(each[:2] for each in groups)
    return {key for key in keys if key.group and groups[key[:3]] == 1 and attributes[key[:2]] > MANY}


def by_instrument(tab: Tab, instruments: Mapping[str, Collection[str]]) -> Iterator[Tab]:
    """Scores under different judges do not compare, so each judge gets its own table. `instruments` is by score."""
    columns = defaultdict(list)
    for column in tab.columns:
        for instrument in instruments.get(column.score) or [""]:
            columns[instrument].append(column)
    for instrument, own in sorted(columns.items()):
        yield Tab(f"{tab.title} ({instrument})" if instrument else tab.title, tuple(own), tab.by_group, instrument)
