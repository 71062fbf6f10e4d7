"""Picks the columns of a data frame, an Arrow table or a Parquet file, by the readers' names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import Array, PathLike, as_array, comes_from, existing, is_path
from ._errors import InputError, warn
from ._native import core, extra

_ROLES = ("source", "target", "weight", "node", "label")  # In the order of ColumnRole.


def is_table(value: object) -> bool:
    return hasattr(value, "columns")


def _names(table: Any) -> list[Any]:
    return list(table.column_names if comes_from(table, "pyarrow") else table.columns)


def _pick(names: Sequence[Any], first: str, second: str, weight: object) -> list[Any]:
    """Two columns, and a third if `weight` is not None. Unknown names go by their place."""
    header = [str(name) for name in names]
    roles = [first, second] if weight is None else [first, second, "weight"]
    places = [core.find_column(header, _ROLES.index(role)) for role in roles]
    if weight not in (None, "weight"):
        if weight not in names:
            raise InputError(f"there is no column {weight!r} among {header}")
        places[2] = names.index(weight)
    free = [place for place in range(len(names)) if place not in places]
    unnamed = places[:2].count(None)
    if unnamed > len(free) or (unnamed and len(names) > len(roles)):
        raise InputError(f"cannot tell the {first} and {second} among {header}; name them so")
    for index in range(len(roles) if unnamed == 2 else 2):
        if places[index] is None and free:
            places[index] = free.pop(0)
    if weight is not None and places[2] is None and len(names) == 3:
        ignored = header[free[0]]
        warn([f"the column {ignored!r} is ignored; pass weight={ignored!r}, or weight=None"])
    return [names[place] for place in places if place is not None]


def _columns(table: Any, names: Sequence[Any]) -> list[Array]:
    return [as_array(table[name], f"the column {name!r}", 1) for name in names]


def edge_columns(table: Any, weight: object) -> list[Array]:
    """The sources, the targets, and the weights if there are any."""
    names = _names(table)
    if len(names) > 1 and len(table) == len(names) and list(getattr(table, "index", ())) == names:
        raise InputError(
            "a square frame may be edges or a matrix; use Graph.from_edges or Graph.from_matrix"
        )
    return _columns(table, _pick(names, "source", "target", weight))


def label_columns(table: Any) -> list[Array]:
    return _columns(table, _pick(_names(table), "node", "label", None))


def node_columns(table: Any) -> tuple[Array, dict[str, Array]]:
    """The ids, and every other column by its name."""
    names = _names(table)
    place = core.find_column([str(name) for name in names], _ROLES.index("node"))
    key = _pick(names, "node", "label", None)[0] if place is None else names[place]
    columns = dict(zip(names, _columns(table, names), strict=True))
    return columns.pop(key), {str(name): column for name, column in columns.items()}


def named_column(table: Any, name: str) -> Array | None:
    return _columns(table, [name])[0] if name in _names(table) else None


def _split_ids(frame: Any, nodes: Array) -> tuple[Any, Any]:
    """The index holds the ids, unless it only numbers the rows and a column is named for them."""
    ids = frame.index.to_flat_index()
    if ids.name is not None or ids.dtype.kind != "i" or not len(frame.columns):
        return ids, frame
    place = core.find_column([str(name) for name in frame.columns], _ROLES.index("node"))
    if place is not None and (place == 0 or frame.iloc[:, place].is_unique):
        return frame.iloc[:, place], frame.iloc[:, np.arange(frame.shape[1]) != place]
    first = frame.iloc[:, 0]
    if first.dtype.kind == "i" and first.is_unique and first.isin(nodes).all():
        name = frame.columns[0]
        warn([f"the column {name!r} is read as a feature; if it holds the ids, make it the index"])
    return ids, frame


def feature_columns(frame: Any, nodes: Array) -> tuple[Any, Any]:
    """The ids and the matrix of a pandas frame of features for some of `nodes`."""
    ids, frame = _split_ids(frame, nodes)
    if any(dtype == np.dtype(object) for dtype in frame.dtypes):
        frame = frame.infer_objects()
    for name, dtype in frame.dtypes.items():
        if dtype.kind not in "biuf":
            raise InputError(f"features: the column {name!r} holds {dtype}, not numbers")
    answers = np.array([core.names_classes(str(name)) for name in frame.columns], bool)
    if answers.any():
        warn(
            f"the column {name!r} is ignored, as it may hold the classes; rename it to use it"
            for name in frame.columns[answers]
        )
        frame = frame.iloc[:, ~answers]
    dtypes = set(frame.dtypes)
    if not dtypes:
        raise InputError("features: no column holds features")
    if all(getattr(dtype, "fill_value", None) == 0 for dtype in dtypes):
        values = frame.sparse.to_coo()
        bad = ~np.isfinite(values.data)
        rows, columns = values.row[bad], values.col[bad]
    else:
        plain = len(dtypes) == 1 and isinstance(next(iter(dtypes)), np.dtype)
        values = frame.to_numpy() if plain else frame.to_numpy(np.float64, na_value=np.nan)
        finite = values.size == 0 or np.isfinite([values.min(), values.max()]).all()
        rows, columns = ([], []) if finite else np.nonzero(~np.isfinite(values))
    if len(rows):
        raise InputError(
            f"features: the column {frame.columns[columns[0]]!r} is "
            f"{frame.iloc[rows[0], columns[0]]} in the row of {ids.tolist()[rows[0]]!r}"
        )
    return ids, values


def is_parquet(path: PathLike) -> bool:
    return str(path).lower().endswith((".parquet", ".pq"))


def loaded(value: Any) -> Any:
    """The table in a Parquet file, and any other value as it is."""
    if not (is_path(value) and is_parquet(value)):
        return value
    table = extra("pyarrow.parquet", "pyarrow").read_table(existing(value))
    return table.select([n for n in table.column_names if not n.startswith("__index_level_")])


def _read_parquet(path: PathLike, first: str, second: str, weight: object) -> list[Array]:
    dataset = extra("pyarrow.parquet", "pyarrow").ParquetDataset(path)
    names = [name for name in dataset.schema.names if not name.startswith("__index_level_")]
    wanted = _pick(names, first, second, weight)
    table = dataset.read(wanted)
    # A dictionary column's nulls would otherwise come out as one of its values.
    return [
        np.array(column.to_pylist(), object) if column.null_count else np.asarray(column)
        for column in map(table.column, wanted)
    ]


def parquet_edges(path: PathLike, weight: object) -> list[Array]:
    return _read_parquet(path, "source", "target", weight)


def parquet_labels(path: PathLike) -> list[Array]:
    return _read_parquet(path, "node", "label", None)
