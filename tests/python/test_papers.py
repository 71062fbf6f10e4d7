"""bench/papers: its baselines against independent oracles, and the command on small runs."""

import itertools
import json
import sys
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))

from papers import common, huang, ripley, sdp, tsvm, two_labels
from papers.__main__ import main
from papers.closed_form import ClosedForm, class_mass


def random_weights(nodes, seed):
    upper = np.triu(np.random.default_rng(seed).random((nodes, nodes)) ** 4, 1)
    return upper + upper.T


def labellings(signs):
    choices = [(sign > 0,) if sign else (False, True) for sign in signs]
    return map(np.array, itertools.product(*choices))


def normalized_cut(weights, side):
    return weights[side][:, ~side].sum() * (1 / weights[side].sum() + 1 / weights[~side].sum())


def rows_of(name):
    return json.loads(Path(f"papers/{name}.json").read_text())["rows"]


@pytest.mark.parametrize("seed", range(6))
def test_the_sdp_is_solved_and_lies_below_every_labelling(seed):
    weights, signs = random_weights(9, seed), np.array([0, 1, 0, -1, 0, 0, seed % 3 - 1.0, 0, 0])
    best = min(normalized_cut(weights, side) for side in labellings(signs))
    graph = sparse.csr_array(weights)
    relaxation = sdp.relax(graph, signs)
    assert relaxation.lower_bound <= best + 1e-12
    assert relaxation.lower_bound == pytest.approx(relaxation.value, rel=1e-4)
    assert normalized_cut(weights, sdp.best_level_set(graph, signs, relaxation)) == pytest.approx(
        best
    )
    sized = sdp.best_level_set(graph, signs, relaxation, 6)
    assert sized.sum() == 6
    assert np.array_equal(sized[signs != 0], signs[signs != 0] > 0)


def test_the_sdp_is_tight_on_two_cliques():
    side = np.arange(10) < 4
    weights = np.where(side[:, None] == side, 1, 0.01) - np.eye(10)
    relaxation = sdp.relax(sparse.csr_array(weights), np.array([1.0, *[0] * 8, -1]))
    assert relaxation.lower_bound == pytest.approx(normalized_cut(weights, side), rel=1e-4)


def test_the_tsvm_has_the_right_kernel_and_gradient():
    random = np.random.default_rng(0)
    points = random.random((60, 2))
    features = tsvm.kernel_features(points, 0.5)
    assert features.shape[1] < 60
    assert features @ features.T == pytest.approx(rbf_kernel(points, gamma=2), abs=1e-6)
    problem = features, 0.2, random.integers(-1, 2, 60), random.random(60)
    w = random.normal(size=features.shape[1])
    slope = optimize.approx_fprime(w, lambda w: tsvm.objective(w, *problem)[0])
    assert tsvm.objective(w, *problem)[1] == pytest.approx(slope, abs=1e-4)


@pytest.mark.parametrize("first", [5, 7])
def test_the_tsvm_finds_the_widest_margin(first):
    """On a line with one gap, which is not half way between the labels."""
    x = np.r_[np.linspace(0, 2, first), np.linspace(3.2, 3.6, 10 - first)]
    points, signs = x[:, None], np.array([1.0, *[0] * 8, -1])
    kernel = rbf_kernel(points, gamma=0.5)

    def squared_norm(side):
        machine = SVC(kernel="precomputed", C=1e4).fit(kernel, side)
        dual, support = machine.dual_coef_[0], machine.support_
        return 2 * abs(dual).sum() - dual @ kernel[support][:, support] @ dual

    widest = min((side for side in labellings(signs) if side.sum() == first), key=squared_norm)
    assert not np.array_equal(widest, x < 1.8)  # What the labels alone would give.
    assert np.array_equal(tsvm.solve(points, signs, (first - 1) / 8, width=1), widest)


def test_the_closed_forms_solve_their_equations():
    weights, nodes, targets = random_weights(12, 0), np.array([7, 2, 5]), np.eye(2)[[0, 1, 1]]
    degrees = weights.sum(axis=1)
    solver = ClosedForm(weights, 0.9)
    harmonic = solver.harmonic(nodes, targets)
    assert harmonic[nodes] == pytest.approx(targets)
    assert np.delete(weights @ harmonic / degrees[:, None] - harmonic, nodes, 0) == pytest.approx(0)
    scaled = class_mass(harmonic, nodes, np.array([0.8, 0.2]))
    assert np.delete(scaled, nodes, 0).sum(axis=0) == pytest.approx([0.8, 0.2])
    root = np.sqrt(degrees)[:, None]
    spread = root * solver.spreading(nodes, targets)
    sources = spread - 0.9 * (weights / root / root.T) @ spread
    assert sources == pytest.approx(np.eye(12)[:, nodes] @ targets)


def test_ripleys_mixture_has_his_bayes_error():
    points, truth = ripley.draw(20_000)
    squares = ((points[:, None, None] - ripley.CENTRES) ** 2).sum(axis=-1)
    guess = np.exp(-squares / 0.06).sum(axis=-1).argmax(axis=1)
    assert 0.075 < np.mean(guess != truth) < 0.1


def test_the_figures_without_data(capsys):
    main(["figure1", "figure2", "--trials", "1", "figure3", "huang"])
    assert "huang: skipped" in capsys.readouterr().out
    margins = rows_of("figure1")
    assert len(margins) == 20
    assert (margins[0]["training error"], margins[-1]["training error"]) == (0.5, 0)
    assert margins[-1]["test error"] < 0.25
    assert all(row["bound"] > row["test error"] for row in margins)
    assert [row["wrong"] for row in rows_of("figure2") if row["noise"] == 0.05] == [0, 0]
    assert [row["wrong, mean"] for row in rows_of("figure3") if row["noise"] == 0.05] == [0, 0]
    for name in ("figure1", "figure2", "figure3"):
        assert matplotlib.image.imread(f"papers/{name}.png").std() > 0.05
        assert Path(f"papers/{name}.md").read_text().count("\n|") == len(rows_of(name)) + 2


def test_table_1_counts_each_class(monkeypatch):
    monkeypatch.setattr(two_labels, "NOISES", (0.15,))
    monkeypatch.delitem(two_labels.PUBLISHED, 50)
    main(["table1", "--trials", "1"])
    rows = {(row["method"], row["told sizes"]): row for row in rows_of("table1")}
    assert len(rows) == 8
    # The plain cut collapses here: all of one class but its label is wrong.
    assert sorted(rows["cut", "no"][f"{name}, mean"] for name in ("first", "second")) == [0, 499]
    assert rows["cut", "no"]["first, published"] == 5.13
    assert rows["SDP", "yes"]["first, mean"] == rows["SDP", "yes"]["second, mean"]
    assert rows["tSVM", "yes"]["all, mean"] < 100
    assert abs(rows_of("table1-sdp")[0]["largest gap"]) < 1e-5
    assert np.bincount(common.yin_yang(50, 0.1, 0).truth).tolist() == [950, 50]


@pytest.fixture
def data():
    """Stand-ins for the digits 0 to 4: noisy corners of a cube."""
    Path("data/usps").mkdir(parents=True)
    digits = np.arange(150) % 5
    noise = np.random.default_rng(0).normal(0, 0.3, (150, 20))
    np.save("data/usps/features.npy", 2 * np.eye(5).repeat(4, axis=1)[digits] - 1 + noise)
    lines = [f"{node},{digit}\n" for node, digit in enumerate(digits)]
    Path("data/usps/truth.csv").write_text("node,label\n" + "".join(lines))
    return "data"


def test_huang_by_tgc_agrees_with_the_closed_forms(data):
    main(["huang", "--data", data, "--trials", "2"])
    assert "120 digits" in Path("papers/huang.md").read_text()
    rows = rows_of("huang")
    assert len(rows) == 4 * len(huang.LABEL_COUNTS)
    assert {row["error %, mean"] for row in rows if row["method"] == "class mass, true"} == {0}
    assert {row["nodes that differ"] for row in rows_of("huang-tgc")} == {0}
    assert Path("papers/huang.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--data", "data"], "data/ripley/synth.tr.csv, which is missing"),
        (["figure9"], "no experiment 'figure9'"),
        (["--trials", "0"], "at least 1"),
        (["huang", "--data", "data"], "truth.csv: expected a line for each image"),
    ],
)
@pytest.mark.usefixtures("data")
def test_bad_requests_are_named(arguments, message, capsys):
    Path("data/usps/truth.csv").write_text("node,label\n0,1\n")
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert message in capsys.readouterr().err
