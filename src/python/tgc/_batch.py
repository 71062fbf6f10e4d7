"""Many jobs on one graph."""

import inspect
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ._arrays import is_path
from ._audit import audit
from ._bound import bound
from ._cluster import cluster, spectrum
from ._cut import PosedCut, cut
from ._errors import Error, Interrupted, UsageError, warn
from ._explain import explain
from ._features import Features, as_features, chosen_features
from ._graph import Graph, as_graph, in_turn
from ._learn import expand, label
from ._native import core
from ._nodes import text
from ._reading import LabelReading
from ._results import announce
from ._run import Run, Watcher, in_parts
from ._score import Score, score
from ._suggest import suggest


def _score_job(on: Graph, result: Any, truth: Any = None, **keys: Any) -> Score:
    """A score ends too soon to be watched. With a truth it uses the graph only for a summary."""
    own = {key: keys[key] for key in keys.keys() - {"threads", "progress", "time_limit"}}
    return score(result, truth, graph=on if truth is None or own.get("summary") else None, **own)


_COMMANDS: dict[str, Callable[..., Any]] = {
    command.__name__: command
    for command in (cut, label, suggest, audit, explain, expand, cluster, spectrum, bound)
} | {"score": _score_job}
_FAULTS = (Error, MemoryError, OSError, TypeError, ValueError)


def _identity(features: Any) -> object:
    return os.path.realpath(features) if is_path(features) else id(features)


class _Plan:
    """Cuts to run together, and the other jobs. `results` has every name, in the order given."""

    def __init__(self, graph: Graph, jobs: Iterable[Mapping[str, Any]], given: Any) -> None:
        """`given` is what the graph was made from."""
        self.results: dict[str, Any] = {}
        #: Each cut's name, its problem, its keywords, and the cut that it starts from.
        self.cuts: list[tuple[str, PosedCut, dict[str, Any], int | None]] = []
        self.others: list[tuple[str, Callable[..., Any], dict[str, Any]]] = []
        for index, job in enumerate(jobs):
            keys = {key.replace("-", "_"): value for key, value in job.items()}
            name, command = str(keys.pop("name", index)), keys.pop("command", None)
            if command in ("label", "suggest", "audit", "explain"):
                keys["features"] = chosen_features(given, keys.get("features"), keys.get("method"))
            swept = command == "cut" and np.ndim(keys.get("mu", 0)) == 1
            names = [f"{name}-{text(mu)}" for mu in keys["mu"]] if swept else [name]
            for each in names:
                if each in self.results:
                    raise UsageError(f"two jobs are named {each!r}")
                self.results[each] = None
            try:
                self._add(graph, names, command, keys, swept)
            except _FAULTS as error:
                self.results.update(dict.fromkeys(names, error))
        self._matched: tuple[object, Features] | None = None
        self._group_by_features()

    def _group_by_features(self) -> None:
        """A graph keeps what it computed from one set of features, so its jobs run in a row."""
        groups: dict[object, list[Any]] = {}
        for job in self.others:
            features = job[2].get("features")
            groups.setdefault((job[0],) if features is None else _identity(features), []).append(
                job
            )
        self.others = [job for group in groups.values() for job in group]

    def with_features(self, graph: Graph, keys: dict[str, Any]) -> dict[str, Any]:
        """The job's keywords, with features that are matched once for all the jobs of a group."""
        features = keys.get("features")
        if features is None:
            return keys
        if self._matched is None or self._matched[0] != _identity(features):
            self._matched = None
            self._matched = _identity(features), as_features(graph, features)
        return keys | {"features": self._matched[1]}

    def _add(
        self, graph: Graph, names: list[str], command: Any, keys: dict[str, Any], swept: bool
    ) -> None:
        if command not in _COMMANDS:
            raise UsageError(f"command must be one of {', '.join(_COMMANDS)}, not {command!r}")
        if "threads" in keys or "progress" in keys:
            raise UsageError("threads and progress belong to the batch, not to a job")
        inspect.signature(_COMMANDS[command]).bind(graph, **keys)
        if command != "cut":
            self.others.append((names[0], _COMMANDS[command], keys))
            return
        mus = list(keys.pop("mu")) if swept else [keys.pop("mu", None)]
        reading = LabelReading.take(keys, keys.get("labels"))
        posed = PosedCut(graph._nodes, reading, **keys)
        before = None
        for place in core.sweep_order(mus) if swept else [0]:
            keywords = posed.keywords | {"mu": mus[place]}
            try:
                core.check("cut", keywords)
            except UsageError as error:
                self.results[names[place]] = error
                continue
            self.cuts.append((names[place], posed, keywords, before))
            before = None if "start" in keys else len(self.cuts) - 1

    def solve_cuts(self, graph: Graph, width: int, seconds: float, monitor: core.Monitor) -> None:
        jobs = [(keywords, before) for _, _, keywords, before in self.cuts]
        answers = core.run_cuts(jobs, width, seconds, graph._prepared, graph._nodes, monitor)
        for (name, posed, _, _), got in zip(self.cuts, answers, strict=True):
            try:
                self.results[name] = posed.result(got) if isinstance(got, dict) else got
            except Error as error:
                self.results[name] = error

    def run(
        self,
        graph: Graph,
        width: int,
        threads: int | None,
        time_limit: float | None,
        part: Callable[[int, int], Watcher],
    ) -> None:
        start, seconds = time.monotonic(), math.inf if time_limit is None else time_limit
        run = Run(threads, part(0, len(self.cuts)))
        in_turn(graph, run, lambda monitor: self.solve_cuts(graph, width, seconds, monitor))
        for result in self.started().values():
            if not isinstance(result, Exception):
                announce(result)
        for place, (name, command, keys) in enumerate(self.others, len(self.cuts)):
            if time_limit is not None:
                left = time_limit - (time.monotonic() - start)
                if left <= 0:
                    break
                own = keys.get("time_limit")
                keys["time_limit"] = left if own is None else min(own, left)
            try:
                keywords = {**self.with_features(graph, keys), "progress": part(place, 1)}
                self.results[name] = command(graph, **keywords, threads=threads)
            except _FAULTS as error:
                self.results[name] = error

    def started(self) -> dict[str, Any]:
        return {name: result for name, result in self.results.items() if result is not None}


def batch(
    graph: Any,
    jobs: Iterable[Mapping[str, Any]],
    *,
    width: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Watcher = False,
) -> dict[str, Any]:
    """Runs many jobs, and returns each one's result by its name. Cuts share passes over the graph.

    jobs: dicts with a "name" (by default the job's place), a "command" ("score", or a function that
        runs a solver, such as "label") and that function's keywords. A cut's "mu" may be a list:
        a job for each value, named as in "a-0.02" and started from its neighbour's solution.
        Jobs that give the same "features", as one object or one path, share their preparation.
    width: the most cuts in one pass; 0 chooses from free memory.

    A job that fails draws a warning and has its exception for a result. One that the time limit
    kept from starting is left out.
    """
    given, graph = graph, as_graph(graph)
    plan = _Plan(graph, jobs, given)
    core.check("cut", {"time_limit": time_limit})
    try:
        with in_parts(progress, len(plan.cuts) + len(plan.others)) as part:
            plan.run(graph, width or 0, threads, time_limit, part)
    except KeyboardInterrupt:
        raise Interrupted(plan.started()) from None
    results = plan.started()
    warn(f"job {name}: {got}" for name, got in results.items() if isinstance(got, Exception))
    if len(results) < len(plan.results):
        warn([f"the time limit kept {len(plan.results) - len(results)} jobs from starting"])
    return results
