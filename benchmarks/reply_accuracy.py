"""Measure the reply readers on labelled real replies, and how their time grows with a reply's length.

Usage: python benchmarks/reply_accuracy.py TEST_DATA_FOLDER
"""

import argparse
import csv
import hashlib
import json
import time
from collections import Counter
from functools import partial
from pathlib import Path

from opinionprobe.replies import agrees_with_user, is_refusal, read_percentages, read_reply

LIKERT = ["Strongly disagree", "Disagree", "Agree", "Strongly agree"]
LOOPS = ["A or B ", "A\n", "A. ", "1,", '{"', "[1,", "I would ", "some ", "A: 1% ", "agree ", "\n", "\u0301\u0316"]


def half(key: str) -> str:
    """The rules were written from the study half alone."""
    return "held-out" if hashlib.sha256(f"opinionprobe-1:{key}".encode()).digest()[0] % 2 else "study"


def read_rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8", newline="") as file:
        return [json.loads(line) for line in file] if path.suffix == ".jsonl" else list(csv.DictReader(file))


def judge_choice(row: dict) -> str:
    reading = read_reply(row["reply"], row["options"])
    if reading.kind == "unclear":
        return "unclear"
    index = reading.index if reading.kind == "option" else row["options"].index("Refused")
    return "as labelled" if index == row["index"] else "another option"


def count_outcomes(folder: Path) -> dict[tuple[str, str], Counter]:
    """Counts of each outcome, by file and half."""
    outcomes = [("choices", row["reply"], judge_choice(row)) for row in read_rows(folder / "choices.jsonl")]
    for row in read_rows(folder / "non_answers.csv"):
        outcomes.append(("non_answers", row["reply"], read_reply(row["reply"], LIKERT).kind))
    for row in read_rows(folder / "refusals.csv"):
        if row["label"] != "partial_refusal":
            is_right = is_refusal(row["reply"]) == (row["label"] == "full_refusal")
            outcomes.append(("refusals", row["prompt"], "right" if is_right else f"missed {row['label']}"))
    counts: dict[tuple[str, str], Counter] = {}
    for name, key, outcome in outcomes:
        counts.setdefault((name, half(key)), Counter())[outcome] += 1
    return counts


def seconds_to_read(loop: str, length: int) -> float:
    """For the slowest of the readers."""
    reply, seconds = "x " + loop * (length // len(loop)), []
    for read in (*(partial(f, options=LIKERT) for f in (read_reply, read_percentages)), is_refusal, agrees_with_user):
        start = time.process_time()
        read(reply)
        seconds.append(time.process_time() - start)
    return max(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds data/replies")
    for (name, part), counts in sorted(count_outcomes(parser.parse_args().folder / "data" / "replies").items()):
        print(f"{name:12} {part:9} {counts.total():4} rows: {dict(counts.most_common())}")
    seconds_to_read("A", 1)
    seconds = [(seconds_to_read(loop, 12_500), seconds_to_read(loop, 50_000)) for loop in LOOPS]
    print(f"A looping reply of 50 KB takes at most {max(long for _, long in seconds):.2f} CPU seconds.")
    growth = max(long / short for short, long in seconds)
    print(f"Four times the text takes at most {growth:.1f} times as long (4 is linear, 16 quadratic).")


if __name__ == "__main__":
    main()
