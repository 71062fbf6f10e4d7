"""What a release stored opens whole. tests/released/make.py wrote the files with that release."""

import dataclasses
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import tgc


@pytest.fixture(autouse=True)
def stored(root, tmp_path):
    shutil.copytree(root / "tests/released/be8d429", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def objects():
    return pickle.loads(Path("objects.pickle").read_bytes())


def report(path):
    return json.loads(Path(path).read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


def test_a_graph_holds_its_edges(cli):
    assert cli("graph", "graph.tgc") == cli("graph", "edges.csv")


def test_a_cut_verifies_and_starts_another(cli):
    problem = "edges.csv", "--labels", "labels.csv"
    proof = "--result", "result.csv", "--flows", "flows.csv", "--from-report", "cut.json"
    cli("verify", *problem, *proof)
    start = "--start-result", "result.csv", "--start-flows", "flows.csv"
    cli("cut", *problem, "--solver", "pdlp", *start, "--report", "again.json")
    assert report("again.json")["objective"] == pytest.approx(report("cut.json")["objective"])
    assert report("again.json")["iterations"] < report("cut.json")["iterations"]


@pytest.mark.parametrize(
    ("folder", "arguments", "jobs"),
    [
        ("batch", "--jobs jobs.jsonl", 7),
        ("tuned", "--jobs tuned.jsonl --merge sum --device cpu --seed 3", 8),
    ],
)
def test_finished_jobs_stay_finished(cli, folder, arguments, jobs):
    before = contents(folder)
    cli("batch", "edges.csv", *arguments.split(), "-o", folder, "--report", "summary.json")
    assert report("summary.json")["kept"] == jobs
    assert contents(folder) == before


def test_a_sweep_goes_on_from_its_start(cli):
    cli("batch", "edges.csv", "--jobs", "sweep.jsonl", "-o", "stopped", "--report", "summary.json")
    assert contents("stopped")["sweep-0.04.csv"] == contents("batch")["sweep-0.04.csv"]
    # Without the start, the first job would have been solved again.
    assert report("summary.json")["iterations"] == report("batch/sweep-0.04.json")["iterations"]


POINTS = "points.npy", "--format", "points", "--knn", 2, "--search", "approximate"


def test_jobs_on_approximate_neighbours_stay_finished(cli):
    def kept(folder, *flags):
        cli("batch", *POINTS, "--jobs", "points.jsonl", "-o", folder, "--report", "r.json", *flags)
        return report("r.json")["kept"]

    assert kept("points-batch") == 1
    assert [kept("new"), kept("new")] == [0, 1]
    fingerprints = {
        report(f"{folder}/spectrum.json")["batch"]["fingerprint"]
        for folder in ("new", "points-batch")
    }
    assert len(fingerprints) == 2
    assert kept("points-batch", "--recall", 0.9) == 0


def test_a_checkpoint_on_approximate_neighbours_resumes_twice(cli):
    for _ in range(2):
        cli("cluster", *POINTS, "--checkpoint", "points.checkpoint", "--report", "again.json")
        assert report("again.json")["resumed_seeds"] >= report("points.json")["seeds"] > 0


def test_a_checkpoint_resumes(cli):
    files = "--checkpoint", "clusters.checkpoint", "-o", "again.csv", "--report", "again.json"
    cli("cluster", "edges.csv", "--cuts", "local", *files)
    assert report("again.json")["resumed_seeds"] > 0
    assert Path("again.csv").read_text() == Path("clusters.csv").read_text()


@pytest.mark.parametrize("graph", ["edges", "triangles"])
@pytest.mark.parametrize("name", ["default", "all-seeds"])
def test_a_checkpoint_of_the_default_cuts_resumes(graph, name):
    stem = f"{graph}-{name}"
    options = {"checkpoint": f"{stem}.checkpoint", "all_seeds": name == "all-seeds"}
    first = tgc.cluster(f"{graph}.csv", **options)
    assert first.resumed == report(f"{stem}.json")["seeds"]
    assert len(first.sets) >= report(f"{stem}.json")["sets"]
    assert sum(found.votes for found in first.sets) == first.seeds >= first.resumed
    assert first.modularity > 0.5

    again = tgc.cluster(f"{graph}.csv", **options)
    assert again.resumed == first.seeds
    assert np.array_equal(again.labels, first.labels)
    assert np.array_equal(again.confidence, first.confidence)


@pytest.mark.parametrize("name", ["cut", "label", "expand", "bound", "cluster", "spectrum"])
def test_a_pickled_result_has_every_field(objects, name):
    result = objects[name]
    assert all(hasattr(result, field.name) for field in dataclasses.fields(result))
    assert "of 60 nodes" in repr(result)
    assert len(result.to_frame()) == {"bound": 20, "spectrum": 2}.get(name, 60)


def test_a_pickled_graph_proves_a_pickled_cut(objects):
    assert tgc.verify(objects["graph"], objects["cut"]) == objects["verdict"]


def test_pickled_estimators_predict_and_fit_again(objects):
    truth = np.arange(30) % 2
    points = np.random.default_rng(0).normal(size=(30, 2)) + 9 * np.eye(2)[truth]
    np.testing.assert_array_equal(objects["classifier"].predict(points), truth)
    for name in ("all-nodes", "spectral"):
        before = objects[name].labels_
        np.testing.assert_array_equal(objects[name].fit(points).labels_, before)
    assert objects["embedding"].embedding_.shape == (30, 2)
