"""Runs a peer in a process of its own, since most cannot be interrupted."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import TypeVar

Answer = TypeVar("Answer")


def timed(
    module: str, solve: Callable[[ModuleType], Answer], cap: float
) -> tuple[float, Answer | None]:
    """The seconds and the answer of `solve(module)`; the cap and None if it runs that long."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child() -> None:
        # OR-Tools and highspy each carry a HiGHS, so no process may load both.
        library = import_module(module)
        signal.setitimer(signal.ITIMER_REAL, cap)
        start = time.perf_counter()
        answer = solve(library)
        seconds = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        sender.send((seconds, answer))

    process = context.Process(target=child)
    process.start()
    sender.close()
    try:
        outcome: tuple[float, Answer | None] = receiver.recv()
    except EOFError:
        process.join()
        if process.exitcode != -signal.SIGALRM:
            raise ChildProcessError(f"{module} ended with code {process.exitcode}") from None
        return cap, None
    process.join()
    return outcome
