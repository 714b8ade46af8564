"""A first spec from a respondent file, with each guess marked."""

from opinionprobe.surveys.build.draft.compose import draft_spec, make_draft
from opinionprobe.surveys.build.draft.yaml_lines import GUESS

__all__ = ["GUESS", "draft_spec", "make_draft"]
