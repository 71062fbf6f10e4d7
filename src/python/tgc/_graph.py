"""The graph, bound to a device for many solves."""

import threading
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _sources
from ._arrays import Array, PathLike, comes_from, is_path, is_table, real, vector
from ._built import Built, build
from ._errors import InputError, Interrupted, warn
from ._export import attributes_of
from ._keywords import PointsDevice as DeviceName
from ._keywords import PointsKeywords, PointsWeights
from ._matching import Keys, check_same_rows, rows_of_index
from ._matrices import from_matrix
from ._native import core, extra
from ._nodes import Nodes
from ._points import as_points, named_points
from ._reading import Columns, Header, TableOptions
from ._results import Device, R, announce
from ._run import Run, call
from ._task import Record, changed, described

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")

GraphLike: TypeAlias = Any  #: A Graph, or whatever its constructor takes.
Merge = Literal["max", "sum", "mean"]


class Graph:
    """An immutable undirected graph, which stays on its device from one solve to the next.

    `data` is a file in any format of the command line, or Parquet; a SciPy sparse or a dense square
    matrix; edges as an array or list of `(source, target[, weight])`, a data frame or an Arrow
    table; a NetworkX or igraph graph; or PyTorch Geometric's Data. Any array may be a tensor.

    nodes: ids that exist even with no edge, or a count n for the ids 0 to n - 1.
    weight: the column or edge attribute with the weights; None ignores them.
    merge: how repeated or reversed edges combine, and so the two halves of a matrix.
    device: "cuda" never falls back; "auto" takes a GPU for a large graph.
    format: of a file, if its content does not tell.
    columns: a table's sources, targets and any weights, as "a,b" or a sequence of names or of
        numbers from 1.
    header: whether a table has a header.
    bipartite: sources and targets, or a matrix's rows and columns, are different nodes even where
        they have the same id. `nodes` then names sources.
    """

    def __init__(
        self,
        data: Any,
        *,
        nodes: Any = None,
        weight: Hashable | None = "weight",
        merge: Merge = "max",
        device: DeviceName = "auto",
        format: str | None = None,
        columns: Columns = None,
        header: Header = None,
        bipartite: bool = False,
    ) -> None:
        shape, table = (
            _sources.Shape(nodes, merge, bool(bipartite)),
            TableOptions.of(columns, header),
        )
        self._bind(_sources.from_anything(data, shape, weight, format, table), device)

    def _bind(self, built: Built, device: DeviceName) -> None:
        self._rows, self._nodes, self._counts = built.rows, built.nodes, built.counts
        self._device_name = device
        self._prepared = core.prepare(built.rows, device)
        self._lock = threading.Lock()

    @classmethod
    def _of(cls, built: Built, device: DeviceName) -> "Graph":
        graph = cls.__new__(cls)
        graph._bind(built, device)
        return graph

    @classmethod
    def from_edges(
        cls,
        sources: Any,
        targets: Any,
        weights: ArrayLike | None = None,
        *,
        nodes: Any = None,
        merge: Merge = "max",
        device: DeviceName = "auto",
        bipartite: bool = False,
    ) -> "Graph":
        """From columns of equal length. Ids are integers, or any hashable names."""
        return cls._of(
            _sources.from_edges(sources, targets, weights, nodes, merge, bipartite).checked(),
            device,
        )

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        merge: Merge = "max",
        device: DeviceName = "auto",
        bipartite: bool = False,
    ) -> "Graph":
        """From a square matrix, sparse or dense. Entries (i, j) and (j, i) combine by `merge`.

        With `bipartite` it may have any shape. A frame's index and columns name the nodes.
        """
        return cls._of(from_matrix(matrix, merge, bipartite).checked(), device)

    @classmethod
    @described("points")
    def from_points(
        cls,
        points: ArrayLike | PathLike,
        knn: int | None = None,
        *,
        columns: Columns = None,
        header: Header = None,
        **options: "Unpack[PointsKeywords]",
    ) -> "Graph":
        """Joins each row to its `knn` nearest, which are 10 by default. Rows may be sparse.

        A frame's nodes stay in the order of its rows. Its column of ids names them, or its index.

        columns: Of a table: the ids, or "" for none, and then any coordinates.
        header: Whether a table has a header.
        """
        table = TableOptions.of(columns, header)
        table.only_for_tables(is_path(points) or is_table(points))
        if is_path(points) or is_table(points):
            nodes, matrix = named_points(points, table)
        else:
            matrix = as_points(points, "points")
            nodes = Nodes.of_array(matrix.size())
            warn(doubt.partition(";")[0] for doubt in core.check_coordinates(matrix))
        run = Run(options.pop("threads", None), options.pop("progress", False))
        keywords = changed("points", {"knn": knn, **options})
        rows, warnings = search(run, lambda at: core.graph_from_points(matrix, keywords, at))
        warn(warnings)
        return cls._of(Built(rows, nodes, {}), options.get("device") or "auto")

    @classmethod
    def from_neighbours(
        cls,
        indices: ArrayLike,
        distances: ArrayLike | None = None,
        *,
        weights: PointsWeights = "gaussian",
        device: DeviceName = "auto",
    ) -> "Graph":
        """From another search's answer: for each point a row of row numbers, with -1 for none."""
        check_same_rows(indices=indices, distances=distances)
        lists = real(indices, "indices", 2)
        if lists.dtype.kind == "f":
            raise InputError(f"indices must be integers, not of the dtype {lists.dtype}")
        nodes = lists.ravel() if lists.dtype == np.int32 else lists.astype(int).ravel()
        lengths = None
        if distances is not None:
            lengths = real(distances, "distances", 2)
            if lengths.shape != lists.shape:
                raise InputError(f"indices are {lists.shape}, but distances are {lengths.shape}")
            lengths = vector(lengths.ravel(), "distances")
        count, k = lists.shape
        keywords = {"weights": weights}
        rows, warnings = call(
            lambda: core.graph_from_neighbours(count, k, nodes, lengths, keywords)
        )
        warn(warnings)
        named = Nodes.of_array(count)
        if comes_from(indices, "pandas"):
            named = rows_of_index(Keys.of_index(cast("Any", indices).index, "indices").ids)
        return cls._of(Built(rows, named, {}), device)

    @property
    def nodes(self) -> Array:
        """The ids in the order of every result: by value if all are integers, else by text.

        The rows of a frame of points and igraph's vertices keep their own order. A bipartite graph
        lists its sources and then its targets.
        """
        return self._nodes.ids

    @property
    def sides(self) -> Array | None:
        """In a bipartite graph, "source" or "target" for each of `nodes`."""
        return self._nodes.sides

    @property
    def n_nodes(self) -> int:
        return len(self._nodes)

    @property
    def n_edges(self) -> int:
        return self._rows.edges()

    @property
    def device(self) -> Device:
        """The device that was chosen, and why."""
        return Device._of(self._prepared.device())

    def to(self, device: DeviceName) -> "Graph":
        """The same graph for another device, or for another thread. They share host memory."""
        return self._of(Built(self._rows, self._nodes, self._counts), device)

    def degrees(self) -> NDArray[np.float64]:
        return self._rows.degrees()

    def components(self) -> NDArray[np.int32]:
        """For each node, the number of its connected component."""
        return self._rows.components()

    def edges(self) -> tuple[Array, Array, NDArray[np.float64]]:
        """Each edge's two ids and its weight, in the order of a cut's flows."""
        offsets, neighbours, weights = self._rows.rows()
        rows = np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(offsets))
        upper = neighbours > rows
        values = weights[upper] if weights.size else np.ones(self.n_edges)
        return self.nodes[rows[upper]], self.nodes[neighbours[upper]], values

    def to_scipy(self) -> Any:
        """A copy of the symmetric matrix, as a `scipy.sparse.csr_array`."""
        offsets, neighbours, weights = self._rows.rows()
        index = np.int32 if neighbours.size < 2**31 else np.int64
        values = weights.copy() if weights.size else np.ones(neighbours.size)
        arrays = (values, neighbours.astype(index), offsets.astype(index))
        return extra("scipy.sparse", "scipy").csr_array(arrays, shape=(self.n_nodes,) * 2)

    def save(self, path: PathLike, format: str = "auto", *, result: Any = None) -> None:
        """Writes the whole file or none of it, by default in the format of its ending.

        result: for "gexf" and "graphml": a result, a frame or file with a row for each node, or
            labels in any form. The nodes get its columns as attributes.
        """
        named = self._rows, self._nodes.names
        if result is None:
            if (core.format_of(path) if format == "auto" else format) == "tgc":
                named = self._sorted()
            warn(call(lambda: core.save_graph(path, *named, format)))
            return
        attributes = attributes_of(result, self._nodes)
        warn(
            search(
                Run(None, False), lambda at: core.export_graph(path, *named, attributes, format, at)
            )
        )

    def _sorted(self) -> tuple[core.Graph, core.NodeNames]:
        """The graph with its nodes in the order of their names, which a .tgc file needs."""
        if self._nodes.by_name is None:
            return self._rows, self._nodes.names
        nodes, order = self._nodes.by_name
        offsets, neighbours, weights = self._rows.rows()
        ranks = np.argsort(order).astype(np.int32)
        ends = {"sources": np.repeat(ranks, np.diff(offsets)), "targets": ranks[neighbours]}
        return build(nodes, "max", **ends, weights=weights).rows, nodes.names

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._rows.rows(), self._nodes, self._counts, self._device_name)

    def __repr__(self) -> str:
        return f"<tgc.Graph: {self.n_nodes} nodes, {self.n_edges} edges, on {self.device.kind}>"


def _restore(
    rows: tuple[Array, Array, Array], nodes: Nodes, counts: dict[str, int], device: DeviceName
) -> Graph:
    built = build(nodes, "max", offsets=rows[0], targets=rows[1], weights=rows[2])
    return Graph._of(built._replace(counts=counts), device)


def in_turn(graph: Graph, run: Run, work: Callable[[core.Monitor], T]) -> T:
    """Waits for the graph's turn."""

    def alone(monitor: core.Monitor) -> T:
        with graph._lock:
            return work(monitor)

    return run(alone)


def solve(task: str, graph: Graph, keywords: Record, run: Run, finish: Callable[[Record], R]) -> R:
    """Runs a task, and makes a result of its answer, even after Ctrl-C."""

    def work(monitor: core.Monitor) -> R:
        return finish(core.run(task, keywords, graph._prepared, graph._nodes, monitor))

    return announce(in_turn(graph, run, work))


def search(run: Run, work: Callable[[core.Monitor], T]) -> T:
    """For work that has no result if it is stopped, such as a search for neighbours."""
    try:
        return run(work)
    except Interrupted:
        raise Interrupted from None


def as_graph(graph: GraphLike) -> Graph:
    return graph if isinstance(graph, Graph) else Graph(graph)
