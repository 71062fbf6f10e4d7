"""An earlier result, as the start of a labelling."""

from typing import Any

import numpy as np

from . import _tables
from ._arrays import PathLike, existing, is_path
from ._nodes import Nodes
from ._score import moved, predictions_of
from ._task import Record


def start_request(result: Any, nodes: Nodes, unlabelled: object) -> Record | PathLike | None:
    """What the result says of each of `nodes`."""
    if result is None:
        return None
    result = _tables.loaded(result)
    if is_path(result):
        return existing(result)
    earlier = predictions_of(result, unlabelled)
    same = earlier.nodes is nodes
    at = np.arange(len(nodes)) if same else earlier.nodes.locate(nodes.ids, "start_result")
    return {
        "classes": earlier.known.names,
        "codes": moved(earlier.known.codes, at, -1).astype(np.int32, copy=False),
        "confidence": moved(earlier.confidence, at, 0).astype(np.float32, copy=False),
        "given": moved(earlier.given, at, 0).astype(np.int32),
        "all_given": int(earlier.given.sum()),
        "listed": len(earlier.nodes),
        "absent": len(earlier.nodes) - int(np.count_nonzero(at >= 0)),
    }
