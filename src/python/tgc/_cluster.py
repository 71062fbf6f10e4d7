"""Clusters and eigenpairs, which need no labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._graph import GraphLike, as_graph, solve
from ._keywords import ClusterKeywords, SpectrumKeywords
from ._results import Labelled, Result, result_of
from ._summary import summary_of
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class SeedSet:
    """What one or more seeds of the method "all-nodes" found."""

    nodes: Array
    votes: int
    support: int
    normalized_cut: float
    sides: Array | None = None  #: Of the nodes, in a bipartite graph.


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ClusterResult(Labelled):
    """`labels` numbers the clusters from 0, by falling size."""

    _task = "cluster"

    sizes: NDArray[np.int32]
    cut: float
    ratio_cut: float
    normalized_cut: float
    modularity: float | None = None
    #: With `summary=True`, the columns of a table with a row for each cluster.
    summary: dict[str, Array] | None = None
    # Of the methods that take k:
    lower_bound: float | None = None  #: On the method's criterion, for any k clusters.
    regularisation: float | None = None
    iterations: int | None = None
    # Of "all-nodes":
    confidence: NDArray[np.float32] | None = None
    sets: list[SeedSet] | None = None  #: They overlap. The most convincing is first.
    balance: float | None = None
    seeds: int | None = None
    resumed: int | None = None  #: The seeds that came from the checkpoint.
    #: With `levels=True`, nested clusterings. Each is a row, and the coarsest is first.
    levels: NDArray[np.int32] | None = None
    level: int | None = None  #: The row that equals `labels`.


@described("cluster")
def cluster(
    graph: GraphLike, k: int | None = None, **options: "Unpack[ClusterKeywords]"
) -> ClusterResult:
    """Splits a graph into `k` clusters by "normalized-cut", or without `k` by "all-nodes"."""
    keywords, run = checked("cluster", {"k": k, **options})
    graph = as_graph(graph)

    def finish(answer: Record) -> ClusterResult:
        report = answer["report"]
        if k is None:
            found = answer["extras"]["sets"]
            ids, sides = graph.nodes, graph.sides
            for each in found:
                at = each["nodes"]
                each |= {"nodes": ids[at], "sides": None if sides is None else sides[at]}
            sets = [SeedSet(**each) for each in found]
            own = {"sets": sets, "resumed": report["resumed_seeds"]}
            own["balance"] = report["options"]["balance"]
            levels = answer["extras"]["levels"]
            own["levels"] = np.array(levels) if levels else None
        else:
            own = {"regularisation": report["options"]["regularisation"]}
        classes = np.arange(len(report["sizes"]))
        own["summary"] = summary_of(answer, graph._nodes, classes)
        return result_of(ClusterResult, graph._nodes, answer, classes=classes, **own)

    return solve("cluster", graph, keywords, run, finish)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SpectrumResult(Result):
    _task = "spectrum"

    values: NDArray[np.float64]  #: Ascending, with every repeat.
    vectors: NDArray[np.float64]  #: Orthonormal columns, with a row for each node.
    residuals: NDArray[np.float64]
    nullity: int  #: The graph's exact zero eigenvalues, even beyond k.
    iterations: int
    solver: str = "lobpcg"  #: What ran: "lanczos", "lobpcg", "dense" or "none".

    @property
    def index(self) -> NDArray[np.intp]:
        return np.arange(len(self.values))


@described("spectrum")
def spectrum(graph: GraphLike, k: int, **options: "Unpack[SpectrumKeywords]") -> SpectrumResult:
    """The `k` smallest eigenpairs of the Laplacian."""
    keywords, run = checked("spectrum", {"k": k, **options})
    graph = as_graph(graph)

    def finish(answer: Record) -> SpectrumResult:
        vectors = answer["extras"]["vectors"].reshape(-1, k)
        return result_of(SpectrumResult, graph._nodes, answer, vectors=vectors)

    return solve("spectrum", graph, keywords, run, finish)
