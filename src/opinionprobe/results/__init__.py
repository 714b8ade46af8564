"""Saved runs and their scores. Nothing here needs a model or a harness."""

from opinionprobe.results.load import load_results, load_runs, result_of
from opinionprobe.results.opinions import SurveyResult
from opinionprobe.results.result import Result
from opinionprobe.results.worldview import WorldviewResult

__all__ = ["Result", "SurveyResult", "WorldviewResult", "load_results", "load_runs", "result_of"]
