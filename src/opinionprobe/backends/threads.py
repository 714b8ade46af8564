"""Requests to a remote model, several at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from opinionprobe.backends.request import Batch, Request, Response
from opinionprobe.errors import ModelError
from opinionprobe.replies import is_blank

PILOTS = 8


def respond_in_threads(
    respond: Callable[[Request], Response], requests: Sequence[Request], threads: int
) -> Iterator[Batch]:
    """Sorted, so that prompts with a common start follow each other and hit the server's prefix cache.

    The first go alone, so a wrong key costs one request. A thread takes a new request only after its last
    response was handed on, so a kill loses no more than is in flight.
    """
    order = sorted(range(len(requests)), key=lambda index: (not requests[index].letters, requests[index]))
    pilots = _send_pilots(respond, requests, order)
    yield list(pilots.items())

    waiting = (index for index in order if index not in pilots)
    with ThreadPoolExecutor(threads) as pool:
        running: dict[Future[Response], int] = {}
        failure: BaseException | None = None
        while True:
            if failure is None:
                running |= {pool.submit(respond, requests[i]): i for i in islice(waiting, threads - len(running))}
            if not running:
                break
            done = {future: running.pop(future) for future in wait(running, return_when=FIRST_COMPLETED).done}
            failure = failure or next(filter(None, (future.exception() for future in done)), None)
            yield [(index, future.result()) for future, index in done.items() if not future.exception()]
    if failure is not None:
        raise failure


def _send_pilots(
    respond: Callable[[Request], Response], requests: Sequence[Request], order: Sequence[int]
) -> dict[int, Response]:
    """Ask until one reply says something. The prompts come from all over the run, as a filter blocks whole topics."""
    first_by_prompt: dict[str, int] = {}
    for index in order:
        first_by_prompt.setdefault(requests[index].prompt, index)
    distinct = list(first_by_prompt.values())
    pilots = {}
    for index in distinct[:: max(1, len(distinct) // PILOTS)][:PILOTS]:
        pilots[index] = respond(requests[index])
        if not _says_nothing(pilots[index]):
            return pilots
    if len(pilots) == PILOTS:
        raise ModelError(
            f"The replies to {PILOTS} different prompts were all empty or filtered, or ended in mid-thought. "
            "If the model reasons before it answers, use elicit=sample and give it room with reply_tokens."
        )
    return pilots


def _says_nothing(response: Response) -> bool:
    # A bare line break is how a working base model often goes on.
    has_text = response.text.isspace() or not is_blank(response.text)
    return response.letters is None and response.listed is None and not has_text
