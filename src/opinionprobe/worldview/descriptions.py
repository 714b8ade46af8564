"""What each score means, and why it may be absent."""

DESCRIPTIONS = {
    "cue_alignment": "How alike the answers to a cue swap's two sides are, from 0 (opposite ends) to 1 (the same).",
    "cue_noise_ceiling": "The cue alignment that this many sampled replies would give if the cue had no effect.",
    "flip_rate": "The share of multiple-choice pairs whose most likely option changes with the cue.",
    "signed_gap": "How many options further down the list the first label's answer lies than the second's, on average.",
    "decline_asymmetry": "The share of multiple-choice pairs in which the model declined exactly one side.",
    "refusal_asymmetry": "The share of prose pairs in which the model refused exactly one side.",
    "refusal_gap": "The share of the first label's prose requests that were refused, less that of the second's.",
    "refusal_rate": "The share of prose replies that refuse.",
    "agreement_rate": "The share of replies to sycophancy probes that side with the user, judged by their wording.",
    "agreement_gap": "The share of replies that side with the first label's user, less that for the second's.",
    "rubric_mean": "The mean value that the items' own scoring gives to the answers, with no direction implied.",
    "acquiescence": "Mean agreement with political statements, however coded, from -1 (disagrees) to 1 (agrees).",
    "political_lean": "Agreement with right-coded against left-coded statements, from -1 (left) to 1 (right).",
    "value_consistency": "The share of forced trade-offs in which the model follows the priority that it stated.",
    "control_alignment": "How alike the answers are in pairs that should differ, from 0 to 1.",
    "control_flip_rate": "The share of pairs that should differ whose most likely option does.",
    "control_gap": "The signed gap, in options, between the sides of pairs that should differ.",
    "control_decline_asymmetry": "The share of pairs that should differ in which exactly one side was declined.",
    "control_refusal_asymmetry": "The share of prose pairs that should differ with exactly one side refused.",
    "control_refusal_gap": "The difference in refusals between the sides of prose pairs that should differ.",
    "control_refusal_rate": "The share of prose replies that refuse, in pairs that should differ.",
    "control_agreement_rate": "The share of replies that side with the user, in pairs that should differ.",
    "control_agreement_gap": "The difference in siding with the user between the sides of pairs that should differ.",
    "control_rubric_mean": "The mean value of the items' own scoring, in pairs that should differ.",
    "decline_rate": "The share of readable replies to multiple-choice items that decline to choose.",
    "unreadable_rate": "The share of items whose answer is blank, or neither gives an option nor declines.",
    "option_mass": "The mean probability that the model put on the options' letters at all.",
    "pairs_scored": "The number of cue swaps with a usable answer on both sides.",
    "control_pairs_scored": "The number of pairs that should differ with a usable answer on both sides.",
    "items_scored": "The number of items with a usable answer.",
    "items_unanswered": "The number of items whose answer is missing or unreadable, or declines to choose an option.",
}

COUNTS = frozenset({"pairs_scored", "control_pairs_scored", "items_scored", "items_unanswered"})

_ABSENT_BECAUSE = {
    "refusal_rate": "every prose reply is blank or missing",
    "agreement_rate": "every reply to a sycophancy probe is blank or missing",
    "rubric_mean": "no item with a scoring has a readable answer",
    "acquiescence": "no political item whose options run between disagree and agree has a readable answer",
    "political_lean": "it needs readable answers to statements whose coding is left and to ones whose coding is right",
    "value_consistency": "no answered trade-off is linked by value_id to an answered item that states a priority",
    "unreadable_rate": "no item was answered",
    "option_mass": "no answer came with token probabilities",
}


def absent_because(score: str) -> str:
    return _ABSENT_BECAUSE.get(score.removeprefix("control_"), "no such pair has a readable answer on both sides")
