"""Putting the guesses together as a spec, and listing those that most need a look."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from opinionprobe.surveys.build.draft import roles, tick_all
from opinionprobe.surveys.build.draft.answers import ordered_answers, split_answers
from opinionprobe.surveys.build.draft.columns import Column, Values, describe_columns
from opinionprobe.surveys.build.draft.scales import scale_order
from opinionprobe.surveys.build.draft.yaml_lines import coding, line, scalar
from opinionprobe.surveys.build.headers import HeaderReader
from opinionprobe.surveys.build.rows import RowRule, counted_rows
from opinionprobe.surveys.build.spec import DEFAULT_MINIMUM_GROUP_SIZE, SPEC_VERSION
from opinionprobe.surveys.build.words import Words, fold
from opinionprobe.surveys.survey import MOST_OPTIONS
from opinionprobe.tables import read_table
from opinionprobe.tables.matching import quote_some
from opinionprobe.tables.numbers import parse_numbers

_AGE_BANDS = (18, 30, 50, 65)
_OLDEST_AGE = 120

# What most needs a look, by how far a wrong guess would move the scores.
_DOUBTS = {
    "no weight": "No weight was found, so everyone counts the same. If the file has one, name it as `weight`.",
    "weights": "Several columns look like weights, and the first is used: {}.",
    "rows": "Rows left out, as `rows` says: {}.",
    "no text": "The file has no wording for {}. Write each `text` as it was asked.",
    "bare codes": "The file has codes but no texts for the options of {}. Write them, or `ordered: false` for a list.",
    "unordered": "No scale was recognised in {}. If there is one, put it in order and delete `ordered: false`.",
    "by code": "Taken for no answer by their codes alone: {}.",
    "code order": "Ordered by the file's codes, since the words are not known: {}.",
    "no tick": "People who ticked nothing count as not asked in {}. If they were asked, see `no_tick_is_no`.",
    "write-ins": "Answers that one person each gave are merged as `other` in {}.",
    "unused": "Not used, though they hold few different answers: {}.",
    "no groups": "No column seems to describe people. Add any that does under `groups`.",
}


def draft_spec(respondents: Path, *, sheet: str | None = None, encoding: str | None = None) -> str:
    return Draft(respondents, sheet=sheet, encoding=encoding).text


class Draft:
    """`text` is the spec. `words` names a file that adds to words.yaml."""

    def __init__(
        self,
        respondents: Path,
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        header_rows: int | None = None,
        words: Path | None = None,
    ) -> None:
        self._words = Words(words)
        self._doubts: dict[str, list[str]] = {}
        self._names: set[tuple[str, str]] = {("group", "overall")}
        header = HeaderReader(respondents, header_rows, self._words, must_be_sure=True)
        table = read_table(respondents, sheet=sheet, encoding=encoding, header=header)
        columns = describe_columns(table, self._words)
        rules = roles.row_rules(columns, self._words)
        weights = roles.find_weights(describe_columns(counted_rows(table, rules)[0], self._words), self._words)
        if weights and weights[0].has_blanks:
            rules[RowRule(weights[0].name, ("",))] = "people without a weight"
        table, reasons = counted_rows(table, rules)
        columns = describe_columns(table, self._words)
        self._language = _language(columns, self._words)
        identifier = roles.find_id(columns, self._words)
        taken = {*(rule.column for rule in rules), *(column.name for column in (*weights[:1], identifier) if column)}

        if reasons:
            self._doubt("rows", *reasons)
        if len(weights) != 1:
            self._doubt("weights" if weights else "no weight", *(column.name for column in weights))
        settings = {"sheet": sheet, "encoding": encoding}
        settings["header_rows"] = str(table.header_rows) if header_rows or table.header_rows > 1 else None
        lines = [
            f"# Drafted from {scalar(respondents.name)}, {len(table.rows):,} respondents.",
            "# Check each line marked GUESS against the questionnaire, then delete the mark.",
            f"version: {SPEC_VERSION}",
            "about:",
            line(1, "title", respondents.stem),
            *(line(0, key, value) for key, value in settings.items() if value),
            *_rows(rules),
            *([line(0, "id", identifier.name)] if identifier else []),
            line(0, "weight", *((weights[0].name, "looks like a weight") if weights else ("none", "found no weight"))),
            f"minimum_group_size: {DEFAULT_MINIMUM_GROUP_SIZE}",
            *self._sections(columns, taken, {column.name for column in weights}),
        ]
        self.text = "\n".join(lines) + "\n"

    @property
    def doubts(self) -> list[str]:
        """A sentence for each kind of guess that needs a look, the weightiest first."""
        found = ((_DOUBTS[kind], self._doubts[kind], kind) for kind in _DOUBTS if kind in self._doubts)
        return [
            text.format("; ".join(names) if kind == "rows" else quote_some(names, 5)) for text, names, kind in found
        ]

    def _doubt(self, kind: str, *names: str) -> None:
        self._doubts.setdefault(kind, []).extend(names)

    def _sections(self, columns: list[Column], taken: set[str], weights: set[str]) -> Iterator[str]:
        words = self._words
        free = [column for column in columns if column.name not in taken | weights]
        boxes = {column: found for found in tick_all.over_columns(free, words) for column in found.columns}
        offered = _answers_by_stem(free, words)
        questions, groups, unused = [], [], []
        for number, column in enumerate(columns, 1):
            lines: list[str] = []
            if column.name in taken or (column in boxes and column is not boxes[column].columns[0]):
                continue
            if column in boxes:
                questions += (lines := list(self._tick_all(boxes[column], number)))
            elif column.name in weights or roles.is_bookkeeping(column, words):
                pass
            elif attribute := roles.group_name(column, words):
                groups += (lines := list(self._group(column, attribute)))
            elif roles.is_passed_in(column):
                pass
            elif found := tick_all.in_one_cell(column, words, self._language["other"]):
                questions += (lines := list(self._tick_all(found, number)))
            else:
                questions += (lines := list(self._question(column, number, offered.get(column.stem, {}))))
                if not lines and len(column.values(words)[0]) > 1:
                    self._doubt("unused", column.name)
            if not lines:
                unused.append(f"#   {scalar(column.name)}")
        if not groups:
            self._doubt("no groups")
        yield from ("", "questions:", *questions, "", "groups:", *groups)
        if unused:
            yield from ("", "# Not used, since they do not look like questions or groups:", *unused)

    def _unique(self, kind: str, name: str) -> str:
        numbered = (f"{name}_{count}" if count > 1 else name for count in range(1, len(self._names) + 2))
        free = next(each for each in numbered if (kind, fold(each)) not in self._names)
        self._names.add((kind, fold(free)))
        return free

    def _opening(self, name: str, number: int, text: str, has_wording: bool) -> tuple[str, list[str]]:
        """A question's id, and its lines down to its text."""
        key = self._unique("question", f"column_{number}" if len(name.split()) > 3 or len(name) > 60 else name)
        if not has_wording:
            self._doubt("no text", key)
        return key, [line(1, key), line(2, "text", text, "" if has_wording else "write the question as it was asked")]

    def _question(self, column: Column, number: int, of_matrix: Values) -> Iterator[str]:
        values, has_write_ins = column.values(self._words)
        if column.item and values and values.items() <= of_matrix.items():
            values = of_matrix
        answers = ordered_answers(values, column.declared_missing, self._words)
        options = answers.options
        if len(set(options.values())) < 2 or len(options) + len(answers.refusals) + has_write_ins > MOST_OPTIONS:
            return
        key, opening = self._opening(column.name, number, column.text, " " in column.text or column.text != column.name)
        yield from opening
        if key != column.name:
            yield line(2, "column", column.name)
        if all(code == label and not any(map(str.isalpha, code)) for code, label in options.items()) and answers.order:
            self._doubt("bare codes", key)
            yield from coding("options", options, "write each code's text")
        elif answers.order == "codes" and len(options) > 2:
            self._doubt("code order", key)
            yield from coding("options", options, "in the order of the codes")
        else:
            yield from coding("options", options)
        if has_write_ins:
            yield self._other(key, options)
        if has_write_ins or (not answers.order and len(set(options.values())) > 2):
            self._doubt("unordered", key)
            yield line(2, "ordered", "false", "if they form a scale, put them in order and delete this line")
        guess = "by their codes; move any that is an opinion to `options`"
        if answers.by_code_alone:
            self._doubt("by code", *(f"{key}: {values[code]}" for code in answers.by_code_alone))
        if refusals := self._worded(answers.refusals):
            yield from coding("refusals", refusals, guess * any(code in refusals for code in answers.by_code_alone))
        if answers.not_asked:
            yield line(
                2, "not_asked", answers.not_asked, "move any that people could choose to `options` or `refusals`"
            )

    def _worded(self, refusals: Values) -> Values:
        """The model is shown each refusal, so a bare code needs words."""
        return {
            code: text if any(map(str.isalpha, text)) else self._language["no_answer"]
            for code, text in refusals.items()
        }

    def _other(self, key: str, offered: Values) -> str:
        self._doubt("write-ins", key)
        name = next((text for text in offered.values() if fold(text) == fold(self._language["other"])), None)
        return line(2, "other", name or self._language["other"], "takes the answers that look written in")

    def _tick_all(self, found: tick_all.TickAll, number: int) -> Iterator[str]:
        first = found.columns[0].name
        name = first if found.separator else re.sub(r"_+[^_]*$", "", first)
        # Its items are numbered after it, and must not take the name of a column such as Q5_1 that is no box of it.
        others = set(found.columns[0].table.header) - {column.name for column in found.columns}
        is_taken = any(re.fullmatch(rf"{re.escape(name)}(_\d+)?", other) for other in others)
        key, opening = self._opening(f"column_{number}" if is_taken else name, number, found.stem, " " in found.stem)
        yield from opening
        if found.separator:
            yield from ([line(2, "column", first)] if key != first else [])
            yield from coding("items", found.items, "tick all that apply: a yes/no question for each")
            yield from ([line(2, "separator", found.separator)] if found.separator != "," else [])
        else:
            yield line(2, "columns", guess="tick all that apply: a yes/no question for each")
            yield from (line(3, column, item) for column, item in found.items.items())
        if self._language["yes"] != "Yes":
            yield line(2, "options", [self._language["yes"], self._language["no"]])
        for setting, codes in (("ticked", found.ticked), ("unticked", found.unticked), ("not_asked", found.not_asked)):
            if codes:
                yield line(2, setting, dict.fromkeys(codes))
        if found.refusals:
            yield from coding("refusals", self._worded(found.refusals))
        if found.other:
            yield self._other(key, found.items) if found.separator else line(2, "other", found.other)
        if found.unticked:
            if not found.no_tick_is_no:
                self._doubt("no tick", key)
            yield line(2, "no_tick_is_no", str(found.no_tick_is_no).lower(), "true if people without a tick were asked")

    def _group(self, column: Column, attribute: str) -> Iterator[str]:
        values, has_write_ins = column.values(self._words)
        bands = _age_bands(column, self._words) if attribute == "AGE" else []
        answers = split_answers(values, column.declared_missing, self._words)
        # Region 9 may be as real as region 5.
        kept = {
            *answers.options,
            *(code for code in answers.by_code_alone if values[code] == code and 0 < len(code) < 2),
        }
        named = {code: label for code, label in values.items() if code in kept and code not in column.declared_missing}
        if not bands and len(named) < 2:
            return
        is_word = column.name.isalpha() and not column.table.labels.get(column.name)
        key = self._unique("group", column.name.upper() if is_word else attribute)
        yield line(1, key, guess="describes people, and is no opinion")
        yield line(2, "column", column.name)
        if bands:
            yield from bands
            return
        yield line(2, "values")
        yield from (line(3, code, label) for code, label in named.items())
        if has_write_ins:
            yield self._other(key, named)
        if missing := [code for code in values if code not in named]:
            yield line(2, "missing", missing)


def _rows(rules: dict[RowRule, str]) -> Iterator[str]:
    dropping = {rule: kind for rule, kind in rules.items() if rule.values}
    if dropping:
        yield "rows:"
    for rule, kind in dropping.items():
        yield from (line(1, rule.column), line(2, "drop", rule.values, kind))


def _language(columns: list[Column], words: Words) -> dict[str, str]:
    used = [word for column in columns for word in re.findall(r"\w+", fold(column.text))]
    return max(words["languages"].values(), key=lambda each: sum(map(set(each["common"].split()).__contains__, used)))


def _answers_by_stem(columns: list[Column], words: Words) -> dict[str, Values]:
    """The items of a matrix share a scale, and on some of them nobody may have chosen one of its steps."""
    found: dict[str, Values] = {}
    for column in columns:
        if column.item and not column.labels and not roles.is_bookkeeping(column, words):
            found.setdefault(column.stem, {}).update(column.values(words)[0])
    options = {stem: split_answers(values, (), words).options for stem, values in found.items()}
    return {stem: found[stem] for stem in found if scale_order(list(options[stem]), words)}


def _age_bands(column: Column, words: Words) -> list[str]:
    """Empty unless the column holds years of age."""
    texts, labels = list(column.counts), column.labels
    ages, _ = parse_numbers(texts)
    answers = split_answers({text: labels.get(text, text) for text in texts}, column.declared_missing, words)
    # A bare 99 may be an age, and `build` points it out.
    bare = {text for text in answers.by_code_alone if text not in labels and text not in column.declared_missing}
    real = (ages >= 0) & (ages <= _OLDEST_AGE) & np.isin(texts, [*answers.options, *bare])
    if real.sum() < 12 or ages[real].max() < 18:
        return []
    edges = [min(int(ages[real].min()), _AGE_BANDS[0]), *(edge for edge in _AGE_BANDS[1:] if edge <= ages[real].max())]
    missing = sorted(text for text, is_real in zip(texts, real, strict=True) if not is_real)
    lines = [line(2, "bands", map(str, edges))]
    return lines + [line(2, "missing", missing[:100], "these are not ages")] * bool(missing)
