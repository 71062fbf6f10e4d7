"""Runs native work on a thread of its own, while the caller shows progress and heeds Ctrl-C.

OpenMP's threads end with that thread, so a process that forks later inherits no dead pool.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from ._errors import Interrupted, UsageError
from ._native import core

T = TypeVar("T")

_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    """The state of a solve at one of its checks, or a `mark`, which says only how far it has come.

    A mark has its own stage, and repeats the figures of the last check, or infinite bounds before
    the first. `share` is roughly how much of the whole call is done, from 0 to 1, and never falls.
    """

    stage: str
    iterations: int
    seconds: float
    objective: float
    lower_bound: float
    gap: float
    mark: bool = False
    share: float = 0.0


Watcher = bool | Callable[[Progress], object]


class _Bar:
    """One line on standard error, which fills with the share done."""

    _WIDTH = 24

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._longest = 0
        self._state = "working"
        self.share = 0.0

    def __call__(self, progress: Progress) -> None:
        self.share, self._state = progress.share, progress.stage
        if not progress.mark and progress.stage not in ("neighbours", "seeds"):
            self._state += f" {progress.iterations}, gap {progress.gap:.1e}"
        self.draw()

    def draw(self, end: str = "") -> None:
        filled = "#" * int(self.share * self._WIDTH)
        seconds = time.monotonic() - self._start
        line = f"tgc [{filled:-<{self._WIDTH}}] {int(100 * self.share)}% {self._state}"
        line += f", {seconds:.1f} s"
        self._longest = max(self._longest, len(line))
        print(f"\r{line:<{self._longest}}", end=end, file=sys.stderr, flush=True)


@contextmanager
def in_parts(progress: Watcher, total: int) -> Iterator[Callable[[int, int], Watcher]]:
    """Joins the progress of several runs: `part(first, count)` watches that much of `total`."""
    bar = _Bar() if progress and not callable(progress) else None
    listener = progress if callable(progress) else bar

    def part(first: int, count: int) -> Watcher:
        if listener is None:
            return False
        return lambda at: listener(replace(at, share=(first + count * at.share) / total))

    try:
        yield part
    finally:
        if bar is not None:
            bar.draw("\n")


def _start(work: Callable[[], T], threads: int | None) -> "Future[T]":
    if threads is not None and not 0 <= threads < 2**31:
        raise UsageError(f"threads is out of range: {threads}")
    count = threads or core.threads()  # The caller's own, which threadpoolctl may have limited.
    future: Future[T] = Future()

    def body() -> None:
        try:
            core.set_threads(count)
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=body, name="tgc").start()
    return future


def call(work: Callable[[], T], threads: int | None = None) -> T:
    """For work that cannot be stopped. Ctrl-C returns at once, and leaves it to end by itself."""
    return _start(work, threads).result()


@dataclass(frozen=True)
class Run:
    """How a solve is watched."""

    threads: int | None
    progress: Watcher

    def __call__(self, work: Callable[[core.Monitor], T]) -> T:
        monitor = core.Monitor()
        bar = _Bar() if self.progress and not callable(self.progress) else None
        listener = self.progress if callable(self.progress) else bar
        future = _start(lambda: work(monitor), self.threads)
        complete = False
        try:
            while not complete:
                complete = bool(wait([future], _POLL_SECONDS).done)
                if listener is not None:
                    for news in monitor.take_news():
                        listener(Progress(**news))
                if bar is not None:
                    bar.draw()
        except BaseException as error:
            monitor.stop()
            failed = future.exception() is not None  # It waits; a second Ctrl-C ends the wait.
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted(None if failed else future.result()) from None
            raise
        finally:
            if bar is not None:
                ended = complete and future.exception() is None
                if ended and getattr(future.result(), "status", "") != "limit":
                    bar.share = 1
                bar.draw("\n")
        return future.result()
