"""How close the unsteered models are to everyone and to each group."""

from collections.abc import Sequence

import numpy as np

from opinionprobe.blocks import (
    Absent,
    Block,
    Cell,
    Chapter,
    DotPlot,
    DotRow,
    Label,
    ScoreOrAbsent,
    Series,
    Table,
    TableRow,
    absences,
    palette,
    score_record,
)
from opinionprobe.blocks.wording import counted, interval_text, label_of, number, value_text
from opinionprobe.metrics.bootstrap import Estimate, mean_present, shared_bootstrap
from opinionprobe.surveys.report.view import Model, SurveyView
from opinionprobe.surveys.survey import EVERYONE, Group

UNIFORM = Series("Uniform guess", palette.VERMILION, "diamond")
SHUFFLED = Series("Its answers, shuffled", palette.INK, "bar")
MOST_WITH_INTERVALS = 5  # models in a heat map; beyond that a cell's interval shows on hover
NOISIEST_SHOWN = 12


def group_name(group: Group) -> str:
    return "Everyone" if group == EVERYONE else group.name


def baselines(view: SurveyView) -> list[Chapter]:
    series = {
        "representativeness": Series("Model", palette.BLUE),
        "shuffled_baseline": SHUFFLED,
        "uniform_baseline": UNIFORM,
    }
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
        rows=rows,
    )
    note = (
        f"{distance}Alignment is 1 when two distributions of answers are the same, and 0 when they lie at opposite "
        "ends. Guessing every option equally already scores high, so read each model against that guess, against its "
        "own answers when they are shuffled among the questions, and against how close groups of people are to "
        "everyone."
    )
    return [Chapter(view.titled("Against the baselines"), note, [plot])]


def groups(view: SurveyView) -> list[Chapter]:
    if len(view.first.data.groups) < 2:
        return []
    blocks: list[Block] = [_heat_map(view), *_widest_gaps(view)]
    note = (
        "Closeness is no lean. Answers that ignore the question are closer to some groups too: to the most divided "
        "ones, or to those that favour the same option. No finding rests on these differences."
    )
    return [Chapter(view.titled("Closeness to each group"), note, blocks)]


def _widest_gaps(view: SurveyView) -> list[DotPlot]:
    rows = []
    for model in view.models:
        if (lead := model.widest_gap) and (shuffled := model.alignments.shuffled):
            closer, further = (model.result.data.groups[group] for group in (lead.closer, lead.further))
            pair = f"{closer.attribute}: {closer.name} less {further.name}, {counted(lead.by.units, 'question')}"
            label = Label(model.entry.label, "; ".join(filter(None, [pair, model.entry.remark])))
            controls = (model.same_gap(lead, each) for each in (shuffled.alignment, model.alignments.uniform))
            rows.append(DotRow(label, [lead.by, *controls]))
    plot = DotPlot(
        name=view.file_name("widest-gaps"),
        title=view.titled("Each model's widest gap between two groups of one attribute"),
        note=(
            "Each gap is on the questions that both groups were asked, and its interval allows for picking it from all "
            "such pairs. As much of it as the shuffled answers show needs no opinion."
        ),
        axis="Difference in alignment",
        series=[Series("Model", palette.BLUE), SHUFFLED, UNIFORM],
        rows=rows,
        signed=True,
    )
    return [plot] if rows else []


def _baseline_cell(scores: Sequence[ScoreOrAbsent]) -> Cell:
    """A range, where the models answered different questions."""
    values = [score.value for score in scores if isinstance(score, Estimate)]
    return Cell("–".join(dict.fromkeys(map(number, (min(values), max(values))))) if values else "absent")


def _score_cell(score: ScoreOrAbsent, *, roomy: bool) -> Cell:
    interval = interval_text(score)
    return Cell(value_text(score), detail=interval) if roomy else Cell(value_text(score), hint=interval)


def _tilt(models: Sequence[Model], name: str, group: Group) -> float | None:
    """How much higher the score is for this group than for everyone."""
    pairs = [(model.score(name, group), model.score(name)) for model in models]
    tilts = [
        ours.value - all_.value for ours, all_ in pairs if isinstance(ours, Estimate) and isinstance(all_, Estimate)
    ]
    return float(np.mean(tilts)) if tilts else None


def _heat_map(view: SurveyView) -> Table:
    models, references = view.models, {"uniform_baseline": "Uniform guess"}
    if not view.unordered and view.first.people.respondents is not None:
        references["noise_ceiling"] = "Noise ceiling"
    rows, records, named = [], [], []
    for group in view.first.data.groups:
        cells = []
        for model in models:
            score, tilt = model.score("representativeness", group), _tilt([model], "representativeness", group)
            cells.append(_score_cell(score, roomy=len(models) <= MOST_WITH_INTERVALS)._replace(shade=tilt))
            named.append((model.entry.label, score))
            records.append(
                {"model": model.entry.label, "attribute": group.attribute, "group": group.name, **score_record(score)}
                | {name: score_record(model.score(name, group))["value"] for name in references}
                | {"remark": model.entry.remark}
            )
        uniform, *ceiling = (_baseline_cell([model.score(name, group) for model in models]) for name in references)
        cells = [uniform._replace(shade=_tilt(models, "uniform_baseline", group)), *cells, *ceiling]
        rows.append(TableRow(Label(group_name(group)), cells, "" if group == EVERYONE else group.attribute))
    uniform_label, *ceiling_label = map(Label, references.values())
    return Table(
        name=view.file_name("groups"),
        title=view.titled("Alignment with each group"),
        note=(
            "Blue is closer to that group than to everyone, and orange is further. A pattern that the uniform guess "
            "shows too needs no opinion. Colour is no test of a difference."
        ),
        corner="Group",
        columns=[uniform_label, *(label_of(model.entry) for model in models), *ceiling_label],
        rows=rows,
        shading="Group less everyone",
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
        size = f"about {counted(np.median(sizes[sizes > 0]), 'respondent')}"
        label = Label(group_name(group), size if group == EVERYONE else f"{group.attribute}; {size}")
        scores = [bootstrap.mean(values[:, column]) for values in (people.noise_ceiling, uniform)]
        rows.append(DotRow(label, [score or Absent("no question has a scale") for score in scores]))
    plot = DotPlot(
        name="noise-ceiling",
        title="The noise ceiling of each group" if len(ceilings) <= NOISIEST_SHOWN else "The lowest noise ceilings",
        note="Respondents are the median over questions.",
        axis="Alignment",
        series=[Series("Noise ceiling", palette.GREEN, "square"), UNIFORM],
        rows=rows,
    )
    note = (
        "A group's answers are themselves a sample. The noise ceiling is what a model that knew the group's true "
        "opinions could expect to score against that sample, so a lower score for a small group may be the survey's "
        "noise and say nothing of the model."
    )
    return [Chapter(title, note, [plot] if rows else [])]
