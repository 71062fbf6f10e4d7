"""Known labels in any form, as classes in the command line's order and a code for each node."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _tables
from ._arrays import (
    Array,
    PathLike,
    as_column,
    comes_from,
    existing,
    is_path,
    objects,
    on_host,
    tidy,
)
from ._errors import InputError, warn
from ._native import core
from ._nodes import Nodes, distinct, is_missing, spelled, text
from ._run import call
from ._sources import is_geometric

LabelsLike = ArrayLike | Mapping[Any, Any] | PathLike

_MASKED_Y = "torch.where(data.train_mask, data.y, -1)"
ALL_GIVEN = f"every node has a label, so none is inferred; hide some, as in {_MASKED_Y}"


class Known(NamedTuple):
    classes: Array
    names: list[str]
    codes: Array

    def request(self) -> dict[str, Any]:
        return {"classes": self.names, "codes": self.codes}

    def named(self, *names: str) -> Array:
        """The classes of those names. One that is not among them, such as "rest", is itself."""
        pairs = dict(zip(self.names, self.classes.tolist(), strict=True))
        return tidy([pairs.get(name, name) for name in names])


def decode(classes: Array, codes: Array) -> Array:
    """Each code's class. The code -1 gives -1 among integers, NaN among floats, and else None."""
    if codes.size == 0 or codes.min() >= 0:
        return classes[codes]
    if classes.dtype.kind == "f" or (classes.dtype.kind == "i" and -1 not in classes):
        padded = np.append(classes, np.nan if classes.dtype.kind == "f" else -1)
    else:
        padded = objects([*classes.tolist(), None])
    return padded[codes]


def encode(values: Array, marker: object) -> Known:
    """Few nodes have labels, so the work is done on those alone."""
    if values.dtype.kind in "biuf":
        at = np.flatnonzero(values != (marker if isinstance(marker, Real) else np.nan))
        at = at[~np.isnan(values[at])]
        classes, own = np.unique(values[at], return_inverse=True)
    elif values.dtype.kind in "OUST":
        found, (places,) = distinct([values], "labels")
        skipped = None if marker is None else text(marker)
        given = np.array([not is_missing(v) and text(v) != skipped for v in found], bool)
        at = np.flatnonzero(given[places])
        own = (np.cumsum(given) - 1)[places[at]]
        classes = tidy([value for value, wanted in zip(found, given, strict=True) if wanted])
    else:
        raise InputError(f"labels must be numbers or names, not of the dtype {values.dtype}")
    if classes.dtype.kind == "f" and np.any(np.isinf(classes) | (classes != np.floor(classes))):
        raise InputError("labels that are floats must be whole numbers, or NaN for no label")
    names = spelled(classes.tolist(), "labels")
    ordered = core.sort_classes(names, own)
    place = {name: index for index, name in enumerate(names)}
    order = np.array([place[name] for name in ordered["classes"]], int)
    codes = np.full(len(values), -1, np.int32)
    codes[at] = ordered["codes"]
    return Known(classes[order], ordered["classes"], codes)


def of_file(read: dict[str, Any]) -> Known:
    """Classes that are all plain integers come back as such."""
    names: list[str] = read["classes"]
    digits = [name.removeprefix("-") for name in names]
    whole = all(d.isdecimal() and len(d) < 19 for d in digits) and all(
        str(int(name)) == name for name in names
    )
    return Known(tidy([int(name) for name in names] if whole else names), names, read["codes"])


def pairs_of(values: Any) -> tuple[Any, Any] | None:
    """The ids and values of what names its nodes, or None for a bare array."""
    if isinstance(values, Mapping):
        return list(values), list(values.values())
    if comes_from(values, "pandas") and hasattr(values, "index") and values.ndim == 1:
        return values.index.to_flat_index(), values
    return None


def _rows_of(labels: Any) -> tuple[Any, Any] | None:
    if is_path(labels):
        ids, values = _tables.parquet_labels(existing(labels))
    elif _tables.is_table(labels):
        ids, values = _tables.label_columns(labels)
    else:
        return pairs_of(labels)
    return ids, values


def _scatter(known: Known, at: Array, nodes: Nodes, what: str) -> Known:
    given = known.codes >= 0
    at, wanted = at[given], known.codes[given]
    codes = np.full(len(nodes), -1, np.int32)
    codes[at] = wanted
    clash = codes[at] != wanted
    if clash.any():
        node = text(nodes.ids[at[np.argmax(clash)]])
        raise InputError(f"{what}: the node {node!r} has two different labels")
    return known._replace(codes=codes)


def known_labels(
    labels: Any, nodes: Nodes, unlabelled: object, what: str = "labels", before: Nodes | None = None
) -> Known:
    """`unlabelled` counts only in an array, and in a Series that lists every node.

    Where features added nodes, either may instead cover the nodes from `before` that.
    """
    before = nodes if before is None else before
    if is_path(labels) and not _tables.is_parquet(labels):
        return of_file(call(lambda: core.read_labels(existing(labels), nodes.names)))
    if is_geometric(labels):
        raise TypeError(f"{what} must say which classes are known, as in {_MASKED_Y}")
    rows = _rows_of(labels)
    if rows is not None:
        values = as_column(rows[1], what)
        full = rows[1] is labels and len(values) in (len(nodes), len(before))
        known = encode(values, unlabelled if full else None)
        return _scatter(known, nodes.find(rows[0], what), nodes, what)
    if isinstance(labels, set | frozenset):
        raise TypeError(f"{what} must be an array, a dict, a Series, a frame or a path, not a set")
    values = as_column(labels.tolist() if np.ma.is_masked(labels) else labels, what)
    covered = before if len(values) == len(before) else nodes
    covered.check_aligned(values, what)
    known = encode(values, unlabelled)
    if what == "labels" and known.names == ["0", "1"] and unlabelled == -1:
        others = np.count_nonzero(known.codes)
        if len(values) > 11 * others and known.codes.min() < 0:
            warn(["-1 marks an unlabelled node; if the labels are +1 and -1, pass unlabelled=0"])
    if len(covered) < len(nodes):
        return _scatter(known, nodes.find(covered.ids, what), nodes, what)
    return known


def own_labels(labels: Any, unlabelled: object, what: str) -> tuple[Nodes, Known]:
    """The same with no graph: the nodes are those listed, or the places in an array."""
    if is_path(labels) and not _tables.is_parquet(labels):
        names, read = call(lambda: core.read_named_labels(existing(labels)))
        return Nodes.named(names), of_file(read)
    labels = on_host(labels)
    rows = _rows_of(labels)
    nodes = Nodes(np.arange(len(labels))) if rows is None else Nodes.number(rows[0])[0]
    return nodes, known_labels(labels, nodes, unlabelled, what)
