"""From an estimator's X to a graph, and from new rows to their edges into it."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from ._arrays import Array, check_weights
from ._errors import UsageError, warn
from ._graph import Graph, search
from ._keywords import PointsDevice as DeviceName
from ._keywords import PointsMetric as Metric
from ._native import core
from ._points import as_points
from ._run import Run

RECALL = 0.98


@dataclass(frozen=True)
class Affinity:
    """`kind` is "knn" or its other name "nearest_neighbors", "rbf", or "precomputed"."""

    kind: str
    n_neighbors: int
    gamma: float
    metric: Metric
    device: DeviceName
    threads: int | None
    recall: float = RECALL

    def __post_init__(self) -> None:
        if self.kind not in ("knn", "nearest_neighbors", "rbf", "precomputed"):
            raise UsageError(
                f"the graph must be 'knn', 'nearest_neighbors', 'rbf' or 'precomputed', not "
                f"{self.kind!r}"
            )
        if self.metric not in ("euclidean", "cosine"):
            raise UsageError(f"metric must be 'euclidean' or 'cosine', not {self.metric!r}")
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            raise UsageError(f"n_neighbors must be a positive integer, not {self.n_neighbors!r}")
        if not isinstance(self.gamma, Real) or not 0 < self.gamma < np.inf:
            raise UsageError(f"gamma must be a positive number, not {self.gamma!r}")
        if not isinstance(self.recall, Real) or not 0 < self.recall <= 1:
            raise UsageError(f"recall must be above 0 and at most 1, not {self.recall!r}")

    def _reach(self, candidates: int) -> dict[str, Any]:
        if self.kind == "rbf":
            return {"rbf": (2 * self.gamma) ** -0.5}
        return {"knn": max(min(self.n_neighbors, candidates), 1), "recall": self.recall}

    def graph(self, X: Any) -> Graph:
        if isinstance(X, Graph):
            return X
        if self.kind == "precomputed":
            return Graph.from_matrix(X, device=self.device)
        reach = self._reach(X.shape[0] - 1)
        return Graph.from_points(
            X, **reach, metric=self.metric, device=self.device, threads=self.threads
        )

    def without_empty_rows(self, X: Any, graph: Graph) -> tuple[Array, Graph]:
        """The nodes but those that empty sparse rows left alone, as a mask and as a graph."""
        joined = graph.degrees() > 0
        if self.kind == "precomputed" or not sparse.issparse(X) or joined.all() or not joined.any():
            return np.ones_like(joined), graph
        return joined, Graph.from_matrix(graph.to_scipy()[joined][:, joined], device=self.device)

    def edges(self, points: Any, queries: Any) -> Any:
        """The weights from each query to the points, as a sparse matrix."""
        if self.kind == "precomputed":
            given = sparse.coo_array(queries)
            check_weights(given.data, lambda at: f"entry ({given.row[at]}, {given.col[at]})")
            return given.tocsr()
        if sparse.issparse(points):
            queries = sparse.csr_array(queries)  # They may be wider than dense points can be.
        count, asked = points.shape[0], queries.shape[0]
        keywords = {"metric": self.metric, "device": self.device, **self._reach(count)}
        both = as_points(points, "X"), as_points(queries, "X")
        k, nodes, weights, warnings = search(
            Run(self.threads, False), lambda at: core.edges_to_points(*both, keywords, at)
        )
        warn(warnings)
        return sparse.csr_array((weights, nodes, np.arange(asked + 1) * k), shape=(asked, count))
