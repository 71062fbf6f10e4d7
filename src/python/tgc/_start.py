"""An earlier result, as the start of a labelling."""

from typing import Any

import numpy as np

from . import _tables
from ._arrays import Array, PathLike, existing, is_path
from ._nodes import Nodes, text
from ._results import Labelled
from ._score import predictions_of
from ._task import Record


def _given(result: Any, nodes: Nodes) -> Array:
    """Whether each of the result's nodes had its label given. Empty if it does not say."""
    if isinstance(result, Labelled):
        return np.asarray(getattr(result, "status_codes", np.empty(0)) == 0)
    statuses = _tables.named_column(result, "status") if _tables.is_table(result) else None
    if statuses is None:
        return np.empty(0, bool)
    given = np.zeros(len(nodes), bool)
    at = nodes.find(_tables.label_columns(result)[0], "start_result")
    given[at] = [text(status) == "given" for status in statuses]
    return given


def start_request(result: Any, nodes: Nodes, unlabelled: object) -> Record | PathLike | None:
    """What the result says of each of `nodes`."""
    if result is None:
        return None
    result = _tables.loaded(result)
    if is_path(result):
        return existing(result)
    earlier = predictions_of(result, unlabelled)
    given = _given(result, earlier.nodes)
    at = None if earlier.nodes is nodes else earlier.nodes.locate(nodes.ids, "start_result")

    def moved(column: Array, absent: int, dtype: type) -> Array:
        kept = column if at is None or not len(column) else np.where(at < 0, absent, column[at])
        return kept.astype(dtype, copy=False)

    return {
        "classes": earlier.known.names,
        "codes": moved(earlier.known.codes, -1, np.int32),
        "confidence": moved(earlier.confidence, 0, np.float32),
        "given": moved(given, 0, np.int32),
        "all_given": int(given.sum()),
        "listed": len(earlier.nodes),
        "absent": 0 if at is None else len(earlier.nodes) - int(np.count_nonzero(at >= 0)),
    }
