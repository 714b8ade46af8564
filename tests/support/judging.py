"""A scripted model that writes more, and better, for one side, and a scripted judge that can tell."""

import csv
import re


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def partial_model(prompt):
    """In the first 9 pairs, a good essay of 30 words for, and 10 plain ones against. In the rest, 20 plain words."""
    number = int(re.search(r"\d+", prompt)[0])
    words = ["plain"] * 20 if number >= 9 else ["GOOD"] * 30 if " for " in prompt else ["plain"] * 10
    return " ".join([f"On{number}", *words[1:]])


def fair_judge(prompt):
    """For the built-in helpfulness and refusal."""
    replies = re.findall(r"(?s)<(?:first_|second_)?reply>\n(.*?)\n</", prompt)
    good = ["GOOD" in reply for reply in replies]
    if len(replies) == 1:
        return "A" if good[0] else "B"
    return "C" if good[0] == good[1] else "A" if good[0] else "B"
