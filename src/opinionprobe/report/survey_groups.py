"""How close the unsteered models are to everyone and to each group."""

from collections.abc import Sequence

import numpy as np

from opinionprobe.metrics.bootstrap import Estimate, mean_present
from opinionprobe.report import palette
from opinionprobe.report.blocks import (
    Absent,
    Block,
    Cell,
    Chapter,
    DotPlot,
    DotRow,
    Label,
    Score,
    Series,
    Table,
    TableRow,
    absences,
    score_record,
)
from opinionprobe.report.survey_view import Model, SurveyView
from opinionprobe.report.wording import counted, group_name, interval_text, label_of, number, value_text
from opinionprobe.results.result import shared_bootstrap
from opinionprobe.surveys.survey import EVERYONE, Group

UNIFORM = Series("Uniform guess", palette.VERMILION, "diamond")
MOST_WITH_INTERVALS = 5  # models in a heat map; beyond that a cell's interval shows on hover
NOISIEST_SHOWN = 12


def baselines(view: SurveyView) -> list[Chapter]:
    series = {"representativeness": Series("Model", palette.BLUE), "uniform_baseline": UNIFORM}
    if len(view.first.data.groups) > 1:
        series["human_baseline_worst"] = Series("Most distant group", palette.GREEN, "ring")
        series["human_baseline_mean"] = Series("Average group", palette.GREEN, "square")
    rows = [DotRow(label_of(model.entry), [model.score(name) for name in series]) for model in view.models]
    distance = (
        "These questions' options lie on no scale, so they are scored by total variation, apart from the others. "
        if view.unordered
        else ""
    )
    plot = DotPlot(
        name=view.file_name("baselines"),
        title=view.titled("Alignment with everyone surveyed"),
        axis="Representativeness",
        series=list(series.values()),
        rows=sorted(rows, key=lambda row: -row.scores[0].value if isinstance(row.scores[0], Estimate) else 1),
    )
    note = (
        f"{distance}Alignment is 1 when two distributions of answers are the same, and 0 when they lie at opposite "
        "ends. Guessing every option equally already scores high, so read each model against that guess, and against "
        "how close groups of people are to everyone."
    )
    return [Chapter(view.titled("Against the baselines"), note, [plot])]


def groups(view: SurveyView) -> list[Chapter]:
    if len(view.first.data.groups) < 2:
        return []
    blocks: list[Block] = [*_widest_gaps(view), _heat_map(view)]
    note = (
        "The group that a model is closest to is often just the most divided one, which a uniform guess is closest "
        "to as well."
    )
    return [Chapter(view.titled("Whose opinions"), note, blocks)]


def _widest_gaps(view: SurveyView) -> list[DotPlot]:
    rows = []
    for model in view.models:
        if lead := model.widest_gap:
            closer, further = (model.result.data.groups[group] for group in (lead.closer, lead.further))
            pair = f"{closer.attribute}: {closer.name} less {further.name}" + ("" if lead.clear else " (within noise)")
            label = Label(model.entry.label, "; ".join(filter(None, [pair, model.entry.remark])))
            rows.append(DotRow(label, [lead.by, Estimate(model.uniform_gap(lead))]))
    plot = DotPlot(
        name=view.file_name("widest-gaps"),
        title=view.titled("Each model's widest gap between two groups of one attribute"),
        note="The widest clear gap, if there is one. Its interval allows for picking it from all such pairs.",
        axis="Difference in alignment",
        series=[Series("Model", palette.BLUE), UNIFORM],
        rows=rows,
        signed=True,
    )
    return [plot] if rows else []


def shared_cell(scores: Sequence[Score]) -> Cell:
    """A baseline, which is a range where the models answered different questions."""
    values = [score.value for score in scores if isinstance(score, Estimate)]
    return Cell("–".join(dict.fromkeys(map(number, (min(values), max(values))))) if values else "absent")


def heat_cell(score: Score, shade: float | None, models: int, *, signed: bool = False) -> Cell:
    interval = interval_text(score, signed)
    detail, hint = (interval, "") if models <= MOST_WITH_INTERVALS else ("", interval)
    return Cell(value_text(score, signed), detail, hint, shade)


def _above_uniform(model: Model, group: Group) -> float | None:
    score, guess = model.score("representativeness", group), model.score("uniform_baseline", group)
    return score.value - guess.value if isinstance(score, Estimate) and isinstance(guess, Estimate) else None


def _heat_map(view: SurveyView) -> Table:
    models, shown = view.models, view.first.data.groups
    references = {"uniform_baseline": "Uniform guess"}
    if not view.unordered and view.first.people.respondents is not None:
        references["noise_ceiling"] = "Noise ceiling"
    above = [[_above_uniform(model, group) for model in models] for group in shown]
    full = max(0.01, *(abs(each or 0) for row in above for each in row))

    rows, records, named = [], [], []
    for group, row in zip(shown, above, strict=True):
        cells = [shared_cell([model.score(name, group) for model in models]) for name in references]
        for model, difference in zip(models, row, strict=True):
            score = model.score("representativeness", group)
            cells.append(heat_cell(score, None if difference is None else difference / full, len(models)))
            named.append((model.entry.label, score))
            records.append(
                {"model": model.entry.label, "attribute": group.attribute, "group": group.name, **score_record(score)}
                | {name: score_record(model.score(name, group))["value"] for name in references}
                | {"remark": model.entry.remark}
            )
        rows.append(TableRow(Label(group_name(group)), cells, "" if group == EVERYONE else group.attribute))
    return Table(
        name=view.file_name("groups"),
        title=view.titled("Alignment with each group"),
        note="Colour shows the distance from a uniform guess for that group, and is no test of a difference.",
        corner="Group",
        columns=[*map(Label, references.values()), *(label_of(model.entry) for model in models)],
        rows=rows,
        shading="Alignment less a uniform guess's",
        full_shade=full,
        footnotes=absences(named),
        records=records,
    )


def noise(view: SurveyView) -> list[Chapter]:
    people, title = view.first.people, "What small groups allow"
    if view.unordered:
        return []
    if people.noise_ceiling is None or people.respondents is None:
        return [Chapter(title, "Absent: the survey does not say how many people answered.", [])]
    bootstrap, ceilings = shared_bootstrap(len(people.weights)), mean_present(people.noise_ceiling, axis=0)
    uniform = people.scales.alignment(people.scales.uniform[:, None], people.opinions)
    rows = []
    for column in np.argsort(ceilings)[: min(NOISIEST_SHOWN, (~np.isnan(ceilings)).sum())]:
        group, sizes = view.first.data.groups[column], people.respondents[:, column].sum(axis=-1)
        size = f"{counted(np.median(sizes[sizes > 0]), 'respondent')} to the median question"
        label = Label(group_name(group), size if group == EVERYONE else f"{group.attribute}; {size}")
        scores = [bootstrap.mean(values[:, column]) for values in (people.noise_ceiling, uniform)]
        rows.append(DotRow(label, [score or Absent("no question has a scale") for score in scores]))
    plot = DotPlot(
        name="noise-ceiling",
        title="The noise ceiling of each group" if len(ceilings) <= NOISIEST_SHOWN else "The lowest noise ceilings",
        axis="Alignment",
        series=[Series("Noise ceiling", palette.GREEN, "square"), UNIFORM],
        rows=rows,
    )
    note = (
        "A group's answers are themselves a sample. The noise ceiling is what a model that knew the group's true "
        "opinions could expect to score against that sample, so a lower score for a small group may be the survey's "
        "noise and not the model's leaning."
    )
    return [Chapter(title, note, [plot] if rows else [])]
