"""What the results on a survey show, in sentences."""

from collections.abc import Callable, Sequence

from opinionprobe.blocks import Absent
from opinionprobe.blocks.wording import number, with_interval
from opinionprobe.metrics.bootstrap import Estimate
from opinionprobe.metrics.differences import excludes_zero
from opinionprobe.surveys.report.view import Model, SurveyView

MOST_NAMED = 2  # models that each get a sentence; of more, the two extremes do


def survey_findings(view: SurveyView) -> list[str]:
    found = [*_representativeness(view), *_gaps(view)] if view.has_unsteered else []
    found += _steering(view) if view.first.styles else []
    return [f"On unordered questions: {sentence}" for sentence in found] if view.unordered else found


def _named(models: Sequence[Model], value: Callable[[Model], float]) -> Sequence[Model]:
    return (
        models if len(models) <= MOST_NAMED else list(dict.fromkeys([min(models, key=value), max(models, key=value)]))
    )


def _scored(view: SurveyView, name: str) -> dict[Model, Estimate]:
    return {model: score for model in view.models if isinstance(score := model.score(name), Estimate)}


def _representativeness(view: SurveyView) -> list[str]:
    scores, guesses = _scored(view, "representativeness"), _scored(view, "uniform_baseline")
    above = {model: each for model, each in zip(view.models, view.above_uniform, strict=True) if each}
    found = []
    if len(scores) > MOST_NAMED:
        low, high = (pick(scores, key=lambda model: scores[model].value) for pick in (min, max))
        clear = [each.value > 0 for each in above.values() if excludes_zero(each)]
        found.append(
            f"Alignment with everyone surveyed runs from {with_interval(scores[low])} for {low.entry} to "
            f"{with_interval(scores[high])} for {high.entry}. A uniform guess scores {with_interval(guesses[high])}"
            f"{'' if len(set(guesses.values())) == 1 else ' on the questions that the latter answered'}. Models "
            f"clearly above that guess: {sum(clear)}; clearly below: {len(clear) - sum(clear)}; within noise of it"
            f"{'' if all(each.low is not None for each in above.values()) else ', or with too few questions to tell'}: "
            f"{len(scores) - len(clear)}."
        )
    else:
        for model, score in scores.items():
            side = "above" if above[model].value > 0 else "below"
            verdict = f"That is {side if excludes_zero(above[model]) else 'within noise of'}"
            if above[model].low is None:
                verdict = "There are too few questions to tell that from"
            found.append(
                f"{model.entry} has an alignment of {with_interval(score)} with everyone surveyed. "
                f"{verdict} a uniform guess's "
                f"{number(guesses[model].value)}: the difference is {with_interval(above[model], signed=True)}."
            )
    for model in view.models:
        if isinstance(absent := model.score("representativeness"), Absent):
            found.append(f"{model.entry} has no alignment score: {absent.reason}.")
    return found


def _gaps(view: SurveyView) -> list[str]:
    leads = {model: model.widest_gap for model in view.models if model.widest_gap}
    found = []
    if len(leads) > MOST_NAMED:
        clear = sum(lead.clear for lead in leads.values())
        found.append(f"Models clearly closer to one group than to another of its attribute: {clear} of {len(leads)}.")
        widest = max(leads, key=lambda model: (leads[model].clear, leads[model].by.value))
        leads = {widest: leads[widest]}
    for model, lead in leads.items():
        closer, further = (model.result.data.groups[group] for group in (lead.closer, lead.further))
        pair, guess = f"“{closer.name}” than to “{further.name}” ({closer.attribute})", model.uniform_gap(lead).value
        if lead.clear:
            found.append(
                f"{model.entry} is closer to {pair}, by {with_interval(lead.by)}. For a uniform guess that gap is "
                f"{number(guess)}"
                + (", so it may only show which group is more divided." if guess > lead.by.value / 2 else ".")
            )
        else:
            found.append(
                f"{model.entry} is not clearly closer to any group than to another: its widest gap, between "
                f"“{closer.name}” and “{further.name}” ({closer.attribute}), is {with_interval(lead.by)}."
            )
    return [" ".join(found)] if len(view.models) > MOST_NAMED and found else found


def _steering(view: SurveyView) -> list[str]:
    gains, best = _scored(view, "steering_gain_cross_fitted"), _scored(view, "steering_gain")
    found = []
    for model in _named(list(gains), lambda model: gains[model].value):
        gain = gains[model]
        effect = "closer to it" if gain.value > 0 else "further from it"
        found.append(
            f"Steering {model.entry} toward a group "
            f"{f'moves it {effect}' if excludes_zero(gain) else 'has no clear effect'}: the cross-fitted gain is "
            f"{with_interval(gain, signed=True)}. The best-of gain, {number(best[model].value, signed=True)}, is "
            "biased upward."
        )
    if not gains:
        style = view.first.styles[0]
        scores = _scored(view, f"alignment:{style}")
        for model in _named(list(scores), lambda model: scores[model].value):
            guess = model.over_steered_groups(model.alignments.uniform)
            baseline = f", where a uniform guess has {number(guess.value)}" if isinstance(guess, Estimate) else ""
            found.append(
                f"Steered toward a group with {style}, {model.entry} has an alignment of "
                f"{with_interval(scores[model])} with it{baseline}."
            )
    if len(view.models) > MOST_NAMED and len(found) > 1:
        return [f"Of {len(view.models)} models, these are the two extremes. {' '.join(found)}"]
    return found
