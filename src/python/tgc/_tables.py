"""A data frame, an Arrow table or Parquet, as titled columns that are read when they are wanted."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Array, PathLike, as_array, as_column, comes_from, existing, is_path, objects
from ._errors import InputError
from ._native import extra
from ._nodes import text

_ENDINGS = ".parquet", ".pq"


class Table:
    """The places from 0 are the columns, and after them come the levels of the index.

    source: what messages call it.
    levels: the name of each level, or None. A table that has no index numbers its rows.
    """

    has_index = False

    def __init__(self, data: Any, source: str, titles: Iterable[Any], levels: list[Any]) -> None:
        self.data, self.source, self.titles, self.levels = data, source, list(titles), levels

    @property
    def columns(self) -> range:
        return range(len(self.titles))

    @property
    def index(self) -> range:
        return range(len(self.titles), len(self.titles) + len(self.levels))

    def title(self, place: int) -> Any:
        return self.titles[place] if place in self.columns else self.levels[place - self.index[0]]

    def spelled(self, places: Iterable[int]) -> list[str]:
        """The titles as a file would have them."""
        return ["" if title is None else text(title) for title in map(self.title, places)]

    def read(self, places: Sequence[int], rows: int | None = None) -> list[Array]:
        """Whole columns, or their first rows."""
        data = self.data if rows is None else self.data[:rows]
        return [
            as_array(data[self.title(at)], self._what(at), 1)
            if at in self.columns
            else np.arange(len(data))
            for at in places
        ]

    def matrix(self, places: Sequence[int]) -> Array:
        return np.stack(self.read(places), axis=1)

    def row_labels(self, levels: Sequence[int] | None = None) -> Array:
        """The index, or some of its levels. Several make tuples."""
        columns = self.read(self.index if levels is None else levels)
        if len(columns) == 1:
            return columns[0]
        return objects(zip(*(column.astype(object) for column in columns), strict=True))

    def named(self, name: str) -> Array | None:
        places = [at for at in (*self.columns, *self.index) if self.title(at) == name]
        return self.read(places[:1])[0] if places else None

    def _what(self, place: int) -> str:
        return f"the column {self.title(place)!r}"


class _Frame(Table):
    has_index = True

    def __init__(self, frame: Any, source: str) -> None:
        super().__init__(frame, source, frame.columns, list(frame.index.names))

    def read(self, places: Sequence[int], rows: int | None = None) -> list[Array]:
        frame = self.data.iloc[:rows]
        if rows is not None and len(set(frame.dtypes)) == 1 and frame.dtypes.iloc[0].kind in "iuf":
            block = frame.to_numpy()  # A wide frame is slow to take apart.
        else:
            block = None
        return [
            as_column(frame.index.get_level_values(at - self.index[0]), "the index")
            if at in self.index
            else as_array(frame.iloc[:, at] if block is None else block[:, at], self._what(at), 1)
            for at in places
        ]

    def matrix(self, places: Sequence[int]) -> Array:
        whole = list(places) == list(self.columns)
        return np.asarray(self.data if whole else self.data.iloc[:, list(places)])

    def row_labels(self, levels: Sequence[int] | None = None) -> Array:
        if levels is not None and len(levels) < len(self.levels):
            return super().row_labels(levels)
        return as_column(self.data.index.to_flat_index(), "the index")


class _Arrow(Table):
    """A table in memory, or a data set in files. pandas notes in either where its index is."""

    def __init__(self, data: Any, source: str) -> None:
        names = data.schema.names
        notes = data.schema.pandas_metadata or {}
        index = [at for at in notes.get("index_columns", []) if isinstance(at, dict) or at in names]
        index = index or [name for name in names if name.startswith("__index_level_")]
        self.has_index = bool(index)
        index = index or [{}]
        #: For each place, the number of a field, or pandas' description of a range.
        self._fields: list[Any] = [at for at, name in enumerate(names) if name not in index]
        titles = [names[at] for at in self._fields]
        self._fields += [at if isinstance(at, dict) else names.index(at) for at in index]
        levels = [at.get("name") if isinstance(at, dict) else at for at in index]
        levels = [None if str(name).startswith("__index_level_") else name for name in levels]
        super().__init__(data, source, titles, levels)

    def _table(self, fields: list[int], rows: int | None) -> Any:
        if not hasattr(self.data, "to_table"):
            return self.data.slice(0, rows).select(fields)
        names = [self.data.schema.names[at] for at in fields]
        if rows is None:
            return self.data.to_table(names)
        return self.data.head(rows, names, batch_size=rows, batch_readahead=0, fragment_readahead=0)

    def read(self, places: Sequence[int], rows: int | None = None) -> list[Array]:
        wanted = [self._fields[at] for at in places]
        fields = list(dict.fromkeys(at for at in wanted if not isinstance(at, dict)))
        table = self._table(fields, rows)
        columns = dict(zip(fields, table.columns, strict=True))
        return [
            self._range(at, len(table)) if isinstance(at, dict) else self._values(columns[at])
            for at in wanted
        ]

    @staticmethod
    def _values(column: Any) -> Array:
        """Nulls would otherwise make floats of integers, or come out as a dictionary's values."""
        floats = extra("pyarrow.types", "pyarrow").is_floating(column.type)
        exact = column.null_count and not floats
        return objects(column.to_pylist()) if exact else np.asarray(column)

    @staticmethod
    def _range(described: dict[str, Any], rows: int) -> Array:
        start, step = described.get("start", 0), described.get("step", 1)
        return np.arange(start, start + rows * step, step)


def is_parquet(path: PathLike) -> bool:
    """Whether it is named so, or is a folder of such parts."""
    if str(path).lower().rstrip("/").endswith(_ENDINGS):
        return True
    parts = Path(path).glob("*") if Path(path).is_dir() else ()
    return any(
        is_parquet(part) if "=" in part.name else part.name.lower().endswith(_ENDINGS)
        for part in parts
        if not part.name.startswith(("_", "."))
    )


def open_table(data: Any, what: str) -> Table:
    """A path is that of Parquet."""
    if isinstance(data, Table):
        return data
    if is_path(data):
        dataset = extra("pyarrow.dataset", "pyarrow").dataset
        try:
            return _Arrow(dataset(existing(data), format="parquet", partitioning="hive"), str(data))
        except ValueError as error:
            raise InputError(f"{data}: {error}") from error
    if comes_from(data, "pandas"):
        return _Frame(data, what)
    return (
        _Arrow(data, what)
        if comes_from(data, "pyarrow")
        else Table(data, what, data.columns, [None])
    )
