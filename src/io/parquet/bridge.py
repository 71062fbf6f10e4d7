"""Reads and writes Parquet with pyarrow, as a child process of the library, which embeds this text.

The two exchange frames over a socket: a length of 8 bytes, and then that many bytes. Every reply
starts with a frame that is empty, or else holds a letter for the kind of error and its message.
An array travels as Arrow's own buffers: the validity bits, any offsets, and the values.
"""

import json
import os
import struct
import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

SOCKET, FIRST_PART = 3, b"/dev/fd/4"
OLDEST_PYARROW = 14
# The cells of a batch. It then fits in a core's cache, and Python's share of the time is small.
BATCH_CELLS = 1 << 17
FEWEST_BATCH_ROWS = 1024  # For wide tables, in which each column of a batch has a fixed cost.
READ_AHEAD_BYTES = 1 << 16  # For each column. Without a limit, Arrow loads a whole row group.

# pyarrow loads these if it can. They take most of its time to start, and none is needed here.
UNUSED_MODULES = ["pandas", *(f"pyarrow._{name}" for name in ("azurefs", "gcsfs", "hdfs", "s3fs"))]

requests = os.fdopen(SOCKET, "rb", closefd=False)
replies = os.fdopen(SOCKET, "wb", closefd=False)
pa: Any = None
pq: Any = None


class InputError(Exception):
    """Its message starts with a path."""


def receive() -> bytes:
    length = requests.read(8)
    if len(length) < 8:
        os._exit(0)
    return requests.read(int.from_bytes(length, sys.byteorder))


def receive_numbers() -> Sequence[int]:
    return array("q", receive())


def numbers(*values: int) -> bytes:
    return struct.pack(f"{len(values)}q", *values)


def reply(frames: Iterable[Any] = (), error: str = "") -> None:
    for frame in (os.fsencode(error), *frames):
        replies.write(numbers(len(frame)))
        replies.write(frame)
    replies.flush()


def load_pyarrow() -> None:
    global pa, pq
    with_numpy = "numpy" in sys.argv
    sys.modules.update(dict.fromkeys(UNUSED_MODULES + ["numpy"] * (not with_numpy)))  # type: ignore[arg-type]
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        if with_numpy or error.name == "pyarrow":
            raise
        os.execv(sys.executable, [*sys.orig_argv, "numpy"])  # Before version 18, pyarrow needs it.
    if int(pa.__version__.split(".")[0]) < OLDEST_PYARROW:
        raise ImportError(f"pyarrow {pa.__version__} is older than version {OLDEST_PYARROW}")


def family_of(kind: Any) -> str | None:
    """What all parts must agree on. It is None for a type that has no spelling in a table."""
    if pa.types.is_dictionary(kind):
        return family_of(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType):
        return "UUIDs" if kind.extension_name == "arrow.uuid" else family_of(kind.storage_type)
    if "string" in str(kind) or "binary" in str(kind):
        return None if pa.types.is_nested(kind) else "text"
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        items = kind.value_type
        return "lists" if pa.types.is_integer(items) or pa.types.is_floating(items) else None
    families = {
        "integers": pa.types.is_integer,
        "floats": pa.types.is_floating,
        "decimals": pa.types.is_decimal,
        "truth values": pa.types.is_boolean,
        "times": pa.types.is_temporal,
        "nulls": pa.types.is_null,
    }
    return next((name for name, holds in families.items() if holds(kind)), None)


def plain(values: Any) -> Any:
    """As numbers or as text. Only the rarer types need a cast, which loads pyarrow.compute."""
    kind = values.type
    if pa.types.is_dictionary(kind):
        return plain(values.dictionary_decode())
    if family_of(kind) == "UUIDs":
        return pa.array([each and str(each) for each in values.to_pylist()], pa.string())
    if isinstance(kind, pa.BaseExtensionType):
        return plain(values.storage)
    if pa.types.is_boolean(kind):
        return pa.array(["False", "True"]).take(values.cast(pa.int8()))
    if pa.types.is_float16(kind):
        return values.cast(pa.float32())
    if pa.types.is_timestamp(kind):
        values = values.view(pa.timestamp(kind.unit))  # In UTC, which needs no table of zones.
    as_it_is = str(kind) in ("string", "large_string", "binary", "large_binary")
    if as_it_is or family_of(kind) in ("integers", "floats", "lists"):
        return values
    return values.cast(pa.binary() if family_of(kind) == "text" else pa.string())


def frames_of(values: Any) -> list[Any]:
    """The letter of its kind and the bytes of a number or an offset, and then its buffers."""
    if values.offset:
        values = pa.concat_arrays([values])
    kind, count = values.type, len(values)
    valid, *rest = (memoryview(buffer or b"") for buffer in values.buffers())
    valid = valid[: (count + 7) // 8 if values.null_count else 0]
    if len(rest) == 2:
        size = 8 if str(kind).startswith("large") else 4
        offsets = rest[0][: (count + 1) * size]
        end = int.from_bytes(offsets[-size:], sys.byteorder)
        return [numbers(ord("t"), size), valid, offsets, rest[1][:end]]
    letter = "f" if pa.types.is_floating(kind) else str(kind)[0]
    size = kind.bit_width // 8
    return [numbers(ord(letter), size), valid, rest[0][: count * size]]


Key = tuple[str, int]  # A name, and how many columns before this one have it too.
UNNAMED_INDEX = ("", 0)


def keys_of(names: Iterable[str]) -> Iterator[Key]:
    seen: Counter[str] = Counter()
    for name in names:
        yield name, seen[name]
        seen[name] += 1


class Column(NamedTuple):
    kind: Any
    stored: Key | None = None
    counted: range | None = None  # pandas keeps only the ends of a RangeIndex.
    value: str | None = None  # Of all rows, from the name of a folder.


class Part:
    """One file. It is open only while it is read, since a folder may have thousands."""

    def __init__(self, path: bytes, source: bytes, folder: bytes) -> None:
        self.path, self.source = os.fsdecode(path), source
        with self.opened() as file:
            schema, footer = file.schema_arrow, file.metadata
            self.rows: int = footer.num_rows
            groups = [footer.row_group(at).num_rows for at in range(footer.num_row_groups)]
            if sum(groups) != self.rows or min(groups, default=0) < 0:
                raise ValueError("its counts of rows disagree")
        columns = self.with_index_first(schema)
        for name in os.fsdecode(path[len(folder) :]).split("/")[:-1]:
            if "=" in name:
                from urllib.parse import unquote

                title, value = map(unquote, name.split("=", 1))
                known = None if value == "__HIVE_DEFAULT_PARTITION__" else value
                if title not in schema.names:
                    columns.append((title, Column(pa.string(), value=known)))
        titles = keys_of(title for title, _ in columns)
        self.columns = dict(zip(titles, (column for _, column in columns), strict=True))

    def with_index_first(self, schema: Any) -> list[tuple[str, Column]]:
        rest = {key: Column(schema.types[at], key) for at, key in enumerate(keys_of(schema.names))}
        first = []
        levels = [name for name in schema.names if name.startswith("__index_level_")]
        # Other programs pass on pandas' notes without keeping them true.
        with suppress(ValueError, TypeError, KeyError):
            for level in json.loads((schema.metadata or {})[b"pandas"])["index_columns"]:
                if isinstance(level, dict):
                    index = range(level["start"], level["stop"], level["step"])
                    title = "" if level["name"] is None else str(level["name"])
                    if len(index) == self.rows and title not in schema.names:
                        first.append((title, Column(pa.int64(), counted=index)))
                elif (level, 0) in rest:
                    first.append(("" if level in levels else level, rest.pop((level, 0))))
        first += [("", rest.pop((name, 0))) for name in levels if (name, 0) in rest]
        return first + [(name, column) for (name, _), column in rest.items()]

    @contextmanager
    def opened(self) -> Iterator[Any]:
        try:
            with pa.OSFile(self.source) as stream:  # Given a path, Arrow might take it for a URI.
                source = stream
                if stream.read_at(2, 0) == b"\x1f\x8b":
                    stream.seek(0)
                    source = pa.BufferReader(pa.CompressedInputStream(stream, "gzip").read())
                yield pq.ParquetFile(
                    source,
                    buffer_size=READ_AHEAD_BYTES,
                    pre_buffer=False,
                    page_checksum_verification=True,
                )
        except MemoryError:
            raise
        except (OSError, ValueError, pa.ArrowException) as error:
            cause = " ".join(str(error).split())
            if getattr(error, "errno", None):
                raise InputError(f"{self.path}: cannot read: {cause}") from error
            message = f"{self.path}: the Parquet file is cut off or corrupt: {cause}"
            raise InputError(message) from error

    def batches(self, keys: Sequence[Key], rows: int) -> Iterator[tuple[int, list[Any]]]:
        """The first row of each batch, and its arrays."""
        columns = [self.columns[key] for key in keys]
        names = list(dict.fromkeys(column.stored[0] for column in columns if column.stored))
        done = 0
        with self.opened() as file:
            for batch in file.iter_batches(rows, columns=names, use_threads=False):
                count = batch.num_rows
                if done + count > self.rows:
                    raise ValueError("it has more rows than its footer says")
                stored = dict(zip(keys_of(batch.schema.names), batch.columns, strict=True))
                arrays = [
                    plain(stored[column.stored])
                    if column.stored
                    else pa.array(column.counted[done : done + count], pa.int64())
                    if column.counted
                    else pa.repeat(pa.scalar(column.value, pa.string()), count)
                    for column in columns
                ]
                if count:
                    yield done, arrays
                done += count
            if done < self.rows:
                raise ValueError("it has fewer rows than its footer says")


class Table:
    """The parts as one table, in which a list of numbers counts as several columns."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = [part for part in parts if part.rows] or parts[:1]
        self.rows = sum(part.rows for part in self.parts)
        self.drop_row_numbers()
        self.keys = list(self.parts[0].columns)
        self.families = {key: self.agreed_family(key) for key in self.keys}
        # Why each of some columns cannot be read. That matters only if it is asked for.
        self.faults = {
            key: str(self.parts[0].columns[key].kind)
            for key, family in self.families.items()
            if family is None
        }
        self.widths: dict[Key, int] = {}

    def drop_row_numbers(self) -> None:
        """An unnamed index is no column if it only counts the rows, of each part or of all."""
        before = 0
        for part in self.parts:
            counts = range(part.rows), range(before, before + part.rows)
            if UNNAMED_INDEX in part.columns and part.columns[UNNAMED_INDEX].counted not in counts:
                return
            before += part.rows
        for part in self.parts:
            part.columns.pop(UNNAMED_INDEX, None)

    def agreed_family(self, key: Key) -> str | None:
        owner: Part | None = None
        agreed: str | None = "nulls"
        for part in self.parts:
            if key == self.keys[0] and part.columns.keys() != set(self.keys):
                own, first = ([name for name, _ in keys] for keys in (part.columns, self.keys))
                raise InputError(
                    f"{part.path}: its columns are {own}, and those of {self.parts[0].path} are "
                    f"{first}; the parts of a folder must have the same columns"
                )
            family = family_of(part.columns[key].kind)
            if agreed == "nulls":
                owner, agreed = part, family
            elif owner and family not in (agreed, "nulls"):
                raise InputError(
                    f"{part.path}: the column '{key[0]}' holds {part.columns[key].kind}, and in "
                    f"{owner.path} it holds {owner.columns[key].kind}; the parts of a folder must "
                    "have the same types"
                )
        return agreed

    def send_head(self, most: int) -> None:
        readable = [key for key in self.keys if key not in self.faults]
        head: list[tuple[Part, int, dict[Key, Any]]] = []
        rows = 0
        for part in self.parts:
            for first, arrays in part.batches(readable, most) if rows < most and part.rows else ():
                count = min(most - rows, part.rows - first, *map(len, arrays), most)
                head.append(
                    (part, count, {k: a[:count] for k, a in zip(readable, arrays, strict=True)})
                )
                if (rows := rows + count) == most:
                    break
        for key in readable:
            if self.families[key] == "lists":
                self.measure_lists(key, [arrays[key] for _, _, arrays in head])
        widths = [self.widths.get(key, 0) for key in self.keys]
        reply([numbers(self.rows, rows), numbers(*widths), *(t.encode() for t, _ in self.keys)])
        for part, count, found in head:
            found |= {key: pa.repeat(f"<{fault}>", count) for key, fault in self.faults.items()}
            self.send_batch(part, 0, self.keys, [found[key] for key in self.keys])

    def measure_lists(self, key: Key, arrays: list[Any]) -> None:
        lengths = {len(row) for values in arrays for row in values if row.is_valid}
        if len(lengths) == 1 and 0 not in lengths:
            self.widths[key] = lengths.pop()
        else:
            self.faults[key] = "lists that are empty or differ in length"

    def flattened(self, part: Part, first: int, key: Key, lists: Any) -> Any:
        width = self.widths[key]
        if lists.null_count:
            filled = [[None] * width if row is None else row for row in lists.to_pylist()]
            kind = lists.type.value_type if family_of(lists.type) == "lists" else pa.float64()
            lists = pa.array(filled, pa.list_(kind))
        if isinstance(lists.type, pa.FixedSizeListType):
            ends = [(lists.offset + row) * lists.type.list_size for row in range(len(lists) + 1)]
        else:
            ends = lists.offsets.to_pylist()
        for row in range(len(lists)):
            if (length := ends[row + 1] - ends[row]) != width:
                raise InputError(
                    f"{part.path}: row {first + row + 1}: the list in the column '{key[0]}' has "
                    f"{length} numbers, and the first one has {width}"
                )
        return plain(lists.values[ends[0] : ends[-1]])

    def send_batch(self, part: Part, first: int, keys: Sequence[Key], arrays: list[Any]) -> None:
        frames = [numbers(len(arrays[0]))]
        for key, values in zip(keys, arrays, strict=True):
            listed = key in self.widths
            frames += frames_of(self.flattened(part, first, key, values) if listed else values)
        reply(frames)

    def send_rows(self, path: str, keys: Sequence[Key]) -> None:
        for key in keys:
            if key in self.faults:
                raise InputError(
                    f"{path}: the column '{key[0]}' holds {self.faults[key]}, which tgc cannot read"
                )
        cells = sum(self.widths.get(key, 1) for key in keys)
        rows = max(BATCH_CELLS // cells, FEWEST_BATCH_ROWS)
        for part in self.parts:
            for first, arrays in part.batches(keys, rows) if part.rows else ():
                self.send_batch(part, first, keys, arrays)
        reply()


def read() -> None:
    count, head_rows = receive_numbers()
    path, first, *others = (receive() for _ in range(count + 1))
    table = Table([Part(first, FIRST_PART, path), *(Part(each, each, path) for each in others)])
    if not table.keys:
        raise InputError(f"{os.fsdecode(path)}: the table has no columns")
    table.send_head(head_rows)
    table.send_rows(os.fsdecode(path), [table.keys[at] for at in receive_numbers()])


class Written(list[bytes]):
    """A file for Arrow to write to, whose bytes go to the library."""

    closed = False
    write = list.append

    def send(self) -> None:
        reply([b"".join(self)])
        self.clear()


def write() -> None:
    (count,) = receive_numbers()
    schema = pa.schema([(receive().decode(), receive().decode()) for _ in range(count)])
    texts = [field.name for field in schema if field.type == pa.string()]
    written = Written()
    with pq.ParquetWriter(written, schema, use_dictionary=texts, write_page_checksum=True) as file:
        while rows := receive_numbers()[0]:
            arrays = []
            for field in schema:
                buffers = [pa.py_buffer(receive()) for _ in range(field.type.num_buffers)]
                arrays.append(pa.Array.from_buffers(field.type, rows, buffers))
            file.write_batch(pa.record_batch(arrays, schema=schema), row_group_size=rows)
            written.send()
    written.send()


def main() -> None:
    load_pyarrow()
    reply()
    try:
        {b"read": read, b"write": write}[receive()]()
    except InputError as error:
        reply(error=f"I{error}")
    except MemoryError:
        reply(error="M")
    os._exit(0)


if __name__ == "__main__":
    main()
