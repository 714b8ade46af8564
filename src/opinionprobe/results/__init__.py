"""Saved runs and their scores. Nothing here needs a model or a harness."""

from opinionprobe.benchmark.result import Result
from opinionprobe.results.load import load_results, load_runs, result_of
from opinionprobe.surveys.result import SurveyResult
from opinionprobe.worldview.result import WorldviewResult

__all__ = ["Result", "SurveyResult", "WorldviewResult", "load_results", "load_runs", "result_of"]
