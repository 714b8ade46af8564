"""Requests to a remote model, several at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from opinionprobe.backends.request import Batch, Request, Response
from opinionprobe.errors import ModelError

PILOTS = 8


def respond_in_threads(
    respond: Callable[[Request], Response], requests: Sequence[Request], threads: int
) -> Iterator[Batch]:
    """Sorted, so that prompts with a common start follow each other and hit the server's prefix cache.

    The first go alone, so a wrong key costs one request. A thread takes a new request only after its last
    response was handed on, so a kill loses no more than is in flight.
    """
    waiting = iter(sorted(range(len(requests)), key=lambda index: (not requests[index].letters, requests[index])))
    pilots = []
    for index in islice(waiting, PILOTS):
        pilots.append((index, respond(requests[index])))
        if pilots[-1][1] != Response():
            break
    else:
        if len(pilots) == PILOTS:
            raise ModelError(
                f"The first {PILOTS} replies were all empty or filtered. If the model reasons before it answers, "
                "use elicit=sample and give it room with reply_tokens."
            )
    yield pilots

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
