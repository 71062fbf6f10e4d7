"""Turns a matrix, a table or a file into the library's points."""

from typing import Any

from ._arrays import comes_from, existing, is_path, on_host, real, vector
from ._built import check_ids
from ._columns import point_columns
from ._errors import InputError, warn
from ._matching import as_rows, rows_of_index
from ._native import core
from ._nodes import Listing, Nodes
from ._reading import TableOptions
from ._run import call
from ._tables import is_parquet, open_table


def as_points(matrix: Any, what: str) -> core.Points:
    """A dense matrix is read where it lies. A SciPy sparse one is copied, and stays sparse."""
    matrix = on_host(matrix)
    if not comes_from(matrix, "scipy.sparse"):
        return core.dense_points(real(matrix, what, 2))
    if len(matrix.shape) != 2:
        raise InputError(f"{what} must be a 2-D array, not the shape {matrix.shape}")
    rows = matrix.tocsr()
    values = vector(rows.data[: rows.nnz], what)
    return core.sparse_points(rows.shape[1], rows.indptr, rows.indices[: rows.nnz], values)


def named_points(source: Any, options: TableOptions) -> tuple[Nodes, core.Points]:
    """From a file or a table. The nodes of a table stay in the order of its rows."""
    if is_path(source) and not is_parquet(source):
        request = options.request()
        points, names, warnings = call(lambda: core.read_points(existing(source), request))
        warn(warnings)
        return Nodes.named(names), points
    table = open_table(source, "points")
    key, coordinates = point_columns(table, options)
    points = as_points(table.matrix(coordinates), "points")
    if key is None:
        nodes = rows_of_index(table.row_labels())
    else:
        title = table.title(key)
        listing = Listing("frame", table.row_labels().copy(), title)
        try:
            nodes = as_rows(table.read([key])[0], listing, "the rows")
        except InputError as error:
            raise InputError(
                f"{table.source}: the column {title!r} is read as the ids, but {error}; choose the "
                "ids and the coordinates with columns="
            ) from error
    check_ids(nodes)
    return nodes, points
