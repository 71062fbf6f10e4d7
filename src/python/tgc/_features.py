"""The nodes' features in any form, matched with a graph."""

from typing import Any, TypeAlias

import numpy as np

from ._arrays import comes_from, existing, is_path, is_table, objects, tidy
from ._built import Built, build
from ._errors import UsageError, warn
from ._feature_frames import feature_columns
from ._graph import Graph, GraphLike, as_graph
from ._libraries import is_geometric
from ._native import core, extra
from ._nodes import Nodes
from ._points import as_points
from ._run import call
from ._tables import is_parquet
from ._task import Record

FeaturesLike: TypeAlias = Any  #: Features, or whatever its constructor takes.


class Features:
    """A row of numbers for some or all of a graph's nodes, to pass to `label` many times.

    It is read and matched once, and the graph keeps what `label` computed from the features that it
    was last given. An array is not copied, so do not change it meanwhile.

    `data` is a NumPy array, a SciPy sparse matrix, a tensor, a data frame indexed by the nodes'
    ids, or a file. An array with a row for each node is in the order of `graph.nodes`. In any other
    array, row i belongs to the node named i, or i + 1 if the graph's file numbers from 1.

    graph: the graph, with a node added for each row that named none of its nodes.
    added_nodes, nodes_without: how many were added, and how many nodes have no row.
    """

    def __init__(self, graph: GraphLike, data: Any) -> None:
        self._source = source = as_graph(graph)
        matched, listed = _match(source, data)
        if source._nodes.listing is not None and source._nodes.listing.source != "array":
            matched = _in_own_order(matched, source, listed)
        warn(matched["warnings"])
        self._native: core.Features = matched["features"]
        self.added_nodes: int = matched["added_nodes"]
        self.nodes_without: int = matched["nodes_without"]
        self.graph = source
        if self.added_nodes:
            nodes = matched.get("nodes") or _as_given(matched["names"], [*listed, source._nodes])
            built = Built(matched["graph"], nodes, source._counts)
            self.graph = Graph._of(built, source._device_name)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._native.shape()

    def _graph_for(self, graph: Graph) -> Graph:
        """The graph to solve on, when the caller passes this one."""
        if graph is self._source:
            return self.graph
        if graph._rows is self._source._rows:
            return self.graph.to(graph._device_name) if self.added_nodes else graph
        if not graph._nodes.same_as(self.graph._nodes):
            raise UsageError("the features were matched with another graph; pass features.graph")
        return graph

    def _request(self) -> Record:
        counts = {"added_nodes": self.added_nodes, "nodes_without": self.nodes_without}
        return {"features": self._native, **counts}

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<tgc.Features: {rows} rows of {columns}, for {self.graph.n_nodes} nodes>"


def chosen_features(graph: GraphLike, features: FeaturesLike, method: object) -> FeaturesLike:
    """What the keyword `features` stands for, or None. PyTorch Geometric's Data brings its own."""
    if features is None and is_geometric(graph) and method in (None, "auto"):
        return getattr(graph, "x", None)
    return None if features is False else features


def as_features(graph: Graph, features: FeaturesLike) -> Features:
    return features if isinstance(features, Features) else Features(graph, features)


def _match(graph: Graph, data: Any) -> tuple[Record, list[Nodes]]:
    """The library's answer, and the ids of the rows if the caller gave them as objects.

    It matches ids with the sorted nodes, so the answer is in their order unless it says `own`.
    """
    rows, nodes = graph._rows, graph._nodes
    if is_path(data) and is_parquet(data):
        data = extra("pandas", "pandas").read_parquet(existing(data))
    by_name = nodes if nodes.by_name is None else nodes.by_name[0]
    if is_path(data):
        return call(lambda: core.read_features(rows, by_name.names, existing(data))), []
    if is_table(data):
        frame = data if comes_from(data, "pandas") else data.to_pandas()
        keys, values = feature_columns(frame, nodes)
        if nodes.listing is not None and np.all((at := keys.located(nodes, "features")) >= 0):
            keys = keys._replace(ids=nodes.ids[at])
        listed, places = keys.numbered()
        points = as_points(values, "features")
        names = by_name.names, listed.names
        return call(lambda: core.match_features(rows, names[0], points, names[1], places)), [listed]
    points = as_points(data, "features")
    in_order = points.size() == len(nodes)
    if in_order and not nodes.count_from_zero():
        nodes.check_order("features", "a data frame indexed by the nodes' ids")
    elif not in_order and nodes.listing is not None and not nodes.count_from_zero():
        nodes.check_aligned(np.empty(points.size()), "features")
    elif nodes.reordered:
        warn(["row i of the features is taken for the node named i, not for the ith one listed"])
    own = core.NodeNames(len(nodes)) if in_order else nodes.names
    return call(lambda: core.match_features(rows, own, points, None, None)) | {"own": True}, []


def _in_own_order(matched: Record, graph: Graph, listed: list[Nodes]) -> Record:
    """For nodes that are rows or vertices. They keep their places, and added ones follow."""
    if matched.get("own"):
        return matched
    nodes = graph._nodes
    every = _as_given(matched["names"], [*listed, nodes])
    old = every.find_all(nodes, "features")
    order = np.concatenate([old, np.setdiff1d(np.arange(len(every)), old)])
    matched["features"] = matched["features"].reordered(order)
    if matched["added_nodes"]:
        offsets, neighbours, weights = graph._rows.rows()
        matched["nodes"] = wider = Nodes(every.ids[order], listing=nodes.listing)
        built = build(wider, "max", offsets=offsets, targets=neighbours, weights=weights)
        matched["graph"] = built.rows
    return matched


def _as_given(names: core.NodeNames, sources: list[Nodes]) -> Nodes:
    """The nodes of those names, as the very objects that `sources` has for them."""
    nodes = Nodes.named(names)
    if not all(part.ids.dtype.kind == "i" for part in [nodes, *sources]):
        ids = objects(nodes.ids.tolist())
        for part in sources:
            ids[nodes.find_all(part, "features")] = objects(part.ids.tolist())
        nodes = Nodes(tidy(ids.tolist()), targets=nodes.targets)
        nodes.names = names
    return nodes
