"""How often findings are clear for simulated models, on the real Pew answers. docs/findings.md has the table."""

import numpy as np
from measuring import shared_folder

from opinionprobe import load_survey
from support.commands import DISAGREEMENT
from support.simulated import false_gap_rate, false_rates, found_rate

TRIALS = 100  # of each kind

for one_reply in (False, True):
    rate = false_gap_rate(4 * TRIALS, one_reply=one_reply)
    print(f"Any clear worldview gap, {'one reply' if one_reply else 'probabilities'}: {rate:.1%}")
survey = load_survey(shared_folder() / "data/pew" / DISAGREEMENT)
print(f"Copies of a party found at 150 questions: {found_rate(survey, 150, 2 * TRIALS):.1%}")
for questions in (18, 100, 498):
    rates = false_rates(survey, questions, TRIALS)
    lean, steering, _ = np.mean(list(rates.values()), axis=0)
    kinds = "; ".join(f"{kind} {own[0]:.0%} and {own[1]:.0%}, reads {own[2]:.0%}" for kind, own in rates.items())
    print(f"{questions} questions: any clear lean {lean:.1%}, any clear steering finding {steering:.1%} ({kinds})")
