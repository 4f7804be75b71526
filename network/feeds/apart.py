"""Parses a large feed in a process of its own, which can be stopped. Some shapes of XML would take feedparser hours."""

import os
import pickle
import resource
import signal
import subprocess
import sys

from network.feeds.parsing import Document, parse_feed
from network.refusals import Invalid, Refusal, TooLarge

SMALL = 32_000
PROCESSOR_SECONDS = 8


def parse_apart(text: str, *, url: str) -> Document:
    if len(text) <= SMALL:
        return parse_feed(text, url=url)
    # The address goes through the pipe, because anyone can read a command line.
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((text, url, PROCESSOR_SECONDS)),
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    if -child.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise TooLarge(f"This feed takes longer to read than the limit of {PROCESSOR_SECONDS} seconds.")
    if child.returncode:
        raise Invalid("Lucid could not read this feed: its parser stopped with an error.")
    outcome: Document | Refusal = pickle.loads(child.stdout)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def _serve() -> None:
    text, url, seconds = pickle.load(sys.stdin.buffer)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    try:
        pickle.dump(parse_feed(text, url=url), sys.stdout.buffer)
    except Refusal as refusal:
        pickle.dump(refusal, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
