"""An earlier result, as the start of a labelling."""

from typing import Any

import numpy as np

from ._arrays import PathLike, existing, is_path
from ._labels import known_labels
from ._nodes import Nodes
from ._reading import LabelReading
from ._score import Predictions, moved, names_its_nodes, predictions_of
from ._tables import is_parquet
from ._task import Record


def start_request(result: Any, nodes: Nodes, reading: LabelReading) -> Record | PathLike | None:
    """What the result says of each of `nodes`."""
    if result is None:
        return None
    if is_path(result) and not is_parquet(result):
        return existing(result)
    if names_its_nodes(result) or len(result) != len(nodes):
        earlier = predictions_of(result, reading)
    else:
        earlier = Predictions(nodes, known_labels(result, nodes, reading.of_result(), "result"))
    at = earlier.nodes.places_of(nodes)
    return {
        "classes": earlier.known.names,
        "codes": moved(earlier.known.codes, at, -1).astype(np.int32, copy=False),
        "confidence": moved(earlier.confidence, at, 0).astype(np.float32, copy=False),
        "given": moved(earlier.given, at, 0).astype(np.int32),
        "all_given": int(earlier.given.sum()),
        "listed": len(earlier.nodes),
        "absent": len(earlier.nodes) - int(np.count_nonzero(at >= 0)),
    }
