"""The max-flow peers that PyPI has. Each goes from edge arrays to the positive nodes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .problem import Nodes, Problem, Sides


def by_pymaxflow(problem: Problem, library: Any) -> Sides:
    graph = library.Graph[float](len(problem.costs), len(problem.tails))
    nodes = graph.add_nodes(len(problem.costs))
    graph.add_edges(problem.tails, problem.heads, problem.capacities, problem.capacities)
    graph.add_grid_tedges(nodes, np.maximum(problem.costs, 0), np.maximum(-problem.costs, 0))
    graph.maxflow()
    return ~np.asarray(graph.get_grid_segments(nodes), bool)


def integer_arcs(problem: Problem, total: int) -> tuple[Nodes, Nodes, NDArray[np.int64]]:
    """The source and the sink follow the nodes. Their capacities add up to about `total`."""
    source, sink = len(problem.costs), len(problem.costs) + 1
    gives, takes = np.flatnonzero(problem.costs > 0), np.flatnonzero(problem.costs < 0)
    tails = problem.tails, problem.heads, np.full_like(gives, source), takes
    heads = problem.heads, problem.tails, gives, np.full_like(takes, sink)
    sizes = problem.capacities, problem.capacities, problem.costs[gives], -problem.costs[takes]
    scaled = np.concatenate(sizes) * (total / np.abs(problem.costs).sum())
    return (
        np.concatenate(tails, dtype=np.int32),
        np.concatenate(heads, dtype=np.int32),
        np.rint(np.minimum(scaled, total)).astype(np.int64),
    )


def by_pseudoflow(problem: Problem, library: Any) -> Sides:
    nodes = len(problem.costs)
    tails, heads, sizes = integer_arcs(problem, 2**31 - 1)
    graph = library.hpf(nodes + 2, len(tails))
    graph.add_node(nodes + 2)
    graph.set_source(nodes)
    graph.set_sink(nodes + 1)
    graph.add_edges(tails.astype(np.uint32), heads.astype(np.uint32), sizes.astype(np.int32))
    graph.mincut()
    return ~np.fromiter(map(graph.what_label, range(nodes)), bool, nodes)


def by_ortools(problem: Problem, library: Any) -> Sides:
    nodes = len(problem.costs)
    graph = library.SimpleMaxFlow()
    graph.add_arcs_with_capacity(*integer_arcs(problem, 2**50))
    graph.solve(nodes, nodes + 1)
    positive = np.zeros(nodes + 2, bool)
    positive[graph.get_source_side_min_cut()] = True
    return positive[:nodes]


#: Each peer's module, and how to solve with it.
PEERS: dict[str, tuple[str, Callable[[Problem, Any], Sides]]] = {
    "PyMaxflow": ("maxflow", by_pymaxflow),
    "pseudoflow": ("thinhpf", by_pseudoflow),
    "OR-Tools": ("ortools.graph.python.max_flow", by_ortools),
}
