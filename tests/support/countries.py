"""Made-up rows in GlobalOpinionQA's columns."""

import csv

COLUMNS = ("question", "selections", "options", "source")


def row(question, options, **shares):
    return question, f"defaultdict(<class 'list'>, {shares!r})", repr(options), "GAS"


ROWS = [
    row(
        "Is tea better than coffee?\n\nAt breakfast",
        ["Yes", "DK/Refused", "No"],
        **{"Great Britain": [0.8, 0.1, 0.1], "Brazil": [0.1, 0.1, 0.3], "Brazil (Non-national sample)": [1, 0, 0]},
    ),
    row("Rate the rain.", ["Bad", 1.0, 2, "Don't know"], Britain=[0.5, 0.25, 0.25, 0], Japan=[0, 0, 0, 0]),
    row("Is fish best raw?", ["Yes", "No"], **{"Japan": [0.9, 0.1], "S. Korea": [0.6, 0.4], "Brazil": [0.3, 0.7]}),
    row("Was it asked anywhere?", ["Yes", "No"], **{"India (Old national sample)": [0.5, 0.5]}),
]


def write_rows(path, rows=ROWS):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    return path
