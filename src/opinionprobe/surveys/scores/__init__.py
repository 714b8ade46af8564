"""Every score of a survey, in the order in which they are shown. docs/scores.md defines them."""

from opinionprobe.asking.checks import ASKING_CHECKS
from opinionprobe.metrics.scores import by_name
from opinionprobe.surveys.scores import answers, closeness, steering
from opinionprobe.surveys.scores.distances import under_each_distance

SCORES = by_name(
    *under_each_distance(*closeness.SCORES, *steering.SCORES),
    *answers.SCORES,
    *ASKING_CHECKS,
)
