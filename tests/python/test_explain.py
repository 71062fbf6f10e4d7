"""`explain` through the command line and the package. tests/label checks its weights."""

import json
import pickle
from pathlib import Path

import pytest

import tgc

# Two triangles that a bridge joins, and a pair that no label reaches.
EDGES = "source,target\nann,bo\nann,cy\nbo,cy\ncy,di\ndi,ed\ndi,flo\ned,flo\ngus,hal\n"
LABELS = {"ann": "red", "flo": "blue"}

pytestmark = pytest.mark.filterwarnings("ignore:.*unreached")


@pytest.fixture(autouse=True)
def files(in_scratch):
    Path("edges.csv").write_text(EDGES)
    Path("labels.csv").write_text("node,label\nann,red\nflo,blue\n")


def test_the_command_the_function_and_a_job_agree(cli):
    table = cli("explain", "edges.csv", "--labels", "labels.csv", "--node", "cy", "--report", "r")
    assert list(zip(table["node"], table["role"], table["label"], strict=True)) == [
        ("cy", "explained", "red"),
        ("ann", "for", "red"),
        ("flo", "against", "blue"),
        ("ann", "neighbour", "red"),
        ("bo", "neighbour", "red"),
        ("di", "neighbour", "blue"),
    ]
    report = json.loads(Path("r").read_text())
    assert "Neighbours: 2 of 'red', 1 of 'blue'" in report["explanation"]
    job = {"name": "why", "command": "explain", "labels": LABELS, "node": "cy"}
    for why in (tgc.explain("edges.csv", LABELS, "cy"), tgc.batch("edges.csv", [job])["why"]):
        assert (why.node, why.label, why.node_status) == ("cy", "red", "inferred")
        assert (str(why), why.evidence) == (report["explanation"], report["evidence"])
        frame = pickle.loads(pickle.dumps(why)).to_frame()
        assert list(frame) == list(table)
        assert list(frame.node) == table["node"]
        assert list(frame.toward[1:]) == table["toward"][1:]
        assert list(frame.weight[1:]) == [float(weight) for weight in table["weight"][1:]]


def test_an_earlier_result_is_explained_as_it_stands(cli):
    Path("old.csv").write_text("node,label,confidence,status\ncy,blue,0.4,uncertain\nzed,red,1,\n")
    arguments = "--labels", "labels.csv", "--node", "cy", "--result", "old.csv", "--report", "r"
    cli("explain", "edges.csv", *arguments)
    why = tgc.explain("edges.csv", LABELS, "cy", result="old.csv")
    assert (why.label, why.node_status, why.confidence) == ("blue", "uncertain", 0.4)
    assert "favour another class" in str(why)
    assert json.loads(Path("r").read_text())["explanation"] == str(why)
    labelled = tgc.label("edges.csv", LABELS)
    fresh = tgc.explain("edges.csv", LABELS, "cy")
    for result in (labelled, labelled.to_frame(), labelled.to_dict(), labelled.labels):
        assert tgc.explain("edges.csv", LABELS, "cy", result=result).evidence == fresh.evidence


@pytest.mark.parametrize(
    ("node", "words"),
    [("ann", "was given the class 'red'"), ("gus", "unreached\n  No given label is in its comp")],
)
def test_a_node_that_was_not_inferred(node, words):
    assert words in str(tgc.explain("edges.csv", LABELS, node))


@pytest.mark.parametrize(
    ("node", "rows", "cause"),
    [
        ("zed", "zed,red", "the node 'zed' is"),
        ("cy", "bo,red", "the node 'cy' is not listed"),
        ("cy", "cy,green", "no given label has its class 'green'"),
        ("cy", "cy,", "although a given label reaches it"),
    ],
)
def test_a_refusal_names_its_cause(cli, capfd, node, rows, cause):
    Path("old.csv").write_text(f"node,label\n{rows}\n")
    arguments = "--labels", "labels.csv", "--node", node, "--result", "old.csv"
    assert cli("explain", "edges.csv", *arguments, check=False) == {}
    assert cause in capfd.readouterr().err
    with pytest.raises(tgc.InputError, match=cause):
        tgc.explain("edges.csv", LABELS, node, result="old.csv")


@pytest.mark.filterwarnings("ignore:.*to weigh")
def test_weights_too_small_to_weigh_give_no_nan():
    graph = tgc.Graph.from_edges(range(5), range(1, 6), [1e-310] * 5)
    assert "nan" not in str(tgc.explain(graph, {0: "a", 5: "b"}, 2))
