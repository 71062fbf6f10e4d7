"""The ids and the matrix in a data frame of features."""

from typing import Any

import numpy as np

from ._arrays import Array, as_column
from ._columns import place_of, targets_in
from ._errors import InputError, warn
from ._matching import Keys
from ._native import core
from ._nodes import Nodes
from ._tables import open_table


def _split_ids(frame: Any, nodes: Array) -> tuple[Keys, Any]:
    """The index holds the ids, unless it only numbers the rows and a column is named for them."""
    ids = Keys.of_index(frame.index, "features")
    if ids.title is not None or frame.index.dtype.kind != "i" or not len(frame.columns):
        return ids, frame
    place = place_of("node", list(frame.columns))
    if place is not None and (place == 0 or frame.iloc[:, place].is_unique):
        ids = Keys(as_column(frame.iloc[:, place], "features"))
        return ids, frame.iloc[:, np.arange(frame.shape[1]) != place]
    first = frame.iloc[:, 0]
    if first.dtype.kind == "i" and first.is_unique and first.isin(nodes).all():
        name = frame.columns[0]
        warn([f"the column {name!r} is read as a feature; if it holds the ids, make it the index"])
    return ids, frame


def feature_columns(frame: Any, nodes: Nodes) -> tuple[Keys, Any]:
    """The ids and the matrix of a pandas frame of features for some of `nodes`."""
    targets = targets_in(open_table(frame, "features"), nodes) if "side" in frame.columns else None
    ids, frame = _split_ids(frame if targets is None else frame.drop(columns="side"), nodes.ids)
    ids = ids._replace(targets=targets)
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
            f"{frame.iloc[rows[0], columns[0]]} in the row of {ids.ids.tolist()[rows[0]]!r}"
        )
    return ids, values
