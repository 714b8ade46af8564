"""Requests per second through helm-run, with its cache on, against a loopback server that takes 100 ms."""

import logging
import multiprocessing
import os
import tempfile
import time
from pathlib import Path

from measuring import seconds_in_helm_run

from support.commands import deploy, helm_arguments, served
from support.scripted_server import logprobs, scripted_server


def serve(addresses: multiprocessing.Queue) -> None:
    with scripted_server(lambda body: time.sleep(0.1) or logprobs({"A": 0.5, "B": 0.3})) as server:
        addresses.put(server.url)
        time.sleep(600)


def rate(name: str, threads: int, questions: int) -> float:
    entry = f"opinions_qa:survey_type=gss2018,context=steer,orders=rotations,model=vllm/{name}"
    requests = questions * 25 * 3
    return requests / seconds_in_helm_run(helm_arguments(entry, most=questions, flags=["--num-threads", threads]))


if __name__ == "__main__":
    addresses = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[addresses], daemon=True).start()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        deploy(Path(), dict.fromkeys(["vllm/warm-up", "vllm/one", "vllm/many"], served(addresses.get())))
        rate("warm-up", 32, 1)
        one, many = rate("one", 1, 2), rate("many", 32, 18)
    print(f"server with 100 ms latency: 1 thread {one:.1f}/s, 32 threads {many:.0f}/s, {many / one:.1f}x")
