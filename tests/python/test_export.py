"""Graphs with their results as GEXF and GraphML, opened with NetworkX."""

import csv
import subprocess
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tgc

NAMES = ["007", "7", "1e5", "a<b&c", "\"x\" 'y'", "Zoë 北京 🙂", " a,\tb\r\nc ", "]]>", "&amp;"]
EDGES = [(a, b, 0.1 * 3**n) for n, (a, b) in enumerate(pairwise(NAMES[:7]))]
EDGES += [(NAMES[7], NAMES[8], 1e-7)]
TYPES = {"cluster": int, "confidence": float, "value": float, "score": float}
READERS = {"gexf": nx.read_gexf, "graphml": nx.read_graphml}

pytestmark = pytest.mark.filterwarnings("ignore:.*unreached", "ignore:.*are different nodes")


def write(path, rows):
    with Path(path).open("w", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)


@pytest.fixture(autouse=True)
def problem(in_scratch):
    write("edges.csv", [("source", "target", "weight"), *EDGES])
    write("labels.csv", [("node", "label"), (NAMES[0], "01"), (NAMES[1], "01"), (NAMES[6], "<1>")])


def opened(path):
    """Each node's attributes, with their types."""
    graph = READERS[Path(path).suffix[1:]](path)
    assert type(graph) is nx.Graph
    weights = {frozenset((a, b)): weight for a, b, weight in graph.edges(data="weight")}
    assert weights == {frozenset((a, b)): weight for a, b, weight in EDGES}
    assert all(data.pop("label") == node for node, data in graph.nodes(data=True))
    return {n: {k: (v, type(v)) for k, v in data.items()} for n, data in graph.nodes(data=True)}


def expected(path):
    nodes = {name: {} for name in NAMES}
    with Path(path).open(newline="") as file:
        for row in csv.DictReader(file):
            node = row.pop("node")
            for key, field in row.items():
                kind = TYPES.get(key, str)
                if field:
                    nodes[node]["class" if key == "label" else key] = kind(field), kind
    return nodes


@pytest.mark.parametrize("ending", READERS)
@pytest.mark.parametrize(
    ("command", "keywords"),
    [
        ("cluster", {}),
        ("label", {"labels": "labels.csv"}),
        ("cut", {"labels": "labels.csv"}),
        ("audit", {"labels": "labels.csv"}),
        ("suggest", {"n": 2}),
    ],
)
@pytest.mark.filterwarnings("ignore::tgc.TgcWarning")
def test_a_result_keeps_its_names_and_types(cli, ending, command, keywords):
    flags = [
        f"--{key}={value}" if len(key) > 1 else f"-{key}{value}" for key, value in keywords.items()
    ]
    cli(command, "edges.csv", *flags, "-o", "result.csv")
    cli("graph", "edges.csv", "--result", "result.csv", "-o", f"out.{ending}")
    assert opened(f"out.{ending}") == expected("result.csv")

    graph = tgc.Graph("edges.csv")
    result = getattr(tgc, command)(graph, **keywords)
    for form in ("result.csv", result, result.to_frame().sample(frac=1, random_state=0)):
        graph.save(f"python.{ending}", result=form)
        assert opened(f"python.{ending}") == expected("result.csv")


@pytest.mark.parametrize("ending", READERS)
def test_labels_or_nothing_may_stand_for_a_result(cli, ending):
    path, graph = f"out.{ending}", tgc.Graph("edges.csv")
    write("bare.csv", [("007", 1), ("7", 2)])
    classes = {name: {} for name in NAMES} | {
        "007": {"class": ("1", str)},
        "7": {"class": ("2", str)},
    }
    array = [{"007": 1, "7": 2}.get(node, -1) for node in graph.nodes]
    for form in ("bare.csv", {"007": 1, "7": 2}, array):
        graph.save(path, result=form)
        assert opened(path) == classes
    graph.save(path)
    assert opened(path) == {name: {} for name in NAMES}
    cli("graph", "edges.csv", "--to", ending, "-o", "plain")
    assert Path("plain").read_bytes() == Path(path).read_bytes()


def test_unreached_nodes_have_no_class_among_integers():
    graph = tgc.Graph("edges.csv")
    result = tgc.label(graph, {NAMES[0]: 0, NAMES[6]: 1})
    for form in (result, result.to_frame()):
        graph.save("out.gexf", result=form)
        found = opened("out.gexf")
        assert found[NAMES[0]]["class"] == ("0", str)
        assert "class" not in found[NAMES[8]]


def test_no_column_hides_another():
    write("wide.csv", [("", "class", "node", "label", "id", "zip"), (0, "a", "7", "b", "c", "007")])
    tgc.Graph("edges.csv").save("out.graphml", result="wide.csv")
    texts = {"class": "a", "label_": "b", "id_": "c", "zip": "007"}
    assert opened("out.graphml")["7"] == {key: (text, str) for key, text in texts.items()}


@pytest.mark.parametrize(
    ("title", "field", "value"),
    [("cluster", "3.0", 3), ("cluster", "03", "03"), ("confidence", "1", 1.0), ("value", "x", "x")],
)
def test_a_single_column_has_the_type_of_its_title(title, field, value):
    write("result.csv", [("node", title), ("7", field)])
    tgc.Graph("edges.csv").save("out.gexf", result="result.csv")
    assert opened("out.gexf")["7"] == {title: (value, type(value))}


def test_nodes_that_the_graph_lacks_draw_a_warning():
    frame = pd.DataFrame({"node": ["7", "stranger"], "cluster": [4, 5]})
    frame.to_csv("result.csv", index=False)
    for form in (frame, "result.csv"):
        with pytest.warns(tgc.TgcWarning, match="1 of its 2 nodes are not in the graph"):
            tgc.Graph("edges.csv").save("out.gexf", result=form)
        assert opened("out.gexf")["7"] == {"cluster": (4, int)}


@pytest.mark.parametrize(
    ("edges", "rows", "output", "code", "cause"),
    [
        ("a\x01b,c", "node,label\nc,x", "out.gexf", 3, r'XML cannot hold the node name "a\x01b"'),
        ("a,c", "node,label\nc,x\uffff", "out.graphml", 3, "XML cannot hold the label"),
        ("a,c", "node,label,confidence\nc,x,high", "out.gexf", 3, 'r.csv:2: the confidence "high"'),
        (
            "a,c",
            "node,level,cluster\nc,0,0\nc,1,0",
            "out.gexf",
            3,
            'r.csv:3: node "c" has the level',
        ),
        ("a,c", "node,label\nz,x", "out.gexf", 3, "r.csv: lists none of the graph's nodes"),
        ("a,c", "node,label\nc,x", "out.tgc", 2, "--result applies only to --to gexf or graphml"),
    ],
)
def test_a_refusal_leaves_the_earlier_file(build, edges, rows, output, code, cause):
    Path("g.csv").write_text(f"source,target\n{edges}\n")
    Path("r.csv").write_text(rows)
    Path(output).write_text("earlier")
    before = set(Path().iterdir())
    command = [build / "bin/tgc", "graph", "g.csv", "--result", "r.csv", "-o", output]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == code
    assert cause in ran.stderr
    with pytest.raises(tgc.InputError if code == 3 else tgc.UsageError):
        tgc.Graph("g.csv").save(output, result="r.csv")
    assert Path(output).read_text() == "earlier"
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"node": ["7", "7"], "label": [0, 1]}, "'7' has several rows"),
        ({"node": ["7"], "label": [0], "size": [np.inf]}, "infinite"),
    ],
)
def test_a_bad_frame_is_refused(columns, cause):
    with pytest.raises(tgc.InputError, match=cause):
        tgc.Graph("edges.csv").save("out.gexf", result=pd.DataFrame(columns))
