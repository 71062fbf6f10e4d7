"""The figures of `score`, against scikit-learn's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, f1_score

import tgc


def guesses(classes, nodes=503, digits=12):
    """A result as a frame in a shuffled order, the probabilities behind it, and the truth."""
    random = np.random.default_rng(classes)
    chances = random.dirichlet(np.linspace(2, 0.4, classes), nodes)
    truth = (random.random((nodes, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    chances = chances.round(digits)
    columns = {"label": chances.argmax(axis=1), "confidence": chances.max(axis=1)}
    frame = pd.DataFrame({"node": np.arange(nodes), **columns})
    frame["status"] = np.where(frame.confidence < 0.6, "uncertain", "inferred")
    return frame.sample(frac=1, random_state=0), chances, truth


def top_rows(chances, top):
    codes = np.argsort(-chances, axis=1)[:, :top]
    values = np.take_along_axis(chances, codes, axis=1)
    nodes = np.repeat(np.arange(len(chances)), top)
    return pd.DataFrame({"node": nodes, "label": codes.ravel(), "probability": values.ravel()})


def report_of(cli, frame, truth, *arguments):
    frame.to_csv("result.csv", index=False)
    pd.Series(truth, name="label").to_csv("truth.csv", index_label="node")
    cli("score", "result.csv", "--truth", "truth.csv", "--report", "score.json", *arguments)
    return json.loads(Path("score.json").read_text())


@pytest.mark.parametrize("classes", [2, 5])
def test_the_figures_of_a_result(cli, classes):
    frame, chances, truth = guesses(classes)
    Path("given.csv").write_text("node,label\n0,0\n1,0\n2,1\n")
    report = report_of(cli, frame, truth, "--labels", "given.csv")
    scored, actual = frame.sort_values("node")[3:], truth[3:]
    right, confidence = scored.label.to_numpy() == actual, scored.confidence.to_numpy()
    assert report["macro_f1"] == pytest.approx(f1_score(actual, scored.label, average="macro"))
    bins = np.array_split(np.argsort(confidence), 10)
    error = sum(abs((right - confidence)[part].sum()) for part in bins) / len(right)
    assert report["calibration_error"] == pytest.approx(error)
    sure = confidence >= 0.6
    expected = {"nodes": sure.sum(), "share": sure.mean(), "accuracy": right[sure].mean()}
    assert report["accepted"] == pytest.approx(expected)
    if classes == 2:
        ranking = average_precision_score(actual, chances[3:, 1])
    else:
        own = np.eye(classes)[scored.label] * confidence[:, None]
        ranking = average_precision_score(np.eye(classes)[actual], own)
    assert report["average_precision"] == pytest.approx(ranking)

    job = {"command": "score", "result": frame, "truth": truth, "labels": "given.csv"}
    for score in (
        tgc.score("result.csv", truth, labels="given.csv"),
        tgc.batch(tgc.Graph.from_edges([0], [1]), [job])["0"],
    ):
        for key in ("macro_f1", "calibration_error", "average_precision", "accepted"):
            assert getattr(score, key) == pytest.approx(report[key])


@pytest.mark.parametrize("top", [2, 5])
def test_probabilities_rank_the_nodes_with_ties(cli, top):
    frame, chances, truth = guesses(5, digits=1)
    rows = top_rows(chances, top)
    rows.to_csv("top.csv", index=False)
    listed = np.zeros_like(chances)
    listed[rows.node, rows.label] = rows.probability
    each = average_precision_score(np.eye(5)[truth], listed, average=None)
    report = report_of(cli, frame, truth, "--probabilities", "top.csv")
    assert [one["average_precision"] for one in report["classes"]] == pytest.approx(each)
    assert report["average_precision"] == pytest.approx(each.mean())
    for table in ("top.csv", rows, listed):
        score = tgc.score(frame, truth, probabilities=table)
        assert score.average_precision == pytest.approx(each.mean())
    one = tgc.score(frame, truth, probabilities=rows, positive=1)
    assert one.average_precision == pytest.approx(each[1])
    assert one.calibration_error is None


def test_a_result_without_confidence_has_only_the_plain_figures():
    score = tgc.score([0, 0, -1, 2], [0, 1, 1, 1])
    expected = f1_score([0, 1, 1, 1], [0, 0, -1, 2], labels=[0, 1, 2], average="macro")
    assert score.macro_f1 == pytest.approx(expected)
    assert (score.average_precision, score.calibration_error, score.accepted) == (None,) * 3


def test_a_labelling_brings_its_confidence():
    moons = tgc.generate("moons", 500, noise=0.25, per_class=5)
    result = tgc.label(moons.graph, moons.labels)
    chance = np.where(result.labels == 1, result.confidence, 1 - result.confidence.astype(float))
    score = tgc.score(result, moons.truth, positive=1)
    assert score.average_precision == pytest.approx(average_precision_score(moons.truth, chance))


def test_a_column_of_percentages_is_ignored_aloud():
    Path("result.csv").write_text("node,label,confidence\n0,1,0.5\n1,0,80\n")
    for result in ("result.csv", pd.read_csv("result.csv")):
        with pytest.warns(tgc.TgcWarning, match="no number from 0 to 1"):
            score = tgc.score(result, [1, 0])
        assert (score.accuracy, score.calibration_error) == (1, None)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,1,1.5", 'top.csv:2: the probability "1.5" is not from 0 to 1'),
        ("0,1,0.5\n0,1,0.5", "the class '1' twice"),
        ("7,1,0.5", "none of the nodes"),
    ],
)
def test_bad_probabilities_are_refused(rows, cause):
    Path("top.csv").write_text(f"node,label,probability\n{rows}\n")
    with pytest.raises(tgc.InputError, match=cause):
        tgc.score([1, 0], [1, 0], probabilities="top.csv")


def test_a_clustering_is_scored_though_it_has_no_confidence(moons):
    assert tgc.score(tgc.cluster(moons.graph, 2), moons.truth).ami > 0.8


@pytest.mark.filterwarnings("ignore:.*unreached")
def test_a_result_scores_alike_in_every_form(moons):
    graph = tgc.Graph.from_edges(*moons.graph.edges()[:2], nodes=2050)
    truth = np.r_[moons.truth, np.zeros(50, int)]
    result = tgc.label(graph, np.r_[moons.labels, np.full(50, -1)])
    result.to_frame().to_parquet("result.parquet")
    for form in (result.to_frame(), "result.parquet"):
        assert tgc.score(form, truth) == tgc.score(result, truth)


def test_a_row_may_stop_after_its_label():
    Path("result.csv").write_text("node,label,confidence,status\n0,a,0.9,inferred\n1,b\n")
    with pytest.warns(tgc.TgcWarning, match="the column is ignored"):
        assert tgc.score("result.csv", {0: "a", 1: "b"}).accuracy == 1


def test_probabilities_of_other_classes_are_refused():
    Path("p.csv").write_text("node,label,probability\n0,A,1\n1,B,1\n")
    with pytest.raises(ValueError, match="none of the probabilities' classes"):
        tgc.score({0: "a", 1: "b"}, {0: "a", 1: "b"}, probabilities="p.csv")
