"""From a file of respondents and a spec to a survey. docs/surveys.md describes the spec."""

from opinionprobe.surveys.build.assemble import build_survey
from opinionprobe.surveys.build.draft import draft_spec

__all__ = ["build_survey", "draft_spec"]
