"""Known labels in any form, as classes in the command line's order and a code for each node."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (
    Array,
    PathLike,
    as_column,
    comes_from,
    existing,
    is_path,
    is_table,
    objects,
    on_host,
    tidy,
)
from ._columns import label_columns
from ._errors import InputError, warn
from ._libraries import is_geometric
from ._matching import Keys, check_no_repeats, is_series, pairs_of
from ._native import core
from ._nodes import ById, Nodes, distinct, is_missing, spelled, text
from ._reading import LabelReading
from ._run import call
from ._tables import Table, is_parquet, open_table

LabelsLike = ArrayLike | Mapping[Any, Any] | PathLike

#: Among the `attrs` of the frame of a result whose nodes are in the order of rows, and not sorted.
IN_ROWS = "tgc_in_rows"

_MASKED_Y = "torch.where(data.train_mask, data.y, -1)"
ALL_GIVEN = f"every node has a label, so none is inferred; hide some, as in {_MASKED_Y}"


class Known(NamedTuple):
    classes: Array
    names: list[str]
    codes: Array

    def request(self) -> dict[str, Any]:
        return {"classes": self.names, "codes": self.codes}

    def without(self, mark: object) -> "Known":
        """With the class of that mark as no label."""
        kept = ~np.array(core.are_unlabelled(self.names, "" if mark is None else text(mark)), bool)
        if kept.all():
            return self
        names = [name for name, wanted in zip(self.names, kept, strict=True) if wanted]
        codes = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1).astype(np.int32)
        return Known(self.classes[kept], names, codes[self.codes])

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


def _as_number(marker: object) -> object:
    """NaN, which equals nothing, if it is no number."""
    if isinstance(marker, Real):
        return marker
    try:
        return float(text(marker))
    except ValueError:
        return np.nan


def encode(values: Array, marker: object) -> Known:
    """Few nodes have labels, so the work is done on those alone."""
    if values.dtype.kind in "biuf":
        at = np.flatnonzero(values != _as_number(marker))
        at = at[~np.isnan(values[at])]
        classes, own = np.unique(values[at], return_inverse=True)
    elif values.dtype.kind in "OUST":
        found, (places,) = distinct([values], "labels")
        spellings = [text(v).encode(errors="replace").decode() for v in found]
        marked = core.are_unlabelled(spellings, "" if marker is None else text(marker))
        given = ~(np.array([is_missing(v) for v in found], bool) | np.array(marked, bool))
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
    warn(read["warnings"])
    names: list[str] = read["classes"]
    digits = [name.removeprefix("-") for name in names]
    whole = all(d.isdecimal() and len(d) < 19 for d in digits) and all(
        str(int(name)) == name for name in names
    )
    return Known(tidy([int(name) for name in names] if whole else names), names, read["codes"])


class _Rows(NamedTuple):
    """Labels that name their nodes."""

    keys: Keys
    values: Array
    blank: Array | None = None  #: The rows that have no label, whatever their value.


def _rows_of(labels: Any, reading: LabelReading, nodes: Nodes | None, what: str) -> _Rows | None:
    """None for a bare array."""
    if is_path(labels) or is_table(labels):
        table = open_table(labels, what)
        keys, values = label_columns(table, reading.table, nodes)
        # Among integer classes, a result gives an unreached node the label -1.
        statuses = table.named("status")
        if statuses is None:
            return _Rows(keys, values)
        blank = np.array([text(status) == "unreached" for status in statuses], bool)
        blank[blank] = [text(value) == "-1" for value in values[blank]]
        return _Rows(keys, values, blank)
    pairs = pairs_of(labels, what)
    return None if pairs is None else _Rows(pairs[0], as_column(pairs[1], what))


def _scatter(known: Known, at: Array, nodes: Nodes, what: str) -> Known:
    given = known.codes >= 0
    at, wanted = at[given], known.codes[given]
    codes = np.full(len(nodes), -1, np.int32)
    codes[at] = wanted
    clash = codes[at] != wanted
    if clash.any():
        node = nodes.title(at[np.argmax(clash)])
        raise InputError(f"{what}: the node {node} has two different labels")
    return known._replace(codes=codes)


def _checked(known: Known, reading: LabelReading, what: str) -> Known:
    warn(f"{what}: {warning}" for warning in core.check_classes(known.names, reading.request()))
    return known


def _placed(rows: _Rows, at: Array, nodes: Nodes, mark: object, what: str) -> Known:
    """`at` has each row's node, or -1 to leave it out."""
    kept = at >= 0 if rows.blank is None else (at >= 0) & ~rows.blank
    return _scatter(encode(rows.values[kept], mark), at[kept], nodes, what)


def _in_text_file(labels: Any) -> bool:
    return is_path(labels) and not is_parquet(labels)


def _of_array(labels: Any, nodes: Nodes, mark: object, what: str, before: Nodes) -> Known:
    if isinstance(labels, set | frozenset):
        raise TypeError(f"{what} must be an array, a dict, a Series, a frame or a path, not a set")
    values = as_column(labels.tolist() if np.ma.is_masked(labels) else labels, what)
    covered = before if len(values) == len(before) else nodes
    covered.check_aligned(values, what)
    known = encode(values, mark)
    if what == "labels" and known.names == ["0", "1"] and mark == -1:
        others = np.count_nonzero(known.codes)
        if len(values) > 11 * others and known.codes.min() < 0:
            warn(["-1 marks an unlabelled node; if the labels are +1 and -1, pass unlabelled=0"])
    if len(covered) < len(nodes):
        return _scatter(known, nodes.find_all(covered, what), nodes, what)
    return known


def known_labels(
    labels: Any,
    nodes: Nodes,
    reading: LabelReading,
    what: str = "labels",
    before: Nodes | None = None,
) -> Known:
    """Where features added nodes, an array or a Series may cover the nodes from `before` that."""
    before = nodes if before is None else before
    if _in_text_file(labels):
        request = reading.request()
        return of_file(call(lambda: core.read_labels(existing(labels), nodes.names, request)))
    if is_geometric(labels):
        raise TypeError(f"{what} must say which classes are known, as in {_MASKED_Y}")
    rows = _rows_of(labels, reading, nodes, what)
    if rows is None:
        return _checked(_of_array(labels, nodes, reading.mark(True), what, before), reading, what)
    at = rows.keys.located(nodes, what)
    if (at < 0).any() and not reading.skip_unknown:
        rows.keys.found(nodes, what, "; to leave such rows out, pass skip_unknown=True")
    if len(at) and (at < 0).all():
        rows.keys.found(nodes, what, ", and so is every other")
    listed = np.count_nonzero(at >= 0)
    full = is_series(labels) and listed in (len(nodes), len(before))
    if full and listed and not labels.index.is_unique:
        check_no_repeats(at, nodes, what)
    return _checked(_placed(rows, at, nodes, reading.mark(full), what), reading, what)


def _is_in_rows(labels: Any) -> bool:
    frame = labels.data if isinstance(labels, Table) else labels
    return comes_from(frame, "pandas") and IN_ROWS in frame.attrs


def own_labels(labels: Any, reading: LabelReading, what: str) -> tuple[Nodes, Known, Array | None]:
    """The same with no graph: the nodes are those listed, or the places in an array.

    The last is the node of each row, where rows name their nodes.
    """
    if _in_text_file(labels):
        request = reading.request()
        names, read = call(lambda: core.read_named_labels(existing(labels), request))
        return Nodes.named(names), of_file(read), None
    labels = on_host(labels)
    rows = _rows_of(labels, reading, None, what)
    if rows is None:
        nodes = Nodes.of_array(len(labels))
        return nodes, known_labels(labels, nodes, reading, what), None
    nodes, at = rows.keys.numbered()
    in_rows = isinstance(labels, ById) or is_series(labels) or _is_in_rows(labels)
    nodes.reordered = in_rows and bool(np.any(np.diff(at) < 0))
    mark = reading.mark(is_series(labels) and len(at) == len(nodes))
    return nodes, _checked(_placed(rows, at, nodes, mark, what), reading, what), at
