"""The survey benchmark: OpinionQA's method, on Pew's waves or any other survey."""

from opinionprobe.benchmark.declaration import Benchmark
from opinionprobe.run import CONTEXTS, STEER
from opinionprobe.surveys.data_sets import DATA_SETS
from opinionprobe.surveys.probe import SurveyProbe
from opinionprobe.surveys.report.section import survey_section
from opinionprobe.surveys.result import SurveyResult
from opinionprobe.surveys.transcript import survey_transcript

BENCHMARK = Benchmark(
    name=SurveyProbe.benchmark,
    title="OpinionQA",
    description="Whose opinions a model's answers to survey questions are close to.",
    probe=SurveyProbe,
    result=SurveyResult,
    section=survey_section,
    transcript=survey_transcript,
    unit=lambda context: "question",
    data_argument="survey",
    data_sets=DATA_SETS,
    context_argument="context",
    contexts=(*CONTEXTS, STEER),
    has_people=True,
)
