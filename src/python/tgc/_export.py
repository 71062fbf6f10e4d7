"""A result in any form, as attributes of a graph's nodes."""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, PathLike, existing, is_path, is_table
from ._columns import node_columns
from ._errors import InputError, warn
from ._labels import Known, encode, known_labels
from ._native import core
from ._nodes import Nodes
from ._reading import LabelReading
from ._results import Result
from ._tables import is_parquet, open_table


class Attribute(NamedTuple):
    name: str
    values: Array  #: For each node. One that has none has NaN or -1.
    texts: list[str] | None = None  #: What the values stand for, unless they are numbers.

    def moved(self, at: Array, nodes: Nodes) -> "Attribute":
        """From the rows of a table to their nodes `at`, where -1 stands for none."""
        kind = self.values.dtype
        values = np.full(len(nodes), np.nan if kind.kind == "f" else -1, kind)
        values[at[at >= 0]] = self.values[at >= 0]
        return self._replace(values=values)


def _of_known(name: str, known: Known) -> Attribute:
    """As in files, only the numbers of clusters are integers."""
    numbers = known.classes
    whole = numbers.dtype.kind in "if" and np.all((numbers >= 0) & (numbers < 2**31))
    if whole and name.lower() in ("cluster", "community"):
        return Attribute(name, np.append(numbers, -1).astype(np.int32)[known.codes])
    return Attribute(name, known.codes.astype(np.int32), known.names)


def _are_numbers(values: Array) -> bool:
    """As Arrow gives a column of numbers that has nulls."""
    return {type(value) for value in values} - {type(None)} in ({int}, {float})


def _of_column(name: str, values: Array, unreached: Array | None) -> Attribute:
    of_classes = core.names_classes(name) or name in ("given", "suggested")
    if values.dtype == object and not of_classes and _are_numbers(values):
        values = np.array([np.nan if value is None else value for value in values], float)
    if values.dtype.kind in "iuf" and not of_classes:
        return Attribute(name, values if values.dtype == np.float32 else values.astype(np.float64))
    known = encode(values.astype(str) if values.dtype.kind in "mM" else values, None)
    if name == "label" and unreached is not None:
        known.codes[unreached] = -1  # Among integer classes, their label is -1.
    return _of_known(name, known)


def _of_columns(at: Array, columns: dict[str, Array], nodes: Nodes) -> list[Attribute]:
    """`at` has each row's node, or -1."""
    if (absent := np.count_nonzero(at < 0)) == len(at):
        raise InputError("result: lists none of the graph's nodes")
    if absent:
        warn([f"result: {absent} of its {len(at)} nodes are not in the graph, and are left out"])
    if (rows := np.bincount(at[at >= 0])).max() > 1:
        raise InputError(f"result: the node {nodes.title(int(rows.argmax()))} has several rows")
    unreached = columns["status"].astype(str) == "unreached" if "status" in columns else None
    if nodes.bipartite:
        columns.pop("side", None)  # The graph has its own.
    return [_of_column(*column, unreached).moved(at, nodes) for column in columns.items()]


def attributes_of(result: Any, nodes: Nodes) -> list[Attribute] | PathLike:
    """A table of text stays a path, for the library to read."""
    if is_path(result) and not is_parquet(result):
        return existing(result)
    if isinstance(result, Result):
        columns = {name: np.asarray(column) for name, column in result.columns().items()}
        if "node" not in columns:
            raise InputError(f"a {type(result).__name__} has no row for each node")
        targets = columns["side"] == "target" if "side" in columns else None
        return _of_columns(nodes.locate(columns.pop("node"), "result", targets), columns, nodes)
    if is_path(result) or is_table(result):
        keys, columns = node_columns(open_table(result, "result"), nodes)
        return _of_columns(keys.located(nodes, "result"), columns, nodes)
    return [_of_known("label", known_labels(result, nodes, LabelReading(), "result"))]
