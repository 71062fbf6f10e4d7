"""The table with a row for each cluster."""

import numpy as np

from ._arrays import Array, objects
from ._labels import decode
from ._nodes import Nodes
from ._task import Record


def summary_of(answer: Record, nodes: Nodes, clusters: Array) -> dict[str, Array] | None:
    """A task's summary, if it made one, with ids and `clusters` in place of their numbers."""
    columns = (answer.get("extras") or {}).get("summary")
    if columns is None:
        return None
    ids = nodes.ids
    if nodes.bipartite:
        ids = objects(nodes.keyed(np.arange(len(nodes)), range(len(nodes))))
    meanings = {"central": ids, "cluster": clusters, "nearest": clusters}
    return {
        name: decode(meanings[kind], column) if (kind := name.split("_")[0]) in meanings else column
        for name, column in columns.items()
    }
