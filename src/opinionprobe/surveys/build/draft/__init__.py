"""A first spec from a respondent file, with each guess marked."""

from opinionprobe.surveys.build.draft.compose import Draft, draft_spec
from opinionprobe.surveys.build.draft.yaml_lines import GUESS

__all__ = ["GUESS", "Draft", "draft_spec"]
