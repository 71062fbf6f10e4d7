"""Turns each kind of input into the library's graph and its nodes."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from . import _libraries
from ._arrays import (
    PathLike,
    as_array,
    check_weights,
    comes_from,
    existing,
    is_path,
    is_table,
    on_host,
    vector,
)
from ._built import Built, build, counted
from ._columns import check_first_edge, edge_columns
from ._errors import InputError, only_for, warn
from ._matching import check_same_rows, is_series
from ._matrices import from_matrix
from ._native import core
from ._nodes import Nodes, text
from ._reading import TableOptions
from ._run import call
from ._tables import is_parquet, open_table


def from_edges(
    sources: Any, targets: Any, weights: Any, nodes: Any, merge: str, bipartite: bool = False
) -> Built:
    check_same_rows(sources=sources, targets=targets, weights=weights)
    is_count = isinstance(nodes, Integral)
    listed = counted(nodes) if is_count else [] if nodes is None else nodes
    index, (first, second, given) = Nodes.number(sources, [] if bipartite else targets, listed)
    if is_count and len(index) != nodes:
        stray = index.ids[np.setdiff1d(np.arange(len(index)), given)[0]]
        raise InputError(f"the node {text(stray)!r} is out of range for {nodes} nodes")
    index.reordered = len(given) == len(index) and bool(np.any(np.diff(given) < 0))
    if bipartite:
        others, (second,) = Nodes.number(targets)
        second = np.add(second, len(index), dtype=np.int64)
        index = Nodes.of_sides(index, others)
    values = None if weights is None else vector(weights, "the weights")
    if len(first) != len(second) or (values is not None and len(values) != len(first)):
        weighted = "" if values is None else f" and {len(values)} weights"
        raise InputError(f"there are {len(first)} sources, {len(second)} targets{weighted}")
    if values is not None:
        ids = index.ids
        check_weights(values, lambda row: f"edge {row} ({ids[first[row]]}, {ids[second[row]]})")
    return build(index, merge, sources=first, targets=second, weights=values)


class Shape(NamedTuple):
    """What the caller says of a graph, whatever its source."""

    nodes: Any
    merge: str
    bipartite: bool

    def of_columns(self, columns: Sequence[Any]) -> Built:
        check_first_edge(columns)
        return from_edges(columns[0], columns[1], columns[2] if columns[2:] else None, *self)


def _from_file(path: PathLike, shape: Shape, file_format: str | None, table: TableOptions) -> Built:
    if shape.nodes is not None and not is_path(shape.nodes):
        raise TypeError("for a graph in a file, nodes must be a file too")
    listed = existing(shape.nodes) if shape.nodes else ""
    options = file_format or "auto", shape.merge, listed, table.request(), shape.bipartite
    read = call(lambda: core.read_graph(path, *options))
    warn(read["warnings"])
    return Built(read["graph"], Nodes.named(read["names"]), read["counts"])


def _from_library(graph: Any, weight: object, merge: str) -> Built:
    if comes_from(graph, "networkx"):
        return from_edges(*_libraries.of_networkx(graph, weight), merge)
    if not comes_from(graph, "igraph"):
        return from_edges(*_libraries.of_geometric(graph, weight), merge)
    nodes = _libraries.igraph_nodes(graph)
    built = from_edges(*_libraries.of_igraph(graph, weight), merge)
    return built if nodes is None else built._replace(nodes=nodes)


def _from_rows(rows: Sequence[Any], shape: Shape) -> Built:
    widths = set(map(len, rows)) or {2}
    if widths not in ({2}, {3}):
        raise InputError(f"edges must all have 2 fields or all have 3, not {sorted(widths)}")
    return shape.of_columns([[row[part] for row in rows] for part in range(max(widths))])


def _from_array(data: Any, shape: Shape) -> Built:
    array = as_array(data, "a graph in an array", 2)
    rows, width = array.shape
    if rows == width and width in (2, 3):
        raise InputError(
            f"a {width} x {width} array may be edges or a matrix; use Graph.from_edges or "
            "Graph.from_matrix"
        )
    if width in (2, 3):
        if isinstance(data, list):
            return _from_rows(data, shape)
        return shape.of_columns(list(array.T))
    if rows != width and (rows == 2 or not shape.bipartite):
        raise InputError(
            f"an array must be edges, with 2 or 3 columns, or a square matrix, not of the shape "
            f"{array.shape}; for points use Graph.from_points"
            + (", and for an edge_index Graph.from_edges(*edge_index)" if rows == 2 else "")
        )
    only_for("edges", False, nodes=shape.nodes)
    return from_matrix(array, shape.merge, shape.bipartite)


def _from_arrays(data: Any, shape: Shape) -> Built:
    if comes_from(data, "scipy.sparse"):
        only_for("edges", False, nodes=shape.nodes)
        return from_matrix(data, shape.merge, shape.bipartite)
    if isinstance(data, list) and all(isinstance(row, tuple) for row in data):
        return _from_rows(data, shape)
    if isinstance(data, list) or hasattr(data, "__array__"):
        return _from_array(data, shape)
    raise TypeError(
        f"cannot make a graph of a {type(data).__name__}; give a path, a matrix, a frame, a list "
        "or array of edges, or a graph of NetworkX, igraph or PyTorch Geometric; Graph.from_edges "
        "takes separate columns"
    )


def from_anything(
    data: Any, shape: Shape, weight: object, format: str | None, table: TableOptions
) -> Built:
    library = _libraries.is_geometric(data) or any(
        comes_from(data, package) for package in ("networkx", "igraph")
    )
    data = data if library else on_host(data)
    if is_series(data) and data.index.nlevels > 1:
        data = data.to_frame("weight")
    in_file = is_path(data) and not (format == "parquet" or is_parquet(data))
    in_table = not (library or in_file) and (is_path(data) or is_table(data))
    only_for("files", is_path(data), format=format)
    table.only_for_tables(in_file or in_table)
    only_for(
        "frames, Parquet, NetworkX, igraph and PyTorch Geometric; for a file, pass columns",
        in_table or library,
        weight=weight != "weight",
    )
    if library:
        only_for("edges", False, nodes=shape.nodes)
        only_for("edges and matrices", False, bipartite=shape.bipartite)
        return _from_library(data, weight, shape.merge).checked(weight != "weight")
    if in_file:
        return _from_file(existing(data), shape, format, table)
    if in_table:
        built = shape.of_columns(edge_columns(open_table(data, "the edges"), weight, table))
        return built.checked(weight != "weight" or bool(table.columns), in_table=True)
    return _from_arrays(data, shape).checked()
