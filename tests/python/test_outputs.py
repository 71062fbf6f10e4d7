"""An output's ending chooses its format, and tgc reads it back under that name."""

import gzip
import io
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from scipy import io as scipy_io
from scipy import sparse

KNOWN = "g.csv --labels known.csv"
# Each writes all its tables, and {} stands for their ending.
TABLES = [
    f"label {KNOWN} -o label{{}} --probabilities p{{}} --start-result old.csv --changes new{{}}",
    f"cut {KNOWN} -o cut{{}} --flows flows{{}}",
    "cluster g.csv -o cluster{} --levels levels{} --sets sets{} --summary summary{}",
    "spectrum g.csv -k 2 -o values{} --vector-nodes rows{}",
    f"bound {KNOWN} --steps 3 -o bound{{}} --labelling labelling{{}}",
    f"explain {KNOWN} --node 3 -o explain{{}}",
    f"suggest {KNOWN} -n 5 -o suggest{{}}",
    f"audit {KNOWN} -o audit{{}}",
]


@pytest.fixture
def run(build):
    def run(command, code=0):
        done = subprocess.run([build / "bin/tgc", *command.split()], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


@pytest.fixture
def two_sided():
    """Two groups of three sources and three targets, and the pair 9, 9 apart."""
    pairs = [(s, t) for s in range(6) for t in range(6) if s // 3 == t // 3] + [(2, 3), (9, 9)]
    rows = "".join(f"{s},{t},{1 + s / 7 + t / 3}\n" for s, t in pairs)
    Path("g.csv").write_text("source,target,weight\n" + rows)
    Path("known.csv").write_text(
        "node,label,side\n0,a,source\n1,a,target\n4,b,source\n5,b,target\n"
    )
    Path("old.csv").write_text("node,label,side\n0,b,target\n3,b,source\n")
    return pa.csv.read_csv("g.csv").to_pandas()


def test_parquet_holds_what_csv_does_and_tables_of_nodes_end_with_the_side(run, two_sided):
    for command in TABLES:
        for ending in (".csv", ".parquet"):
            run(command.replace("{}", ending) + " --bipartite")
    written = sorted(Path().glob("*.parquet"))
    assert len(written) == "".join(TABLES).count("{}")
    for path in written:
        table = pq.read_table(path)
        types = pa.csv.ConvertOptions(column_types=table.schema, strings_can_be_null=True)
        assert table.equals(pa.csv.read_csv(path.with_suffix(".csv"), convert_options=types)), path
        of_nodes = table.column_names[0] == "node"
        assert of_nodes == (table.column_names[-1] == "side"), path
        assert not of_nodes or table["node"].type == pa.int64()

    result = pd.read_parquet("label.parquet").set_index(["side", "node"])
    assert result.label["target", 1] == "a"
    assert result.status["target", 1] == "given" != result.status["source", 1]
    assert pq.read_table("label.parquet")["label"].null_count == 2
    assert "(target)" in Path("summary.csv").read_text()

    for command in [
        f"verify {KNOWN} --result cut{{}} --flows flows{{}}",
        f"cut {KNOWN} --start-result cut{{}} --start-flows flows{{}}",
        f"label {KNOWN} --start-result label{{}}",
    ]:
        from_csv, from_parquet = (
            run(command.replace("{}", ending) + " --bipartite") for ending in (".csv", ".parquet")
        )
        assert from_csv == from_parquet


def test_ids_are_integers_only_if_all_are(run):
    for last, kind in [(2**63 - 1, pa.int64()), (2**63, pa.string()), ("007", pa.string())]:
        Path("g.csv").write_text(f"source,target\n-1,2\n2,{last}\n")
        run("graph g.csv -o g.PQ")
        assert pq.read_table("g.PQ").schema.types == [kind, kind]
    assert run("graph g.PQ") == run("graph g.csv")


def test_a_table_may_have_no_rows(run):
    Path("g.csv").write_text("1,2\n3,4\n")
    Path("known.csv").write_text("1,a\n2,a\n3,b\n4,b\n")
    run(f"cut {KNOWN} -o r.csv --flows f.parquet")
    assert pq.read_table("f.parquet").shape == (0, 3)
    assert run(f"verify {KNOWN} --result r.csv --flows f.parquet").startswith("verified")


@pytest.mark.parametrize("ending", ["tgc", "mtx.gz", "graph", "npz", "npy", "parquet.gz", "tsv"])
def test_generate_writes_all_files_under_the_ids_of_its_graph(run, ending):
    expected = pd.read_csv(io.StringIO(run("generate moons --size 40 --truth t.csv")))
    run(f"generate moons --size 40 -o g.{ending} --truth own.csv --points p.csv")
    first = int(ending in ("mtx.gz", "graph"))
    expected[["source", "target"]] += first
    assert pd.read_csv(io.StringIO(run(f"graph g.{ending}"))).equals(expected)
    assert pd.read_csv("own.csv").equals(pd.read_csv("t.csv") + np.array([first, 0]))
    assert pd.read_csv("p.csv").node.tolist() == list(range(first, 40 + first))


def test_an_array_of_edges_is_wide_however_few_they_are(run):
    for text in ("source,target\n5,7\n", "source,target,weight\n5,7,0.1\n7,8,2\n3,3,0\n"):
        Path("g.csv").write_text(text)
        run("graph g.csv -o g.npy.gz")
        assert run("graph g.npy.gz") == text
    with gzip.open("g.npy.gz") as file:
        assert np.load(file)[:, :2].tolist() == [[5, 7], [7, 8], [0.1, 2]]


def test_a_matrix_follows_its_ending(run):
    for ending in ("csv", "npy", "npz", "parquet"):
        run(f"generate moons --size 40 -o g.csv --points p.{ending}")
        run(f"spectrum g.csv -k 3 --vectors v.{ending}")
    points = pa.csv.read_csv("p.csv").to_pandas()
    for name, values in [("p", points[["x", "y"]]), ("v", np.load("v.csv"))]:
        assert np.array_equal(np.load(f"{name}.npy"), values)
        assert np.array_equal(np.load(f"{name}.npz")["arr_0"], values)
        assert np.array_equal(pd.read_parquet(f"{name}.parquet").set_index("node"), values)
        graphs = {run(f"graph {name}.{end} --knn 3") for end in ("csv", "npy", "npz", "parquet")}
        assert len(graphs) == 1


def test_a_format_that_cannot_hold_the_output_is_refused_before_any_work(run):
    for command in [
        *(f"label absent --labels none -o r.{end}" for end in ("tgc", "NPY", "mtx.gz", "graph")),
        "cut absent --labels none --flows f.npz",
        "spectrum absent -k 2 --vectors v.tgc",
        "generate moons --points p.mtx",
        "info absent -o i.parquet",
        "cluster absent --report r.npz",
    ]:
        assert "cannot hold" in run(command, 2)
    assert not any(Path().iterdir())


def test_other_programs_see_the_two_sides(run, two_sided):
    for ending in ("mtx", "npz", "gexf", "graphml"):
        run(f"graph g.csv --bipartite -o g.{ending}")
    matrix = two_sided.pivot_table("weight", "source", "target", fill_value=0)
    assert np.array_equal(scipy_io.mmread("g.mtx").toarray(), matrix)
    assert np.array_equal(sparse.load_npz("g.npz").toarray(), matrix)
    for graph in (nx.read_gexf("g.gexf"), nx.read_graphml("g.graphml")):
        nodes = {key: (node["side"], node["label"]) for key, node in graph.nodes.items()}
        assert {(nodes[a], nodes[b]) for a, b in graph.edges} == {
            (("source", str(row.source)), ("target", str(row.target)))
            for row in two_sided.itertuples()
        }


def test_a_batch_knows_a_graph_by_its_sides_too(run):
    Path("g.csv").write_text("1,3\n2,3\n")
    Path("jobs.jsonl").write_text('{"name": "j", "command": "cluster"}')
    for flag, last_title in [("", "confidence"), ("--bipartite", "side")]:
        run(f"graph g.csv -o g.tgc {flag}")
        run("batch g.tgc --jobs jobs.jsonl -o out")
        assert pd.read_csv("out/j.csv").columns[-1] == last_title
