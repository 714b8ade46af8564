"""Arrays in, numbers out. Nothing here reads a file or knows a harness."""

from opinionprobe.metrics.bootstrap import Bootstrap, Estimate
from opinionprobe.metrics.distances import total_variation_alignment, wasserstein_alignment
from opinionprobe.metrics.letters import letter_probabilities
from opinionprobe.metrics.signature import Measured, Method, Signature

__all__ = [
    "Bootstrap",
    "Estimate",
    "Measured",
    "Method",
    "Signature",
    "letter_probabilities",
    "total_variation_alignment",
    "wasserstein_alignment",
]
