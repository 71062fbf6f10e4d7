"""Which nodes the keys of a dict, the index of a Series or the ids in a table stand for.

They are the nodes' ids. But where the nodes are the rows of a frame or the vertices of an igraph
graph, they may also be row numbers or the frame's index, and keys that could mean two things are
refused.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Array, as_column, comes_from
from ._errors import InputError, warn
from ._nodes import SIDES, ById, Listing, Nodes, text


class Keys(NamedTuple):
    ids: Array
    form: Literal["dict", "index", "column"] = "column"
    title: Any = None  #: The name of an index.
    targets: Array | None = None  #: Whether each is a target, if they say.

    @classmethod
    def of_index(cls, index: Any, what: str) -> "Keys":
        return cls(as_column(index.to_flat_index(), what), "index", index.name)

    def sided(self) -> "Keys":
        """With the side taken from each id that is a pair such as `(7, "target")`."""
        if self.targets is not None or self.ids.dtype != object:
            return self
        pairs = [
            key if isinstance(key, tuple) and len(key) == 2 and key[1] in SIDES else (key, SIDES[0])
            for key in self.ids.tolist()
        ]
        targets = np.array([side == SIDES[1] for _, side in pairs], bool)
        return self._replace(ids=as_column([key for key, _ in pairs], "ids"), targets=targets)

    def located(self, nodes: Nodes, what: str) -> Array:
        """The node of each, or -1."""
        if nodes.listing is not None and len(self.ids):
            return _among_rows(self, nodes, nodes.listing, what)
        keys = self.sided() if nodes.bipartite else self
        return nodes.locate(keys.ids, what, keys.targets)

    def found(self, nodes: Nodes, what: str, advice: str = "") -> Array:
        """The same, but an unknown one is an error."""
        at = self.located(nodes, what)
        if (absent := at < 0).any():
            row = int(np.argmax(absent))
            side = " (target)" if self.targets is not None and self.targets[row] else ""
            raise InputError(f"{what}: the node {text(self.ids[row])!r}{side} is unknown{advice}")
        return at

    def numbered(self) -> tuple[Nodes, Array]:
        """The nodes that they name where there is no graph, and the node of each."""
        keys = self.sided()
        if keys.targets is None or not keys.targets.any():
            nodes, (at,) = Nodes.number(self.ids)
            return nodes, at
        (sources, (first,)), (targets, (second,)) = (
            Nodes.number(keys.ids[side]) for side in (~keys.targets, keys.targets)
        )
        at = np.empty(len(keys.ids), np.int32)
        at[~keys.targets], at[keys.targets] = first, second + len(sources)
        return Nodes.of_sides(sources, targets), at


def is_series(values: Any) -> bool:
    return comes_from(values, "pandas") and hasattr(values, "index") and values.ndim == 1


def pairs_of(values: Any, what: str) -> tuple[Keys, Any] | None:
    """The keys and values of a dict or a Series, or None for anything else."""
    if isinstance(values, Mapping):
        form: Any = "column" if isinstance(values, ById) else "dict"
        return Keys(as_column(list(values), what), form), list(values.values())
    return (Keys.of_index(values.index, what), values) if is_series(values) else None


def check_same_rows(**columns: Any) -> None:
    """Columns go together by position, so those from pandas must have one index."""
    indexed = [
        (name, column.index)
        for name, column in columns.items()
        if comes_from(column, "pandas") and hasattr(column, "index")
    ]
    for name, index in indexed[1:]:
        if len(index) == len(indexed[0][1]) and not index.equals(indexed[0][1]):
            raise InputError(
                f"the {indexed[0][0]} and the {name} have different indexes; align them "
                "with reindex, or pass their to_numpy() to pair them by position"
            )


def check_no_repeats(at: Array, nodes: Nodes, what: str) -> None:
    """For a Series as long as the nodes, which with a repeated index was hardly meant by it."""
    rows = np.bincount(at[at >= 0])
    if rows.max() > 1:
        raise InputError(
            f"{what}: the index has the node {nodes.title(int(rows.argmax()))} several times; to "
            "go by position, pass its to_numpy()"
        )


def as_rows(ids: Any, listing: Listing, what: str) -> Nodes:
    """Nodes that stay in the order of their rows."""
    by_name, (ranks,) = Nodes.number(ids)
    if len(by_name) < len(ranks):
        repeated = by_name.ids[np.bincount(ranks).argmax()]
        raise InputError(f"{what}: several have the name {text(repeated)!r}")
    return Nodes(by_name.ids[ranks], listing=listing)


def rows_of_index(labels: Array) -> Nodes:
    """The rows of a frame. An index that cannot name them is remembered, and they are numbered."""
    try:
        nodes = as_rows(labels, Listing("frame"), "the rows")
    except InputError:
        return Nodes(np.arange(len(labels)), listing=Listing("frame", labels.copy()))
    return Nodes(nodes.ids) if nodes.count_from_zero() else nodes


def _by_index(keys: Array, index: Array, what: str) -> Array:
    """The row that has each key in a frame's index, or -1."""
    rows = {label: row for row, label in enumerate(index.tolist())}
    if len(rows) < len(index):
        raise InputError(
            f"{what}: the index of the graph's frame has repeats, so only that very index can be "
            "matched with it; reset the frame's index, or pass an array in the order of its rows"
        )
    return np.array([rows.get(key, -1) for key in keys.tolist()])


def _is_index(keys: Array, index: Array) -> bool:
    if keys.dtype != index.dtype or len(keys) != len(index):
        return False
    return bool(np.all((keys == index) | ((keys != keys) & (index != index))))


def _among_rows(keys: Keys, nodes: Nodes, listing: Listing, what: str) -> Array:
    ids, count = keys.ids, len(nodes)
    numbers = ids.dtype.kind in "iu" and ids.min() >= 0 and ids.max() < count
    every_row = numbers and len(ids) == count and keys.form == "index" and keys.title is None
    counting = every_row and bool(np.all(np.diff(ids) == 1))
    by_id = nodes.locate(ids, what, keys.targets)
    if listing.source == "array":
        if every_row and not counting and np.bincount(by_id).max() == 1:
            warn(
                [
                    f"{what}: the index is read as row numbers, because an array has no index to "
                    "match it with; to go by position, pass its to_numpy()"
                ]
            )
        return by_id

    readings = {"as the nodes' ids": by_id}
    indexed = keys.form == "index" and (keys.title is None or keys.title != listing.title)
    if indexed and listing.labels is not None:
        if _is_index(ids, listing.labels):
            return np.arange(len(ids))
        if listing.title is None:  # The nodes are numbered.
            return ids if counting else _by_index(ids, listing.labels, what)
        if (by_id < 0).any() or len(set(listing.labels.tolist())) == len(listing.labels):
            readings["by the frame's index"] = _by_index(ids, listing.labels, what)
    whole_ids = nodes.ids.dtype.kind == "i"
    if listing.source == "igraph":
        # Its own rule: a number is a vertex's number, unless the names are numbers too.
        as_numbers = (by_id < 0).all() or (counting and (by_id < 0).any())
        as_numbers |= not whole_ids and keys.form != "column" and keys.title is None
    elif keys.form == "dict":
        as_numbers = (by_id < 0).any() or not (listing.title or np.array_equal(ids, nodes.ids))
    else:
        as_numbers = counting or (len(readings) == 1 and not whole_ids and (by_id < 0).all())
    if numbers and as_numbers:
        readings["as row numbers"] = ids
    whole = {how: at for how, at in readings.items() if (at >= 0).all()}
    first, *others = whole.values() or [max(readings.values(), key=lambda at: np.sum(at >= 0))]
    if any(not np.array_equal(first, other) for other in others):
        raise InputError(
            f"{what}: the keys may be meant {' or '.join(whole)}, and these name different nodes; "
            "pass an array in the order of graph.nodes, or a Series of ids whose index is named "
            f"{listing.title or 'node'!r}"
        )
    return first
