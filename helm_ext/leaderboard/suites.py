"""The suite or release that a leaderboard is made of."""

from dataclasses import dataclass
from pathlib import Path

MERGED_FILE = "merged_schema.yaml"


@dataclass(frozen=True)
class Suites:
    """Without a release there is one suite. Imports go into the last."""

    output_path: str
    names: tuple[str, ...]
    release: str | None = None

    def folder(self, name: str) -> Path:
        return Path(self.output_path, "runs", name)

    @property
    def summary_folder(self) -> Path:
        return Path(self.output_path, "releases", self.release) if self.release else self.folder(self.names[0])

    @property
    def server_command(self) -> list[str]:
        which = ["--release", self.release] if self.release else ["--suite", self.names[0]]
        return ["helm-server", "--output-path", self.output_path, *which]
