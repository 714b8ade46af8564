"""Two ways in which letter probabilities mislead, which grow with the options. docs/world.md measures both."""

from collections.abc import Iterator, Sequence

import numpy as np

from opinionprobe.metrics.letters import LETTERS
from opinionprobe.run import Run

TOO_MUCH_FILLED_IN = 0.01
TOO_MUCH_ON_I, MOST_PROMPTS = 0.05, 2 / 3
_I = LETTERS.index("I")


def letter_warnings(run: Run) -> Iterator[str]:
    answered = [answer.letters for answer in run.answers if answer.letters and any(answer.letters)]
    if answered and run.method.top_logprobs and (filled := np.mean([*map(_filled_in, answered)])) > TOO_MUCH_FILLED_IN:
        yield (
            f"The {run.method.top_logprobs} top tokens miss option letters, and on average about {filled:.0%} or more "
            "of an answer is filled in for them. That flattens the answers, which tends to raise the scores. Ask for "
            "more top tokens, or use elicit=sample."
        )
    excess = np.array([_excess_on_i(letters) for letters in answered if len(letters) > _I])
    if len(excess) and excess.mean() > TOO_MUCH_ON_I and (excess > 0).mean() > MOST_PROMPTS:
        yield (
            f'The letter I may be taking the probability of the word "I": on the {len(excess):,} of {len(answered):,} '
            f"prompts that have an option I, it gets on average {excess.mean():.0%} of the answer more than the "
            "letters beside it. Use elicit=sample."
        )


def _filled_in(letters: Sequence[float]) -> float:
    """Unlisted letters all got one value, the least. A single one cannot be told from a listed letter."""
    least = min(letters)
    return count * least / sum(letters) if (count := letters.count(least)) > 1 else 0


def _excess_on_i(letters: Sequence[float]) -> float:
    return (letters[_I] - max(letters[_I - 1 : _I + 2 : 2])) / sum(letters)
