"""The library's graph with its nodes, from edges between numbers."""

from typing import NamedTuple

import numpy as np

from ._arrays import (
    Array,
)
from ._errors import InputError, warn
from ._native import core
from ._nodes import Nodes
from ._run import call

_MOST_NODES = 2_000_000_000


class Built(NamedTuple):
    rows: core.Graph
    nodes: Nodes
    counts: dict[str, int]
    doubts: tuple[str, ...] = ()  #: What the readers would say of the weights.

    def checked(self, weights_named: bool = False, in_table: bool = False) -> "Built":
        """Warns as the readers do. Their advice on the weights is about a table's columns."""
        if not weights_named:
            warn(doubt if in_table else doubt.partition(";")[0] for doubt in self.doubts)
        check_ids(self.nodes)
        return self

    @classmethod
    def numbered(cls, rows: core.Graph) -> "Built":
        return cls(rows, Nodes(np.arange(rows.nodes())), {})


def check_ids(nodes: Nodes) -> None:
    if nodes.ids.dtype.kind != "i":  # Integers have one spelling, and none is a mark.
        warn(call(lambda: core.check_ids(nodes.names)))


def build(
    nodes: Nodes,
    merge: str,
    *,
    offsets: Array | None = None,
    sources: Array | None = None,
    targets: Array,
    weights: Array | None,
) -> Built:
    made = call(lambda: core.build_graph(len(nodes), merge, offsets, sources, targets, weights))
    return Built(made["graph"], nodes, made["counts"], tuple(made["warnings"]))


def counted(nodes: int) -> Array:
    if not 0 <= nodes <= _MOST_NODES:
        raise InputError(f"a graph has 0 to {_MOST_NODES} nodes, not {nodes}")
    return np.arange(nodes)
