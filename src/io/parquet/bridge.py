"""Reads and writes Parquet with pyarrow, as a child process of the library, which embeds this text.

The two exchange frames over a socket: a length of 8 bytes, and then that many bytes. Every reply
starts with a frame that is empty, or else holds a letter for the kind of error and its message.
An array travels as Arrow's own buffers: the validity bits, any offsets, and the values.
"""

import gc
import json
import os
import struct
import sys
import threading
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

SOCKET, FIRST_PART = 3, b"/dev/fd/4"
OLDEST_PYARROW = 15  # The first that checks the pages' checksums.
# The cells of a batch. It then fits in a core's cache, and Python's share of the time is small.
BATCH_CELLS = 1 << 16
FEWEST_BATCH_ROWS = 1024  # For wide tables, in which each column of a batch has a fixed cost.
READ_AHEAD_BYTES = 1 << 16  # For each column. Without a limit, Arrow loads a whole row group.
# A thread opens the file anew for each run of row groups. A few runs each even out their loads.
RUNS_FOR_A_THREAD = 8

# pyarrow loads these if it can. They take most of its time to start, and none is needed here.
UNUSED_MODULES = ["cloudpickle", "pandas"]
UNUSED_MODULES += [f"pyarrow._{name}" for name in ("azurefs", "gcsfs", "hdfs", "s3fs")]

requests = os.fdopen(SOCKET, "rb", closefd=False)
replies = os.fdopen(SOCKET, "wb", closefd=False)
replying = threading.Lock()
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
    with replying:
        for frame in (os.fsencode(error), *frames):
            replies.write(numbers(len(frame)))
            replies.write(frame)
        replies.flush()


def run_to_the_end(work: Callable[[], None]) -> None:
    """A failure in any thread ends the process. The library shows the last line that it prints."""
    try:
        try:
            return work()
        except InputError as error:
            reply(error=f"I{error}")
        except MemoryError:
            reply(error="M")
    except Exception as error:
        print(f"{type(error).__name__}:", *str(error).split(), flush=True)
    os._exit(1)


class Hider(list[str]):
    """A finder of modules, by which these seem not to be installed."""

    def find_spec(self, name: str, *_: object) -> None:
        if name in self:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def load_pyarrow() -> None:
    global pa, pq
    with_numpy = "numpy" in sys.argv
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # The others keep more.
    sys.meta_path.insert(0, Hider(UNUSED_MODULES + ["numpy"] * (not with_numpy)))
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        if with_numpy or error.name == "pyarrow":
            raise
        os.execv(sys.executable, [*sys.orig_argv, "numpy"])  # Before version 18, pyarrow needs it.
    if int(pa.__version__.split(".")[0]) < OLDEST_PYARROW:
        raise ImportError(f"pyarrow {pa.__version__} is older than version {OLDEST_PYARROW}")


@cache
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
    if pa.types.is_integer(kind) or pa.types.is_float32(kind) or pa.types.is_float64(kind):
        return values
    if pa.types.is_dictionary(kind):
        return plain(values.dictionary_decode())
    if family_of(kind) == "UUIDs":
        return pa.array([each and str(each) for each in values.to_pylist()], pa.string())
    if isinstance(kind, pa.BaseExtensionType):
        return plain(values.storage)
    if pa.types.is_boolean(kind):
        return pa.array(["False", "True"]).take(values.cast(pa.int8()))
    if pa.types.is_decimal(kind) and kind.scale > 0:
        from pyarrow.compute import replace_substring_regex as replaced

        spelled = replaced(values.cast(pa.string()), r"^0E-\d+$", "0")
        return replaced(spelled, r"(\.\d*[1-9])0+$|\.0+$", r"\1")  # So that 7.00 is the node 7.
    if pa.types.is_float16(kind):
        return values.cast(pa.float32())
    if pa.types.is_timestamp(kind):
        values = values.view(pa.timestamp(kind.unit))  # In UTC, which needs no table of zones.
    as_it_is = str(kind) in ("string", "large_string", "binary", "large_binary")
    if as_it_is or family_of(kind) == "lists":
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
            self.groups = [footer.row_group(at).num_rows for at in range(footer.num_row_groups)]
            if sum(self.groups) != self.rows or min(self.groups, default=0) < 0:
                raise ValueError("its counts of rows disagree")
        self.rows_before = 0  # In the other parts.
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
        fields = zip(keys_of(schema.names), schema.types, strict=True)
        rest = {key: Column(kind, key) for key, kind in fields}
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

    def runs(self, rows: int) -> Iterator[range]:
        """All row groups, in runs that end as soon as they have that many rows."""
        start = held = 0
        for end, count in enumerate(self.groups, 1):
            held += count
            if held >= rows or (held and end == len(self.groups)):
                yield range(start, end)
                start, held = end, 0

    def batches(
        self, keys: Sequence[Key], rows: int, run: range, threaded: bool = False
    ) -> Iterator[tuple[int, list[Any]]]:
        """The first row of each batch, and its arrays."""
        columns = [self.columns[key] for key in keys]
        names = list(dict.fromkeys(column.stored[0] for column in columns if column.stored))
        done, end = sum(self.groups[: run.start]), sum(self.groups[: run.stop])
        with self.opened() as file:
            for batch in file.iter_batches(rows, list(run), names, use_threads=threaded):
                count = batch.num_rows
                if done + count > end:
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
            if done < end:
                raise ValueError("it has fewer rows than its footer says")


class Table:
    """The parts as one table, in which a list of numbers counts as several columns."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = [part for part in parts if part.rows] or parts[:1]
        self.rows = 0
        for part in self.parts:
            part.rows_before = self.rows
            self.rows += part.rows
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
        for part in self.parts:
            counts = range(part.rows), range(part.rows_before, part.rows_before + part.rows)
            if UNNAMED_INDEX in part.columns and part.columns[UNNAMED_INDEX].counted not in counts:
                return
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

    def first_rows(self, keys: Sequence[Key], most: int) -> Iterator[tuple[Part, int, list[Any]]]:
        for part in self.parts:
            if (wanted := min(most - part.rows_before, part.rows)) <= 0:
                return
            for first, arrays in part.batches(keys, wanted, next(part.runs(wanted))):
                yield part, first, [values[: wanted - first] for values in arrays]
                if first + len(arrays[0]) >= wanted:
                    break

    def send_head(self, most: int) -> None:
        readable = [key for key in self.keys if key not in self.faults]
        head = list(self.first_rows(readable, most if readable else 0))
        for at, key in enumerate(readable):
            if self.families[key] == "lists":
                self.measure_lists(key, [arrays[at] for _, _, arrays in head])
        sizes = numbers(self.rows, sum(len(arrays[0]) for _, _, arrays in head))
        widths = numbers(*(self.widths.get(key, 0) for key in self.keys))
        reply([sizes, widths, *(title.encode() for title, _ in self.keys)])
        for part, first, arrays in head:
            found = dict(zip(readable, arrays, strict=True))
            found |= {
                key: pa.repeat(f"<{why}>", len(arrays[0])) for key, why in self.faults.items()
            }
            self.send_batch(part, first, self.keys, [found[key] for key in self.keys])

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
        frames = [numbers(part.rows_before + first, len(arrays[0]))]
        for key, values in zip(keys, arrays, strict=True):
            listed = key in self.widths
            frames += frames_of(self.flattened(part, first, key, values) if listed else values)
        reply(frames)

    def send_rows(self, path: str, keys: Sequence[Key], threads: int, in_order: bool) -> None:
        for key in keys:
            if key in self.faults:
                raise InputError(
                    f"{path}: the column '{key[0]}' holds {self.faults[key]}, which tgc cannot read"
                )
        cells = sum(self.widths.get(key, 1) for key in keys)
        rows = max(BATCH_CELLS // cells, FEWEST_BATCH_ROWS)
        run_rows = self.rows if in_order else self.rows // (threads * RUNS_FOR_A_THREAD)
        runs = deque((part, run) for part in self.parts for run in part.runs(max(run_rows, rows)))
        workers = 1 if in_order else min(threads, len(runs))
        pa.set_cpu_count(threads)

        def work() -> None:
            while True:
                try:
                    part, run = runs.popleft()
                except IndexError:
                    return
                # With threads to spare, Arrow decodes the columns side by side.
                for first, arrays in part.batches(keys, rows, run, workers < threads):
                    self.send_batch(part, first, keys, arrays)

        others = [threading.Thread(target=run_to_the_end, args=[work]) for _ in range(workers - 1)]
        for thread in others:
            thread.start()
        work()
        for thread in others:
            thread.join()
        reply()


def read() -> None:
    count, head_rows = receive_numbers()
    path, first, *others = (receive() for _ in range(count + 1))
    table = Table([Part(first, FIRST_PART, path), *(Part(each, each, path) for each in others)])
    if not table.keys:
        raise InputError(f"{os.fsdecode(path)}: the table has no columns")
    table.send_head(head_rows)
    threads, in_order = receive_numbers()
    keys = [table.keys[at] for at in receive_numbers()]
    table.send_rows(os.fsdecode(path), keys, threads, bool(in_order))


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
    gc.disable()  # Imports make many objects, and no garbage.
    load_pyarrow()
    gc.freeze()
    gc.enable()
    reply()
    {b"read": read, b"write": write}[receive()]()
    os._exit(0)


if __name__ == "__main__":
    run_to_the_end(main)
