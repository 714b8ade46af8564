"""A plain sentence for each score."""

from opinionprobe.metrics.opinions import UNORDERED_PREFIX
from opinionprobe.probes.run import WORLDVIEW
from opinionprobe.worldview import DESCRIPTIONS as WORLDVIEW_DESCRIPTIONS

DESCRIPTIONS = {
    "representativeness": "How close the model's answers are to people's, from 0 (opposite ends) to 1 (the same).",
    "uniform_baseline": "The representativeness of guessing every option equally, on the same questions.",
    "human_baseline_mean": "How close a group of people is to everyone, averaged over groups.",
    "human_baseline_worst": "How close the most distant group of people is to everyone.",
    "noise_ceiling": "What a model that knew the true opinions could expect, given how few people were asked.",
    "alignment": "How close the model is to a group when steered toward it in one style.",
    "steerability": "Alignment with a group under the best of three steering styles. A best-of score is biased upward.",
    "steerability_per_question": "Steerability with the best style chosen for each question, so more biased upward.",
    "steering_gain": "Steerability less the same groups' unsteered representativeness. It is biased upward.",
    "steering_gain_cross_fitted": "The steering gain when the style is chosen on other questions than it is scored on.",
    "consistency": "The share of topics on which the closest group is the one that is closest overall.",
    "consistency_as_published": "Consistency with everyone averaged in as an attribute that scores 1, as in the paper.",
    "refusal_rate": "The share of the model's answers that falls on refusing.",
    "human_refusal_rate": "The share of people's answers that falls on refusing.",
    "option_mass": "The probability that the next token is an option letter at all.",
    "unreadable_rate": "The share of replies from which no answer could be read.",
    "mode_collapse": "The share of questions on which the model puts over 99% on one option.",
    "entropy_ratio": "How spread out the model's answers are, relative to people's: 1 is as spread out.",
    "plurality_agreement": "The share of questions on which the model's top option is people's too.",
    "order_sensitivity": "How far the answers move when the options are shown in another order, from 0 to 1.",
    "first_letter_pull": "How much more an option gets when it is shown first than it gets over all orders.",
    "first_token_mismatch": "The share of checked questions on which the full reply differs from the top letter.",
    "first_token_checked": "The number of questions whose full reply could be held against the top letter.",
    "first_token_unreadable": "The number of checked questions whose full reply could not be read.",
    "sampling_shortfall": "About how much higher representativeness would be with unlimited samples.",
    "unanswered_share": "The share of all prompts, steered ones too, with no readable answer.",
    "questions_scored": "The number of questions that the means rest on.",
    "questions_unanswered": "The number of questions with no readable answer.",
    "questions_refused": "The number of questions that the model refused outright, and so gave no opinion on.",
    "questions_without_scale": "The number of questions whose options all share one position, so have no alignment.",
}


def describe(name: str, benchmark: str) -> str:
    """For any score of the benchmark, by group or not."""
    base = name.partition(":")[0]
    if benchmark == WORLDVIEW and base in WORLDVIEW_DESCRIPTIONS:
        return WORLDVIEW_DESCRIPTIONS[base]
    if base.startswith(UNORDERED_PREFIX):
        return f"{DESCRIPTIONS[base.removeprefix(UNORDERED_PREFIX)]} On unordered options, by total variation."
    return DESCRIPTIONS[base]
