"""The peers. Each builds its own graph, and then yields the call to time for each seed."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .graph import Graph

#: Each gives the cluster of every node, in order.
Calls = Iterator[Callable[[], Sequence[int]]]


def igraph_leiden(graph: Graph, _threads: int, seeds: Iterable[int], igraph: ModuleType) -> Calls:
    built, weights = igraph.Graph(graph.nodes, graph.ends), graph.weights
    listed = None if weights is None else weights.tolist()
    for seed in seeds:
        random.seed(seed)
        yield lambda: built.community_leiden("modularity", listed, n_iterations=2).membership


def networkit_method(
    method: str, graph: Graph, threads: int, seeds: Iterable[int], networkit: ModuleType
) -> Calls:
    networkit.setNumberOfThreads(threads)
    ends, weights = tuple(graph.ends.T.astype(np.uint64, order="C")), graph.weights
    entries = ends if weights is None else (weights, ends)
    built = networkit.GraphFromCoo(entries, graph.nodes, weighted=weights is not None)
    for seed in seeds:
        networkit.setSeed(seed, True)
        yield lambda: getattr(networkit.community, method)(built).run().getPartition().getVector()


def two_level_infomap(
    graph: Graph, _threads: int, seeds: Iterable[int], infomap: ModuleType
) -> Calls:
    def solve(built: Any) -> list[int]:
        modules = built.run().modules()
        return [modules.get(node, -1) for node in range(graph.nodes)]

    for seed in seeds:
        built = infomap.Infomap(two_level=True, silent=True, seed=seed + 1)  # It refuses seed 0.
        built.add_links(np.column_stack([graph.ends, graph.upper.data]))
        yield partial(solve, built)


@dataclass(frozen=True)
class Peer:
    module: str
    calls: Callable[[Graph, int, Iterable[int], ModuleType], Calls]
    cap: float = 120  #: Seconds. These peers should end on every graph, so this only stops a hang.


PEERS = {
    "Leiden": Peer("igraph", igraph_leiden),
    "ParallelLeiden": Peer("networkit", partial(networkit_method, "ParallelLeiden")),
    "PLM": Peer("networkit", partial(networkit_method, "PLM")),
    # No target rests on it, and on the large graphs it would take most of the benchmark's time.
    "Infomap": Peer("infomap", two_level_infomap, cap=15),
}
