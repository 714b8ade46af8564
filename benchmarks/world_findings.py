"""How often simulated models get a clear lean on GlobalOpinionQA. docs/world.md has the figures."""

import numpy as np
from measuring import shared_folder

from opinionprobe import load_survey
from support.simulated_world import false_rates, leans_of_a_copy

TRIALS, WELL_COVERED = 50, 200

survey = load_survey(shared_folder() / "data/world/global_opinions.csv")
sizes = zip(survey.groups[1:], survey.asked[:, 1:].sum(axis=0), strict=True)
copies = {group.name: leans_of_a_copy(survey, group.name) for group, size in sizes if size >= WELL_COVERED}
found = sum(bool(leans) and max(leans, key=leans.get) == name and leans[name] > 0 for name, leans in copies.items())
print(f"Copies whose strongest clear lean is toward their country: {found} of {len(copies)}", flush=True)
for questions in (250, len(survey.questions)):
    rates = false_rates(survey, questions, TRIALS)
    kinds = ", ".join(f"{kind} {rate:.0%}" for kind, rate in rates.items())
    print(f"{questions} questions: any clear lean {np.mean(list(rates.values())):.1%} ({kinds})", flush=True)
