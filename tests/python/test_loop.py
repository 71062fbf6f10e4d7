"""Probabilities, audits and reruns through the command line, the package and batches.

tests/label checks what they find.
"""

import json
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_classification

import tgc

INPUTS = "edges.csv", "--labels", "labels.csv"

pytestmark = pytest.mark.filterwarnings("ignore:.*unreached")


@pytest.fixture
def files(cli):
    """Noisy blocks whose nodes and classes have names."""
    shape = "--size", 900, "--blocks", 3, "--degree", 6, "--across", 0.15, "--per-class", 20
    cli("generate", "blocks", *shape, "-o", "edges.csv", "--labels", "labels.csv", "--truth", "t")
    ("n" + pd.read_csv("edges.csv", dtype=str)).to_csv("edges.csv", index=False)
    for name in ("labels.csv", "t"):
        rows = pd.read_csv(name, dtype=str)
        rows.assign(node="n" + rows.node, label="c" + rows.label).to_csv(name, index=False)


def read(name):
    return pd.read_csv(name, keep_default_na=False)


def report():
    return json.loads(Path("r").read_text())


@pytest.mark.usefixtures("files")
def test_probabilities_and_precision_agree_everywhere(cli):
    asked = "--probabilities", "p.csv", "--top", 2, "--precision", 0.93
    cli("label", *INPUTS, *asked, "-o", "result.csv", "--report", "r")
    table, listed = read("result.csv"), read("p.csv")
    assert list(listed) == ["node", "label", "probability"]
    reached = table[table.status != "unreached"]
    assert np.array_equal(listed.iloc[::2].to_numpy(), reached.iloc[:, :3].to_numpy())
    counts = table.status.value_counts()
    assert counts.uncertain == report()["uncertain"] > 0
    assert counts.inferred == report()["precision"]["accepted"] > 0

    keys = {"labels": "labels.csv", "top": 2, "precision": 0.93}
    job = {"name": "a", "command": "label", **keys}
    for result in (
        tgc.label("edges.csv", probabilities=True, **keys),
        tgc.batch("edges.csv", [job | {"probabilities": True}])["a"],
    ):
        assert list(result.node_status) == list(table.status)
        assert result.precision == report()["precision"]
        assert result.calibration == report()["calibration"]
        columns = pickle.loads(pickle.dumps(result)).probability_columns()
        pd.testing.assert_frame_equal(pd.DataFrame(columns), listed, check_dtype=False)
    Path("jobs").write_text(json.dumps(job | {"probabilities": "job.csv"}))
    cli("batch", "edges.csv", "--jobs", "jobs", "-o", "out")
    assert Path("job.csv").read_text() == Path("p.csv").read_text()

    by_object = tgc.score(result, "t", labels="labels.csv")
    by_files = tgc.score("result.csv", "t", labels="labels.csv", probabilities="p.csv")
    assert by_object.accepted == by_files.accepted
    assert by_object.accepted["accuracy"] > by_object.accuracy
    assert by_object.average_precision == pytest.approx(by_files.average_precision)


@pytest.mark.usefixtures("files")
def test_an_audit_agrees_everywhere(cli):
    labels = read("labels.csv")
    labels.loc[labels.index[labels.label == "c0"][:3], "label"] = "c1"
    labels.to_csv("labels.csv", index=False)
    cli("audit", *INPUTS, "-o", "audit.csv")
    table = read("audit.csv")
    assert list(table) == ["node", "given", "suggested", "score"]
    assert dict(zip(table.node, table.given, strict=True)) == dict(labels.to_numpy())
    assert table.loc[0, ["given", "suggested"]].tolist() == ["c1", "c0"]
    job = {"name": "a", "command": "audit", "labels": "labels.csv"}
    for result in (tgc.audit("edges.csv", labels), tgc.batch("edges.csv", [job])["a"]):
        frame = pickle.loads(pickle.dumps(result)).to_frame().fillna("")
        pd.testing.assert_frame_equal(frame, table, check_dtype=False)
    Path("jobs").write_text(json.dumps(job))
    cli("batch", "edges.csv", "--jobs", "jobs", "-o", "out")
    assert Path("out/a.csv").read_text() == Path("audit.csv").read_text()


@pytest.mark.usefixtures("files")
def test_a_rerun_follows_nodes_by_their_names(cli):
    first = tgc.label("edges.csv", "labels.csv")
    cli("label", *INPUTS, "-o", "first.csv")
    old, truth, labels = read("first.csv"), read("t"), read("labels.csv")
    wrong = old.merge(truth, on="node").query("label_x != label_y and status == 'inferred'").iloc[0]
    labels.loc[len(labels)] = wrong.node, wrong.label_y
    labels.to_csv("labels.csv", index=False)
    # A new node comes first in the order, and an old one leaves.
    gone = old.query("status == 'inferred'").node.iloc[-1]
    edges = read("edges.csv").query(f"source != '{gone}' and target != '{gone}'")
    pd.concat([edges, pd.DataFrame([["a", labels.node[0]]], columns=edges.columns)]).to_csv(
        "edges.csv", index=False
    )
    start = "--start-result", "first.csv", "--changes", "changes.csv"
    cli("label", *INPUTS, *start, "-o", "second.csv", "--report", "r")
    new, changes = read("second.csv"), read("changes.csv")
    both = old.merge(new, on="node").query("label_x != label_y")
    assert np.array_equal(changes.to_numpy(), both[["node", "label_x", "label_y"]].to_numpy())
    assert wrong.node in set(changes.node)
    assert new.iloc[0].tolist()[:2] == ["a", labels.label[0]]
    assert report()["changes"] == {
        "flipped": len(changes),
        "newly_labelled": 1,
        "nodes_gone": len(set(old.node) - set(new.node)),
        "labels_added": 1,
        "labels_withdrawn": 0,
        "local": True,
    }
    first.to_frame().to_parquet("first.parquet")
    for start_result in (first, first.to_frame(), "first.csv", "first.parquet"):
        again = tgc.label("edges.csv", "labels.csv", start_result=start_result)
        assert again.changes == report()["changes"]
        assert list(again.flipped) == list(changes.node)
    bare = tgc.label("edges.csv", "labels.csv", start_result=first.to_dict())
    assert not bare.changes["local"]


def test_a_class_that_has_gone_is_named_among_the_changes(cli):
    Path("edges.csv").write_text("a,b\nb,c\nc,d\nd,e\n")
    Path("labels.csv").write_text("a,red\ne,blue\n")
    Path("old.csv").write_text(
        "node,label,confidence,status\na,pink,1,given\nb,pink,0.8,inferred\n"
    )
    cli("label", *INPUTS, "--start-result", "old.csv", "--changes", "changes.csv")
    assert Path("changes.csv").read_text() == "node,before,after\na,pink,red\nb,pink,red\n"


@pytest.mark.parametrize(
    ("flags", "old", "code", "cause"),
    [
        (
            "--start-result old",
            "a,x,1\ny,x,1\nz,x,1\n",
            3,
            "only 1 of its 3 nodes are in the graph",
        ),
        ("--start-result old", "a,x,1\na,x,1\n", 3, 'old:3: node "a" is listed twice'),
        ("--start-result old", "a,x,7\n", 3, "the confidence is not from 0 to 1"),
        ("--start-result old", "", 3, "lists no node"),
        ("--start-result old --method poisson", "", 2, "--start-result"),
        ("--changes c", "", 2, "--changes needs --start-result"),
        ("--top 2", "", 2, "--top needs --probabilities"),
        ("--top 0 --probabilities p", "", 2, "--top must be at least 1"),
        ("--precision 0", "", 2, "--precision must be above 0"),
        ("--precision 90", "", 2, "--precision"),
    ],
)
def test_refusals_name_the_cause(build, flags, old, code, cause):
    Path("edges.csv").write_text("a,b\nb,c\n")
    Path("labels.csv").write_text("a,x\nc,y\n")
    Path("old").write_text("node,label,confidence\n" + old)
    command = [build / "bin/tgc", "label", *INPUTS, *flags.split()]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (code, "")
    assert cause in ran.stderr


def gap(probabilities, classes, truth):
    """Between the mean confidence and the accuracy."""
    return probabilities.max(axis=1).mean() - np.mean(
        classes[probabilities.argmax(axis=1)] == truth
    )


@pytest.mark.parametrize("noisy", [False, True])
def test_an_estimators_probabilities_match_its_accuracy(noisy):
    X, y = load_digits(return_X_y=True)
    if noisy:
        X, y = make_classification(1800, 12, n_informative=6, n_classes=3, random_state=0)
    order = np.random.default_rng(0).permutation(len(y))
    old, new = order[:1300], order[1300:]
    model = tgc.GraphCutClassifier().fit(X[old], np.where(np.arange(1300) < 150, y[old], -1))
    assert abs(gap(model.label_distributions_[150:], model.classes_, y[old][150:])) < 0.08
    assert abs(gap(model.predict_proba(X[new]), model.classes_, y[new])) < 0.08


def test_an_estimator_keeps_its_sizes_and_warns_only_of_its_probabilities():
    paths = np.eye(8, k=1) + np.eye(8, k=-1)
    paths[5, 6] = paths[6, 5] = 0
    model = tgc.GraphCutClassifier("precomputed", class_sizes={0: 4, 1: 4})
    model.fit(paths, [0, -1, -1, -1, -1, -1, -1, 1])
    assert np.bincount(model.transduction_).tolist() == [4, 4]
    assert model.predict(np.eye(8)[:1]) == 0
    with pytest.warns(tgc.TgcWarning, match="too few to calibrate"):
        model.predict_proba(paths[:1])
