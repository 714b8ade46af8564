"""`load_runs` takes a `SurveyFinder`."""

from opinionprobe.surveys.finder import SurveyFinder

__all__ = ["SurveyFinder"]
