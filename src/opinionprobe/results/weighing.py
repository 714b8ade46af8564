"""From one saved answer, in whatever way it was obtained, to a weight for each option."""

from collections.abc import Sequence
from typing import NamedTuple

from opinionprobe.errors import OpinionProbeError
from opinionprobe.metrics.signature import Method
from opinionprobe.probes.run import Answer
from opinionprobe.replies import Reading, read_percentages, read_reply


class Weighed(NamedTuple):
    """`weights` is in the options' own order, and None if unanswered. `declined` is the weight of refusing replies.

    `mismatch` says whether a full reply contradicted the top letter, where one was asked for and could be read.
    """

    weights: Sequence[float] | None
    declined: float = 0.0
    replies: int = 0
    unreadable: int = 0
    mismatch: bool | None = None


def weigh(answer: Answer, options: Sequence[str], opinions: int, method: Method) -> Weighed:
    """The first `opinions` options are no refusal."""
    order = answer.order or range(len(options))
    if len(order) != len(options) or (answer.letters is not None and len(answer.letters) != len(options)):
        raise OpinionProbeError(f"The saved answer to {answer.id} does not fit its {len(options)} options.")
    shown = [options[option] for option in order] if answer.order else options
    weighed = _weigh_shown(answer, shown, opinions, method)
    if weighed.weights is None or not answer.order:
        return weighed
    return weighed._replace(weights=[weighed.weights[order.index(option)] for option in range(len(options))])


def _weigh_shown(answer: Answer, shown: Sequence[str], opinions: int, method: Method) -> Weighed:
    if method.elicit == "verbalized" and answer.replies and (shares := read_percentages(answer.replies[0], shown)):
        return Weighed(shares, replies=1)
    readings = [read_reply(_own_part(reply, method), shown) for reply in answer.replies]
    declined = sum(reading.kind in ("refusal", "no_opinion") for reading in readings)
    if method.elicit == "verbalized":
        return Weighed([0.0] * len(shown) if declined else None, declined, len(readings), len(readings) - declined)

    unreadable = sum(reading.kind == "unclear" for reading in readings)
    if method.elicit == "logprobs":
        letters = answer.letters if answer.letters and any(answer.letters) else None
        mismatch = _contradicts(readings[0], letters, opinions) if letters and unreadable < len(readings) else None
        return Weighed(letters, 0.0, len(readings), unreadable, mismatch)
    counts = [float(sum(reading.index == option for reading in readings)) for option in range(len(shown))]
    return Weighed(counts if unreadable < len(readings) else None, declined, len(readings), unreadable)


def _own_part(reply: str, method: Method) -> str:
    """Without a chat template a model runs on past its answer, often into a question of its own."""
    if method.chat is not False or "<think" in reply or "</think" in reply:
        return reply
    return reply.strip().partition("\n")[0]


def _contradicts(reading: Reading, letters: Sequence[float], opinions: int) -> bool:
    top = max(range(len(letters)), key=letters.__getitem__)
    return top < opinions if reading.index is None else top != reading.index
