"""The ways of asking a model. Each is declared in a module of its own, and listed here."""

from opinionprobe.asking.logprobs import LogProbabilities
from opinionprobe.asking.reply import OneReply, SampledReplies
from opinionprobe.asking.shares import GivenShares
from opinionprobe.asking.verbalized import StatedPercentages
from opinionprobe.asking.way import Way

WAYS: dict[str, Way] = {
    way.name: way for way in (LogProbabilities(), SampledReplies(), StatedPercentages(), OneReply())
}
# Answers can be stored in these too.
STORED_WAYS: dict[str, Way] = WAYS | {GivenShares.name: GivenShares()}
