"""Runs tgc or a peer on one graph with several seeds, and checks each answer."""

import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from statistics import mean, median

import numpy as np
import pandas as pd
from cluster_run import Integers, cluster
from clustering import ami
from report import Row, WrongAnswerError

from ..capped import timed_calls
from ..run import Run
from .graph import Graph
from .peers import PEERS

SEEDS = 3
#: No further seed starts after so many seconds. Long runs vary little, and take most of the time.
PATIENCE = 30.0


@dataclass(frozen=True)
class Trials:
    answers: list[Integers]  #: For each seed. If a run is capped, none counts.
    figures: Row  #: Medians, or else the cap as `seconds`.

    @property
    def capped(self) -> bool:
        return not self.answers

    @property
    def seconds(self) -> float:
        return float(self.figures["seconds"])

    def clusters(self) -> int | None:
        return None if self.capped else round(mean(len(np.unique(a)) for a in self.answers))

    def ami(self, graph: Graph, seeds: int = SEEDS) -> float | None:
        """The mean over the first seeds."""
        scores = [ami(graph.truth, pd.Series(answer)) for answer in self.answers[:seeds]]
        return mean(scores) if scores else None


def seeds_of(run: Run) -> Iterator[int]:
    start = time.perf_counter()
    for seed in range(run.draws(SEEDS)):
        yield seed
        if time.perf_counter() - start > PATIENCE:
            return


def try_tgc(run: Run, graph: Graph, *flags: object, cap: float | None = None) -> Trials:
    """The cap is on the whole command."""
    answers, rows = [], []
    for seed in seeds_of(run):
        settings = "--seed", seed, "--device", run.device, "--threads", run.threads
        try:
            found = cluster(run.tgc, graph.file, *flags, *settings, cap=cap)
        except subprocess.TimeoutExpired:
            return Trials([], {"seconds": cap})
        found.check(*graph.truth.index.to_numpy()[graph.ends].T)
        answers.append(found.clusters)
        rows.append(found.figures)
    return Trials(answers, {name: median(row[name] for row in rows) for name in rows[0]})


def try_peer(run: Run, graph: Graph, name: str, cap: float) -> Trials:
    """A peer's clusters need not be connected."""
    peer = PEERS[name]
    import_module(peer.module)  # Once for all the children, as NetworKit takes seconds to load.
    runs = timed_calls(peer.module, partial(peer.calls, graph, run.threads, seeds_of(run)), cap)
    if runs[-1][1] is None:
        return Trials([], {"seconds": cap})
    answers = [np.array(answer) for _, answer in runs]
    for answer in answers:
        # NetworKit's mark for no cluster is too large for a signed integer.
        if answer.shape != (graph.nodes,) or answer.dtype.kind != "i" or answer.min() < 0:
            raise WrongAnswerError(f"{name} does not give each node one cluster")
    return Trials(answers, {"seconds": median(seconds for seconds, _ in runs)})


def try_peers(run: Run, graph: Graph, own: Trials) -> dict[str, Trials]:
    """Each gets at least twice tgc's time, so that a capped one has clearly lost."""
    caps = {name: max(peer.cap, 2 * own.seconds) for name, peer in PEERS.items()}
    return {name: try_peer(run, graph, name, cap) for name, cap in caps.items()}
