"""Each function beside the command that it mirrors, and beside independent answers."""

import itertools
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import linalg
from sklearn.metrics import adjusted_mutual_info_score

import tgc


@pytest.fixture
def files(cli):
    """Three blocks, with ids and classes that are words, in files and in memory."""
    made = tgc.generate("blocks", 600, blocks=3, per_class=8, seed=1)
    edges = [
        (f"n{a}", f"n{b}", 1 + (a + b) % 3) for a, b, _ in zip(*made.graph.edges(), strict=True)
    ]
    labels = {f"n{node}": "xyz"[made.labels[node]] for node in np.flatnonzero(made.labels >= 0)}
    Path("edges.csv").write_text("".join(f"{a},{b},{w}\n" for a, b, w in edges))
    Path("labels.csv").write_text("node,label\n" + "".join(f"{a},{b}\n" for a, b in labels.items()))
    return tgc.Graph(edges), labels


def same_table(result, printed):
    columns = result.columns()
    assert list(columns) == list(printed)
    for name, values in columns.items():
        if np.asarray(values).dtype.kind == "f":
            np.testing.assert_array_equal(values, np.array(printed[name], values.dtype))
        else:
            assert [str(value) for value in values] == printed[name]


def flags(options):
    return [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]


@pytest.mark.parametrize("method", ["auto", "harmonic", "spreading", "eigenmap", "sgt", "poisson"])
def test_label_equals_the_command(cli, files, method):
    printed = cli("label", "edges.csv", "--labels", "labels.csv", "--method", method)
    same_table(tgc.label(*files, method=method), printed)


@pytest.mark.filterwarnings("ignore:.*collapsed")
@pytest.mark.parametrize("options", [{}, {"solver": "pdlp"}, {"tol": 0}, {"balance": 0.6}])
def test_cut_equals_the_command(cli, files, options):
    options = options | {"positive": "y", "mu": 0.001}
    printed = cli("cut", "edges.csv", "--labels", "labels.csv", *flags(options))
    same_table(tgc.cut(*files, **options), printed)


@pytest.mark.parametrize("options", [{"method": "all-nodes"}, {"method": "ratio-cut", "k": 3}])
def test_cluster_equals_the_command(cli, files, options):
    given = ["--method", options["method"], *(["-k", 3] if "k" in options else [])]
    same_table(tgc.cluster(files[0], **options), cli("cluster", "edges.csv", *given))


def test_levels_equal_the_commands(cli, files):
    result = tgc.cluster(files[0], levels=True)
    cli("cluster", "edges.csv", "--levels", "levels.csv")
    table = pd.read_csv("levels.csv").pivot(index="level", columns="node", values="cluster")
    assert np.array_equal(table[result.nodes], result.levels)
    assert np.array_equal(result.levels[result.level], result.labels)
    assert tgc.cluster(files[0]).levels is None


def test_expand_and_spectrum_equal_the_commands(cli, files):
    Path("one.csv").write_text("node,label\nn5,x\n")
    printed = cli("expand", "edges.csv", "--labels", "one.csv", "--balance", 0.6)
    same_table(tgc.expand(files[0], {"n5": "x"}, balance=0.6), printed)
    same_table(tgc.spectrum(files[0], 4), cli("spectrum", "edges.csv", "-k", 4))


@pytest.mark.filterwarnings("ignore:.*vacuous")
def test_bound_equals_the_command(cli, files):
    printed = cli("bound", "edges.csv", "--labels", "labels.csv", "--positive", "x", "--steps", 4)
    found = tgc.bound(*files, positive="x", steps=4).columns()
    assert set(found) == set(printed)
    np.testing.assert_array_equal(found["bound"], np.array(printed["bound"], float))


def test_points_equal_the_command(cli, blobs):
    points, _, labels = blobs
    np.save("points.npy", points)
    Path("labels.csv").write_text("".join(f"{node},{labels[node]}\n" for node in range(6)))
    printed = cli("label", "points.npy", "--labels", "labels.csv", "--knn", 7)
    same_table(tgc.label(tgc.Graph.from_points(points, 7), labels), printed)


@pytest.mark.filterwarnings("ignore:.*collapsed")
@pytest.mark.parametrize("seed", range(5))
def test_cut_is_the_best_of_all_labellings(seed):
    rng = np.random.default_rng(seed)
    weights, costs = np.triu(rng.random((8, 8)) ** 3, 1), rng.normal(size=8)
    graph = tgc.Graph.from_matrix(weights)
    result = tgc.cut(graph, costs=costs, mu=0.4, tol=0, flows=True)
    best = min(
        0.4 * (weights * np.abs(np.subtract.outer(q, q))).sum() - costs @ q
        for q in itertools.product([-1, 1], repeat=8)
    )
    assert result.objective == pytest.approx(best)
    assert tgc.verify(graph, result)
    result.codes[np.argmax(np.abs(costs))] ^= 1
    assert not tgc.verify(graph, result)


@pytest.mark.filterwarnings("ignore:.*collapsed")
def test_verify_holds_constrained_labels_to_their_objective(files):
    result = tgc.cut(*files, positive="y", mu=0.001, balance=0.9, flows=True)
    verdict = tgc.verify(files[0], result)
    assert verdict
    assert verdict.labels_gap >= verdict.gap
    result.codes[:] = 0
    assert "not the reported" in tgc.verify(files[0], result).reason


def test_spectrum_is_the_dense_one(files):
    weights = files[0].to_scipy().toarray()
    expected = linalg.eigvalsh(np.diag(weights.sum(axis=0)) - weights)[:5]
    for solver in ("lanczos", "lobpcg"):
        found = tgc.spectrum(files[0], 5, laplacian="combinatorial", solver=solver)
        assert found.solver == found.report["solver"] == solver
        np.testing.assert_allclose(found.values, expected, atol=1e-6)


def test_score_is_scikit_learns(moons):
    result = tgc.label(moons.graph, moons.labels, method="harmonic")
    score = tgc.score(result, moons.truth)
    assert score.accuracy == np.mean(result.labels == moons.truth)
    assert score.ami == pytest.approx(adjusted_mutual_info_score(moons.truth, result.labels))


def test_a_batch_equals_its_jobs_and_a_bad_one_fails_alone(moons):
    cut = {"labels": moons.labels, "mu": 0.002, "solver": "pdlp"}
    jobs = [
        {"name": "cut", "command": "cut", **cut},
        {"name": "sweep", "command": "cut", **cut, "mu": [0.001, 0.004]},
        {"name": "bad", "command": "label", "labels": {"nobody": 1}},
        {"name": "label", "command": "label", "labels": moons.labels},
    ]
    with pytest.warns(tgc.TgcWarning, match="job bad.*nobody"):
        results = tgc.batch(moons.graph, jobs)
    assert list(results) == ["cut", "sweep-0.001", "sweep-0.004", "bad", "label"]
    assert isinstance(results["bad"], tgc.InputError)
    np.testing.assert_array_equal(results["cut"].values, tgc.cut(moons.graph, **cut).values)
    assert results["label"].to_dict() == tgc.label(moons.graph, moons.labels).to_dict()
    assert results["sweep-0.004"].gap <= 1e-4


def test_a_bad_mu_or_row_fails_only_its_own_cut(moons):
    cut = {"command": "cut", "labels": moons.labels}
    jobs = [
        cut | {"name": "mu", "mu": [0.001, -1, 0.002]},
        cut | {"name": "row", "constraints": [tgc.LinearRow({0: 1}, name="\udc80")]},
    ]
    with pytest.warns(tgc.TgcWarning, match="job (mu--1|row)"):
        results = tgc.batch(moons.graph, jobs)
    failed = [name for name, result in results.items() if isinstance(result, tgc.Error)]
    assert failed == ["mu--1", "row"]
    assert results["mu-0.001"].status == results["mu-0.002"].status == "optimal"


def test_none_is_an_open_bound_and_any_truth_is_a_switch(moons):
    rows = [tgc.LinearRow({0: 1}, None, -1)]
    result = tgc.cut(moons.graph, moons.labels, mu=0.001, constraints=rows, flows=np.True_)
    assert result.codes[0] == 0
    assert tgc.verify(moons.graph, result)


def test_infeasible_rows_are_named(moons):
    rows = [tgc.LinearRow({0: 1}, lower=0.5), tgc.LinearRow({0: 1}, upper=0)]
    with pytest.raises(tgc.InfeasibleError) as caught:
        tgc.cut(moons.graph, moons.labels, constraints=rows)
    assert caught.value.rows == [0, 1]


def test_graphs_and_results_survive_pickling(files):
    graph, labels = files
    result = tgc.label(graph, labels)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert tgc.label(pickle.loads(pickle.dumps(graph)), labels).to_dict() == result.to_dict()
