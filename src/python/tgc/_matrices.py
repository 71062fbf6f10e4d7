"""Graphs from adjacency matrices: dense, sparse or in a data frame."""

from typing import Any

import numpy as np

from ._arrays import (
    Array,
    check_weights,
    comes_from,
    is_table,
    on_host,
    real,
    vector,
)
from ._built import Built, build, counted
from ._errors import InputError
from ._matching import Keys, as_rows, rows_of_index
from ._nodes import Listing, Nodes, text


def _nodes_of_shape(shape: tuple[int, ...], bipartite: bool) -> Nodes:
    if len(shape) == 2 and bipartite:
        return Nodes.of_sides(Nodes(counted(shape[0])), Nodes(counted(shape[1])))
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"an adjacency matrix must be square, not of the shape {shape}; if its rows and "
            "columns are different nodes, pass bipartite=True"
        )
    return Nodes(counted(shape[0]))


def _from_dense(
    dense: Array, nodes: Nodes, merge: str, ends: tuple[Array, Array] | None = None
) -> Built:
    """`ends` has the node of each row and of each column, unless they are in order."""
    rows, columns = np.nonzero(dense)
    weights = vector(dense[rows, columns], "the matrix")
    check_weights(weights, lambda entry: f"entry ({rows[entry]}, {columns[entry]})")
    if ends is not None:
        rows, columns = ends[0][rows], ends[1][columns]
    elif nodes.bipartite:
        columns = columns + len(dense)
    return build(nodes, merge, sources=rows, targets=columns, weights=weights)


def _from_frame(frame: Any, merge: str, bipartite: bool) -> Built:
    """A matrix whose index and columns may name its nodes."""
    dense = real(frame, "the matrix", 2)
    numbered = _nodes_of_shape(dense.shape, bipartite)
    index, titles = (Keys.of_index(axis, "the matrix").ids for axis in frame.axes)
    if bipartite:
        for ids, what in ((index, "the rows"), (titles, "the columns")):
            as_rows(ids, Listing("frame"), what)  # It refuses repeats.
        (sources, (rows,)), (targets, (columns,)) = Nodes.number(index), Nodes.number(titles)
        nodes = Nodes.of_sides(sources, targets)
        nodes.reordered = bool(np.any(np.diff(rows) < 0) or np.any(np.diff(columns) < 0))
        return _from_dense(dense, nodes, merge, (rows, columns + len(sources)))
    nodes = rows_of_index(index)
    if nodes.listing is None and sorted(map(text, titles)) != sorted(map(text, index)):
        nodes = rows_of_index(titles)  # As pandas reads a file that names only its columns.
    columns = nodes.locate(titles, "the matrix")
    if not np.array_equal(np.sort(columns), numbered.ids):
        return _from_dense(dense, nodes, merge)
    if np.array_equal(titles, numbered.ids) and np.any(columns != numbered.ids):
        raise InputError(
            "the matrix's columns may be numbered by position or by the index, which is in "
            "another order; give it the same index and columns, or pass its to_numpy()"
        )
    return _from_dense(dense, nodes, merge, (numbered.ids, columns))


def from_matrix(matrix: Any, merge: str, bipartite: bool = False) -> Built:
    matrix = on_host(matrix)
    if comes_from(matrix, "pandas") and is_table(matrix):
        return _from_frame(matrix, merge, bipartite)
    if not comes_from(matrix, "scipy.sparse"):
        dense = real(matrix, "the matrix", 2)
        return _from_dense(dense, _nodes_of_shape(dense.shape, bipartite), merge)

    nodes = _nodes_of_shape(matrix.shape, bipartite)
    real(np.empty(0, matrix.dtype), "the matrix")
    # Columns serve as well as rows, since the graph is undirected.
    packed = matrix if matrix.format in ("csr", "csc") and not bipartite else matrix.tocsr()
    if not packed.has_canonical_format:
        packed = packed.copy()
        packed.sum_duplicates()
    offsets, others = packed.indptr, packed.indices[: packed.nnz]
    weights = vector(packed.data[: packed.nnz], "the matrix")

    def place(entry: int) -> str:
        pair = (int(np.searchsorted(offsets, entry, "right")) - 1, int(others[entry]))
        return f"entry {pair[::-1] if packed.format == 'csc' else pair}"

    check_weights(weights, place)
    if bipartite:
        others = np.add(others, matrix.shape[0], dtype=np.int64)
    return build(nodes, merge, offsets=offsets, targets=others, weights=weights)
