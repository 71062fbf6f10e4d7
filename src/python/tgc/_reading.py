"""What the caller says of how a table is to be read, under the command line's words."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np

from ._arrays import is_path, is_table
from ._errors import UsageError, only_for
from ._nodes import text

Columns: TypeAlias = str | Sequence[Hashable] | None
Header: TypeAlias = bool | Literal["yes", "no", "auto"] | None

_KEYWORDS = ContextVar("keywords", default=True)


@contextmanager
def advising_flags() -> Iterator[None]:
    """Meanwhile the readers' messages name flags in place of keywords."""
    token = _KEYWORDS.set(False)
    try:
        yield
    finally:
        _KEYWORDS.reset(token)


class TableOptions(NamedTuple):
    columns: tuple[Hashable, ...] = ()
    header: bool | None = None

    @classmethod
    def of(cls, columns: Columns, header: Header, prefix: str = "") -> "TableOptions":
        """`prefix` starts the two keywords' names."""
        if isinstance(columns, str):
            columns = columns.split(",")
        if columns is not None and (
            not isinstance(columns, Iterable) or isinstance(columns, set | frozenset)
        ):
            raise TypeError(f"{prefix}columns must be a string or a sequence, not {columns!r}")
        if header is None or isinstance(header, bool | np.bool_):
            said = None if header is None else bool(header)
        elif header in ("yes", "no", "auto"):
            said = {"yes": True, "no": False}.get(header)
        else:
            raise UsageError(f"{prefix}header must be True, False, 'yes' or 'no', not {header!r}")
        return cls(() if columns is None else tuple(columns), said)

    def only_for_tables(self, applies: bool, prefix: str = "") -> None:
        given = {f"{prefix}columns": bool(self.columns), f"{prefix}header": self.header is not None}
        only_for("files, frames and Arrow tables", applies, **given)

    def request(self) -> dict[str, Any]:
        columns = ["" if column is None else text(column) for column in self.columns]
        return {"columns": columns, "header": self.header, "keywords": _KEYWORDS.get()}


class _Unsaid(int):
    """The default of `unlabelled`, which means less than a -1 that is passed."""


class ReadingKeywords(TypedDict, total=False):
    unlabelled: object
    label_columns: Columns
    label_header: Header
    skip_unknown: bool


#: The same, as a task describes its options.
READING_OPTIONS: list[dict[str, Any]] = [
    {
        "key": "unlabelled",
        "value": _Unsaid(-1),
        "help": "A mark for no label, in labels of any form; without it, -1 is that mark in an "
        "array and in a Series that lists every node",
    },
    {
        "key": "label_columns",
        "value": None,
        "help": "A table's columns of nodes and of labels, by name or by number from 1",
    },
    {"key": "label_header", "value": None, "help": "Whether a table of labels has a header"},
    {"key": "skip_unknown", "value": False, "help": "Leave out the labels of absent nodes"},
]


class LabelReading(NamedTuple):
    table: TableOptions = TableOptions()
    unlabelled: object = -1
    said: bool = False  #: Whether the caller passed `unlabelled`.
    skip_unknown: bool = False

    @classmethod
    def take(cls, options: Any, *inputs: object) -> "LabelReading":
        """Removes its keywords from a function's `options`. `inputs` are what they are about."""
        mark, columns, header, skip = (options.pop(o["key"], o["value"]) for o in READING_OPTIONS)
        if isinstance(skip, str):
            raise TypeError(f"skip_unknown must be True or False, not {skip!r}")
        table = TableOptions.of(columns, header, "label_")
        table.only_for_tables(any(is_path(each) or is_table(each) for each in inputs), "label_")
        said = not isinstance(mark, _Unsaid)
        return cls(table, mark if said else -1, said, bool(skip))

    @classmethod
    def take_all(cls, options: Any, *inputs: object) -> "LabelReading":
        """The same for a function that has no other options."""
        reading = cls.take(options, *inputs)
        if options:
            raise TypeError(f"got an unexpected keyword argument {next(iter(options))!r}")
        return reading

    def of_result(self) -> "LabelReading":
        """Only the mark applies to a result as well."""
        return LabelReading(unlabelled=self.unlabelled, said=self.said)

    def mark(self, for_every_node: bool) -> object:
        """For an array or a full Series, or else for what lists some nodes."""
        return self.unlabelled if self.said or for_every_node else None

    def request(self) -> dict[str, Any]:
        mark = self.mark(False)
        # A None that is passed is a mark that no label has, so that -1 is known to be a class.
        spelled = text(mark) if mark is not None else "\0" if self.said else ""
        return self.table.request() | {"unlabelled": spelled, "skip_unknown": self.skip_unknown}
