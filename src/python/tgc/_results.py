"""What all results share. An array with an entry for each node is in the order of `nodes`."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, objects
from ._errors import warn
from ._labels import IN_ROWS, decode
from ._native import extra
from ._nodes import Nodes
from ._task import Record, description

Status = Literal["optimal", "done", "limit", "interrupted"]

#: A labelled node's status, by its code.
STATUSES = "given", "inferred", "unreached", "uncertain"

# The attributes of the columns that do not go by their own names.
_ATTRIBUTES = {
    "node": "nodes",
    "side": "sides",
    "label": "labels",
    "cluster": "labels",
    "status": "node_status",
    "value": "values",
    "eigenvalue": "values",
    "residual": "residuals",
}


@dataclass(frozen=True)
class Device:
    kind: Literal["cpu", "cuda"]
    name: str
    available: bool
    reason: str  #: Why it was chosen, or why it is unavailable.
    memory: int  #: In bytes.

    @classmethod
    def _of(cls, record: Record) -> "Device":
        return cls(memory=record.pop("memory_bytes"), **record)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    status: Status  #: "limit" and "interrupted" mark the best result so far.
    device: Device
    #: "prepare", which is reordering and upload; "solve"; and "device", its part in device plans.
    seconds: dict[str, float]
    #: To the device and back. The CPU counts the same arrays as a GPU, but uses them in place.
    transferred_bytes: int = 0
    warnings: list[str]
    report: dict[str, Any] | None = None  #: What the command's `--report` would hold.
    _nodes: Nodes = field(repr=False)
    _task: ClassVar[str]

    @property
    def nodes(self) -> Array:
        return self._nodes.ids

    @property
    def sides(self) -> Array | None:
        """In a bipartite graph, "source" or "target" for each of `nodes`."""
        return self._nodes.sides

    def columns(self) -> dict[str, Any]:
        """The columns of the CSV file that the command writes."""
        names = description(self._task)["columns"]
        found = {name: getattr(self, _ATTRIBUTES.get(name, name), None) for name in names}
        found.pop("side", None)
        found["side"] = self.sides if "node" in found else None
        return {name: column for name, column in found.items() if column is not None}

    def to_frame(self) -> Any:
        """`columns` as a pandas frame."""
        frame = extra("pandas", "pandas").DataFrame(self.columns())
        if self._nodes.by_name is not None:
            frame.attrs[IN_ROWS] = True
        return frame

    def __repr__(self) -> str:
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        shown = [
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value!r}"
            for name, value in values.items()
            if isinstance(value, int | float | str)
        ]
        return f"<tgc.{type(self).__name__} of {len(self._nodes)} nodes: {', '.join(shown)}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Labelled(Result):
    classes: Array
    codes: NDArray[np.signedinteger]  #: For each node its place in `classes`, or -1.

    @cached_property
    def labels(self) -> Array:
        """For each node its class; for none, -1 among integers, NaN among floats, else None."""
        return decode(self.classes, self.codes)

    def to_dict(self) -> dict[Any, Any]:
        """The class of each node that has one. A target's key is `(id, "target")`."""
        given = self.codes >= 0
        return self._nodes.keyed(given, self.classes[self.codes[given]].tolist())


R = TypeVar("R", bound=Result)


def result_of(kind: type[R], nodes: Nodes, answer: Record, **changed: Any) -> R:
    """Fills each field from the column, figure or extra of that name, unless it is `changed`."""
    report, columns = answer["report"], answer["columns"]
    found = report | {_ATTRIBUTES.get(name, name): column for name, column in columns.items()}
    found |= answer["extras"] | {"report": report, "_nodes": nodes, "codes": found.get("labels")}
    found["device"] = Device._of(found["device"])
    found["seconds"] = {name: report["seconds"][name] for name in ("prepare", "solve", "device")}
    found |= changed
    result = kind(**{item.name: found[item.name] for item in fields(kind) if item.name in found})
    # A column that has no field becomes an attribute all the same.
    for name, column in columns.items():
        if name not in _ATTRIBUTES and not hasattr(result, name):
            words = answer.get("words", {}).get(name)
            vars(result)[name] = column if words is None else decode(objects(words), column)
    return result


def announce(result: R) -> R:
    """Passes the result's warnings on, from the caller's thread."""
    warn(result.warnings)
    if result.status == "limit":
        warn(["a limit stopped the solve, so this is the best result so far"])
    return result
