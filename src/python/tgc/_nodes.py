"""Nodes' ids, in the order in which the command line would number them, or in that of rows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Array, as_column, objects, tidy
from ._errors import InputError
from ._native import core

SIDES = "source", "target"


def text(value: object) -> str:
    """An id or a class as a file would spell it."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def optional_text(value: object) -> str | None:
    return None if value is None else text(value)


def is_missing(value: Any) -> bool:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return value == "" if isinstance(value, str) else bool(value != value)


def distinct(columns: Sequence[Array], what: str) -> tuple[list[Any], list[Array]]:
    """The distinct values as they first appear, and each column as places among them."""
    lists = [list(column) if column.dtype.kind in "mM" else column.tolist() for column in columns]
    try:
        found = list(dict.fromkeys(value for values in lists for value in values))
    except TypeError as error:
        raise InputError(f"{what} must be hashable: {error}") from error
    place = {value: index for index, value in enumerate(found)}.__getitem__
    return found, [np.fromiter(map(place, values), np.int32, len(values)) for values in lists]


def spelled(values: Sequence[object], what: str) -> list[str]:
    """The text of each of some distinct values."""
    owners: dict[str, object] = {}
    for value in values:
        name = text(value)
        if owners.setdefault(name, value) is not value:
            raise InputError(f"the {what} {owners[name]!r} and {value!r} differ only in their type")
    try:
        "".join(owners).encode()
    except UnicodeEncodeError as error:
        raise InputError(f"the {what} must be valid Unicode: {error}") from error
    return list(owners)


def _whole(column: Array) -> Array:
    """Ids as int32 or int64, if they are numbers that fit."""
    if column.size == 0:
        return np.empty(0, np.int32)
    kind = column.dtype.kind
    if kind == "f":
        exact = 2.0 ** min(np.finfo(column.dtype).nmant + 1, 53)
        good = (np.abs(column) <= exact) & (column == np.floor(column))
        if not good.all():
            row = int(np.argmin(good))
            raise InputError(f"row {row}: the id {column[row]} is not an exact whole number")
    elif kind in "bc":
        raise InputError(f"ids must be integers or names, not of the dtype {column.dtype}")
    elif kind not in "iu" or (kind == "u" and column.max() >= 2**63):
        return column
    return np.require(column, np.int32 if column.dtype == np.int32 else np.int64, "A")


def _number_integers(columns: Sequence[Array]) -> tuple[Array, list[Array]]:
    low = min((int(column.min()) for column in columns if column.size), default=0)
    high = max((int(column.max()) for column in columns if column.size), default=-1)
    if low < 0 or high > 8 * sum(column.size for column in columns):
        ids = np.unique(np.concatenate(columns)).astype(np.int64)
        return ids, [np.searchsorted(ids, column) for column in columns]
    present = np.zeros(high + 1, bool)
    for column in columns:
        present[column] = True
    if present.all():
        return np.arange(high + 1), list(columns)
    rank = np.cumsum(present, dtype=np.int32) - 1
    return np.flatnonzero(present), [rank[column] for column in columns]


class Listing(NamedTuple):
    """What had a row for each node, in their order."""

    source: Literal["array", "frame", "igraph"]
    labels: Array | None = None  #: A frame's index, unless it holds the ids.
    title: Any = None  #: Of a frame's column that holds them.


class ById(dict[Any, Any]):
    """A dict whose keys are known to be ids, and not row numbers."""


class Nodes:
    """Maps between ids and node numbers.

    `reordered` says that the caller listed the nodes in another order, so that a bare array with a
    value for each could mean either. In a bipartite graph, `targets` says of each whether it is
    one. With a `listing`, the ids need not be sorted.
    """

    def __init__(
        self,
        ids: Array,
        reordered: bool = False,
        targets: Array | None = None,
        listing: Listing | None = None,
    ) -> None:
        self.ids = ids
        self.ids.flags.writeable = False
        self.reordered = reordered
        self.targets = targets
        self.listing = listing

    def __len__(self) -> int:
        return len(self.ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return Nodes, (self.ids, self.reordered, self.targets, self.listing)

    @classmethod
    def named(cls, names: core.NodeNames) -> "Nodes":
        if names.bipartite():
            nodes = cls.of_sides(*map(cls.named, names.sides()))
        else:
            ids = names.ids()
            nodes = cls(objects(ids) if isinstance(ids, list) else ids)
        nodes.names = names
        return nodes

    @classmethod
    def of_array(cls, rows: int) -> "Nodes":
        return cls(np.arange(rows), listing=Listing("array"))

    @classmethod
    def of_sides(cls, sources: "Nodes", targets: "Nodes") -> "Nodes":
        alike = sources.ids.dtype == targets.ids.dtype
        ids = np.concatenate([sources.ids, targets.ids], dtype=None if alike else object)
        nodes = cls(ids, sources.reordered, np.arange(len(ids)) >= len(sources))
        nodes._parts = sources, targets
        return nodes

    @classmethod
    def number(cls, *columns: Any) -> tuple["Nodes", list[Array]]:
        """The nodes that some columns of ids mention, and the columns as node numbers."""
        arrays = [_whole(as_column(column, "a column of ids")) for column in columns]
        if all(array.dtype.kind == "i" for array in arrays):
            ids, numbered = _number_integers(arrays)
            return cls(ids), numbered
        values, places = distinct(arrays, "ids")
        for index, value in enumerate(values):
            if is_missing(value):
                row = min(int(np.argmax(at == index)) for at in places if index in at)
                raise InputError(f"row {row}: the id is missing ({value!r})")
        names, node_of = core.number_ids(spelled(values, "ids"))
        nodes = cls(tidy([values[index] for index in np.argsort(node_of).tolist()]))
        nodes.names = names
        return nodes, [node_of[at] for at in places]

    def count_from_zero(self) -> bool:
        plain = self.ids.dtype.kind == "i" and not self.bipartite
        return plain and np.array_equal(self.ids, np.arange(len(self)))

    @property
    def bipartite(self) -> bool:
        return self.targets is not None

    @property
    def sides(self) -> Array | None:
        return None if self.targets is None else objects(SIDES)[self.targets.astype(np.int8)]

    @cached_property
    def _parts(self) -> tuple["Nodes", "Nodes"]:
        """The sources and the targets."""
        count = len(self) - (0 if self.targets is None else np.count_nonzero(self.targets))
        sources, targets = (
            Nodes(tidy(ids.tolist()) if ids.dtype == object else ids)
            for ids in np.split(self.ids, [count])
        )
        return sources, targets

    @cached_property
    def by_name(self) -> tuple["Nodes", Array] | None:
        """Unless they are sorted: the sorted nodes, and for each of those its number here."""
        if self.listing is None or self.count_from_zero():
            return None
        nodes, (ranks,) = Nodes.number(self.ids)
        return (nodes, np.argsort(ranks)) if np.any(np.diff(ranks) < 0) else None

    @cached_property
    def names(self) -> core.NodeNames:
        if self.bipartite:
            return core.NodeNames(self._parts[0].names, self._parts[1].names)
        if self.by_name is not None:
            return core.names_in_order(self.by_name[0].names, np.argsort(self.by_name[1]))
        if self.count_from_zero():
            return core.NodeNames(len(self))
        if self.ids.dtype.kind == "i":
            return core.name_integers(self.ids.astype(np.int64, copy=False))
        return core.number_ids([text(value) for value in self.ids.tolist()])[0]

    def take(self, at: Array) -> "Nodes":
        """Some of them in any order, to be listed and not searched."""
        return Nodes(self.ids[at], targets=None if self.targets is None else self.targets[at])

    def title(self, node: int) -> str:
        """For messages."""
        target = self.targets is not None and self.targets[node]
        return f"{text(self.ids[node])!r}{' (target)' if target else ''}"

    def keyed(self, at: Array, values: Sequence[Any]) -> dict[Any, Any]:
        """A dict from some of the nodes to their values. A target's key is `(id, "target")`."""
        keys = self.ids[at].tolist()
        if self.targets is not None:
            sided = zip(keys, self.targets[at], strict=True)
            keys = [(key, SIDES[1]) if target else key for key, target in sided]
        plain = self.listing is None or self.count_from_zero()
        return (dict if plain else ById)(zip(keys, values, strict=True))

    def locate(self, ids: Any, what: str, targets: Array | None = None) -> Array:
        """The node of each id, or -1. As in files, 7 and "7" are one.

        They are sources, apart from those that are `targets`. A graph with one side ignores that.
        """
        wanted = as_column(ids, what)
        if self.bipartite:
            sources, others = self._parts
            if targets is None:
                return sources.locate(wanted, what)
            nodes = np.empty(len(wanted), np.int64)
            nodes[~targets] = sources.locate(wanted[~targets], what)
            found = others.locate(wanted[targets], what)
            nodes[targets] = np.where(found < 0, -1, found + len(sources))
            return nodes
        if self.by_name is not None:
            places = self.by_name[0].locate(wanted, what)
            return np.where(places < 0, -1, self.by_name[1][places])
        if wanted.dtype.kind == self.ids.dtype.kind == "i" and len(self):
            nodes = np.minimum(np.searchsorted(self.ids, wanted), len(self) - 1)
            return np.where(self.ids[nodes] == wanted, nodes, -1)
        return self.names.find([text(value).encode(errors="replace").decode() for value in wanted])

    def places_of(self, others: "Nodes") -> Array:
        """The node here that has the id and the side of each of `others`, or -1."""
        if others is self:
            return np.arange(len(self))
        at = self.locate(others.ids, "result", others.targets)
        return at if self.bipartite or others.targets is None else np.where(others.targets, -1, at)

    def find_all(self, others: "Nodes", what: str) -> Array:
        """The same, but an unknown node is an error."""
        at = self.places_of(others)
        if (absent := at < 0).any():
            raise InputError(f"{what}: the node {others.title(int(np.argmax(absent)))} is unknown")
        return at

    def same_as(self, others: "Nodes") -> bool:
        alike = np.array_equal(self.ids, others.ids)
        return alike and np.array_equal(self.targets, others.targets)  # type: ignore[arg-type]

    def check_aligned(self, values: Array, what: str) -> None:
        """For an array that must have a value for each node, in their order."""
        if len(values) != len(self):
            raise InputError(
                f"{what} has {len(values)} entries, but there are {len(self)} nodes; an array "
                "needs one for each of graph.nodes, and a dict may leave nodes out"
            )
        self.check_order(what, "a dict or a Series")

    def check_order(self, what: str, remedy: str) -> None:
        if self.reordered:
            raise InputError(
                f"an array of {what} is ambiguous, because the nodes are sorted, but "
                f"were given in another order; pass {remedy}"
            )
