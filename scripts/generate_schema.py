"""Write helm_ext/schema_opinionprobe.yaml, the schema for plain helm-summarize."""

from pathlib import Path

from opinionprobe.helm_ext.leaderboard.schema import as_yaml, entries_of, stand_alone_boards

SCHEMA = Path(__file__).parents[1] / "helm_ext" / "schema_opinionprobe.yaml"


def schema_text() -> str:
    return as_yaml(entries_of(stand_alone_boards()), "Written by scripts/generate_schema.py. See docs/leaderboard.md.")


if __name__ == "__main__":
    SCHEMA.write_text(schema_text(), encoding="utf-8")
