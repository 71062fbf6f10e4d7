"""Runs a peer in a process of its own, since most cannot be interrupted."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TypeVar

Answer = TypeVar("Answer")


def timed_calls(
    module: str, calls: Callable[[ModuleType], Iterable[Callable[[], Answer]]], cap: float
) -> list[tuple[float, Answer | None]]:
    """The seconds and the answer of each of `calls(module)`, up to one that gets the cap and None.

    The work of making a call is neither timed nor capped.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child() -> None:
        # OR-Tools and highspy each carry a HiGHS, so no process may load both.
        for call in calls(import_module(module)):
            signal.setitimer(signal.ITIMER_REAL, cap)
            start = time.perf_counter()
            answer = call()
            seconds = time.perf_counter() - start
            signal.setitimer(signal.ITIMER_REAL, 0)
            sender.send((seconds, answer))

    process = context.Process(target=child)
    process.start()
    sender.close()
    outcomes: list[tuple[float, Answer | None]] = []
    with suppress(EOFError):
        while True:
            outcomes.append(receiver.recv())
    process.join()
    if process.exitcode == -signal.SIGALRM:
        outcomes.append((cap, None))
    elif process.exitcode or not outcomes:
        raise ChildProcessError(f"{module} ended with code {process.exitcode}")
    return outcomes


def timed(
    module: str, solve: Callable[[ModuleType], Answer], cap: float
) -> tuple[float, Answer | None]:
    """The seconds and the answer of `solve(module)`; the cap and None if it runs that long."""
    return timed_calls(module, lambda library: [partial(solve, library)], cap)[0]
