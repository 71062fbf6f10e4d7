"""The command line reads Parquet that pyarrow and pandas wrote, as it does the same rows in CSV."""

import datetime
import gzip
import os
import subprocess
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

EDGES = pa.table({"source": [1, 2, 3, 4], "target": [2, 3, 4, 5], "weight": [0.1, 2.0, 1e-300, 4]})
AS_CSV = "source,target,weight\n1,2,0.1\n2,3,2\n3,4,1e-300\n4,5,4\n"


@pytest.fixture
def run(build):
    """Runs the program, which must exit with `code`. Returns what it prints, or else its error."""

    def run(command, code=0, **more):
        done = subprocess.run([build / "bin/tgc", *command.split()], capture_output=True, **more)
        assert done.returncode == code, done.stderr
        return (done.stderr if code else done.stdout).decode()

    return run


def save(table, path, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(table), Path(path).absolute(), **options)


def test_every_type_is_spelled_as_in_a_text_file(run):
    def both(kind, *values):
        return pa.array(values, kind), list(map(str, values))

    integers = [getattr(pa, f"{u}int{bits}")() for u in ("", "u") for bits in (8, 16, 32, 64)]
    limits = [np.iinfo(kind.to_pandas_dtype()) for kind in integers]
    cases = [both(kind, of.min, of.max) for kind, of in zip(integers, limits, strict=True)]
    cases += [both(kind, "é", "b") for kind in (pa.string(), pa.large_string(), pa.string_view())]
    cases += [(pa.array([b"ab", b"cd"], kind), ["ab", "cd"]) for kind in (pa.binary(2), None)]
    ids = [uuid.UUID(int=1), uuid.UUID(int=2)]
    cases += [
        both(pa.bool_(), True, False),
        both(pa.float32(), 0.1, 7),
        both(pa.float64(), 0.1, 7),
        (pa.array(np.float16([0.5, 7])), ["0.5", "7"]),
        (pa.array([Decimal("1.50"), Decimal("-70")], pa.decimal128(6, 2)), ["1.5", "-70"]),
        (pa.array([Decimal(0), Decimal(100)], pa.decimal128(38, 10)), ["0", "100"]),
        both(pa.date32(), datetime.date(2020, 1, 2), datetime.date(1999, 3, 4)),
        (
            pa.array([0, 1000], pa.timestamp("ms", "Asia/Tokyo")),
            ["1970-01-01 00:00:00.000", "1970-01-01 00:00:01.000"],
        ),
        (pa.array(["y", "x"]).dictionary_encode(), ["y", "x"]),
        (pa.array([each.bytes for each in ids], pa.uuid()), list(map(str, ids))),
    ]
    # One run reads them all, as the attributes of two nodes. A third has no values.
    columns = {
        f"c{at}": pa.concat_arrays([values, pa.nulls(1, values.type)])
        for at, (values, _) in enumerate(cases)
    }
    save({"node": [1, 2, 3], **columns, "none": pa.nulls(3)}, "r.parquet")
    texts = {f"c{at}": [*texts, ""] for at, (_, texts) in enumerate(cases)}
    pd.DataFrame({"node": [1, 2, 3], **texts, "none": ""}).to_csv("r.csv", index=False)
    Path("g.csv").write_text(AS_CSV)
    exported = run("graph g.csv --to graphml --result r.parquet")
    assert exported == run("graph g.csv --to graphml --result r.csv")
    assert ">18446744073709551615<" in exported


def test_a_file_may_be_gzipped_piped_or_oddly_named(run):
    nested = {"tags": [[1], [], [1, 2], None], "more": [{"a": 1}] * 4}
    save({**nested, **EDGES.to_pydict()}, "a:b.parquet", row_group_size=3)
    whole = Path("a:b.parquet").read_bytes()
    Path("g.gz").write_bytes(gzip.compress(whole))
    Path("json.py").write_text("raise SystemExit")
    assert run("graph a:b.parquet") == run("graph g.gz") == AS_CSV
    assert run("graph /dev/stdin", input=whole) == AS_CSV
    assert "g.gz: the column 'more' holds struct" in run("graph g.gz --columns more,target", 3)


def test_a_folder_is_one_table_with_a_column_for_each_partition(run):
    save({"source": pa.array([1, 2], pa.int8()), "target": [2, 3]}, "g/weight=0.5/part-0.parquet")
    save({"other": pa.nulls(0)}, "g/weight=0.5/part-1.parquet")
    save({"target": [4], "source": [3]}, "g/weight=1e%2B2/part-0.parquet")
    Path("g/_SUCCESS").touch()
    assert run("graph g") == "source,target,weight\n1,2,0.5\n2,3,0.5\n3,4,100\n"
    odd = "g/weight=2/part-0.parquet"
    save({"source": ["3"], "target": [4]}, odd)
    assert f"{odd}: the column 'source' holds string" in run("graph g", 3)
    save({"source": [3], "to": [4]}, odd)
    assert f"{odd}: its columns are" in run("graph g", 3)
    Path("g/weight=0.5/part-0.parquet").write_bytes(b"PAR")
    assert "part-0.parquet: this part is cut off" in run("graph g", 3)


@pytest.mark.parametrize(
    "index",
    [["d", "c", "b", "a"], pd.Index([9, 4, 6, 1], name="id"), range(10, 2, -2), range(4)],
    ids=["unnamed", "named", "range", "plain"],
)
def test_an_index_of_pandas_names_the_points(run, index):
    frame = pd.DataFrame({"x": [0.5, 1.5, 7.5, 9.5], "y": [0.25, 0, 0, 0]}, index)
    frame.to_parquet("p.parquet")
    rows = run("graph p.parquet --knn 1 --weights unit").split()[1:]
    a, b, c, d = map(str, index)
    assert {frozenset(row.split(",")) for row in rows} == {frozenset([a, b]), frozenset([c, d])}


def test_a_list_of_numbers_is_a_column_for_each(run):
    points = np.random.default_rng(0).normal(size=(150, 3)).astype(np.float32)
    np.save("p.npy", points)
    expected = run("graph p.npy --knn 3")
    for kind in (pa.list_(pa.float32(), 3), pa.large_list(pa.float64())):
        save({"v": pa.array(points.tolist(), kind), "id": range(150)}, "p.pq", row_group_size=64)
        assert run("graph p.pq --knn 3") == expected
    for row, cause in [([1.0], "row 121: the list in the column 'v' has 1 "), (None, "121")]:
        save({"v": [*points[:120].tolist(), row]}, "p.pq")
        assert cause in run("graph p.pq --knn 3", 3)


def test_a_damaged_file_is_named(run):
    save(EDGES, "g.parquet", write_page_checksum=True, compression="none")
    whole = Path("g.parquet").read_bytes()
    for damaged in (whole[:-9], whole.replace(np.float64(0.1).tobytes(), bytes(8), 1)):
        Path("g.parquet").write_bytes(damaged)
        assert "g.parquet: the Parquet file is cut off or corrupt" in run("info g.parquet", 3)


def test_the_package_names_its_interpreter_and_a_missing_one_stops_the_run_early(run):
    save(EDGES, "g.parquet")
    unset = {name: value for name, value in os.environ.items() if name != "TGC_PYTHON"}
    command = [sys.executable, "-m", "tgc", "graph", "g.parquet"]
    assert subprocess.check_output(command, env=unset | {"PATH": ""}, text=True) == AS_CSV
    for command in ("info g.parquet", "cluster absent.csv -o r.parquet", "graph absent -o g.pq"):
        assert "pip install pyarrow" in run(command, 4, env={"PATH": "/absent"})


def test_many_text_ids_keep_their_edges_in_either_format(run):
    """Among them are small numbers and, in the last row group, letters beyond ASCII."""
    rng = np.random.default_rng(0)
    names = np.array([f"user_{at}" if at % 5 else str(at) for at in range(20_000)], object)
    ends = names[rng.integers(len(names), size=(2, 50_000))]
    ends[0, -1] = "user_é"
    edges = pd.DataFrame({"source": ends[0], "target": ends[1]})
    edges.to_csv("g.csv", index=False)
    edges.to_parquet("g.parquet", row_group_size=40_000)
    written = run("graph g.parquet")
    assert written == run("graph g.csv")
    pairs = {frozenset(line.split(",")[:2]) for line in written.splitlines()[1:]}
    assert pairs == {frozenset(pair) for pair in ends.T if pair[0] != pair[1]}

    save({"source": ["a", ""], "target": ["b", "c"]}, "gap.parquet")
    assert "row 2: the source is empty" in run("graph gap.parquet", 3)
