import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import image, pyplot
from sklearn.metrics import confusion_matrix

import tgc
from tgc._plot_command import run

pytestmark = pytest.mark.filterwarnings("ignore:.*vacuous")


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    pyplot.close("all")


def test_each_point_has_the_colour_of_its_class(blobs):
    points, truth, labels = blobs
    result = tgc.label(tgc.Graph.from_points(points), labels)
    ax = tgc.plot.labelling(result, points[:, :2], labels=labels)
    dots = ax.collections[0]
    class_at = dict(zip(points[:, 0], truth, strict=True))
    drawn = zip(dots.get_offsets()[:, 0], map(tuple, dots.get_facecolors()), strict=True)
    assert len({(class_at[x], colour) for x, colour in drawn}) == 3
    assert len(np.unique(dots.get_facecolors(), axis=0)) == 3
    assert [text.get_text().strip() for text in ax.get_legend().texts] == ["0", "1", "2", "given"]


def test_curves_hold_the_results_figures(moons):
    cut = tgc.cut(moons.graph, moons.labels, mu=0.002, solver="pdlp")
    assert list(tgc.plot.convergence(cut).lines[0].get_ydata()) == [at.gap for at in cut.history]
    pairs = tgc.spectrum(moons.graph, 5)
    np.testing.assert_array_equal(tgc.plot.spectrum(pairs).lines[0].get_ydata(), pairs.values)
    bound = tgc.bound(moons.graph, moons.labels, steps=3, max_eigenvalues=8)
    assert min(tgc.plot.bounds(bound).lines[0].get_ydata()) == bound.bound


def test_pictures_against_the_truth_hold_the_figures():
    result = pd.DataFrame({"node": range(6), "label": ["a", "a", "b", "b", "b", None]})
    result["confidence"] = [0.9, 0.5, 0.9, 0.7, 1, 0]
    result["status"] = ["inferred", "uncertain", "inferred", "inferred", "given", "unreached"]
    known = {"truth": list("ababbb"), "labels": {4: "b"}}
    curve, _, dot = tgc.plot.precision(result, **known).lines
    np.testing.assert_allclose(curve.get_xydata(), [[0.4, 1 / 2], [0.6, 2 / 3], [0.8, 2 / 4]])
    np.testing.assert_allclose(dot.get_xydata(), [[0.6, 2 / 3]])
    bins = tgc.plot.reliability(result, **known).lines[0].get_xydata()
    np.testing.assert_allclose(bins, [[0.5, 0], [0.7, 1], [0.9, 0.5], [0.9, 0.5]])
    ax = tgc.plot.confusion(result, **known)
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == dict.fromkeys([(0, 0), (1, 0), (0, 1), (1, 1), (2, 1)], "1")
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["a", "b", "no label"]


def test_the_smallest_of_many_classes_share_a_row():
    truth = np.repeat(np.arange(60), np.arange(70, 10, -1))
    result = np.where(np.arange(len(truth)) % 3, truth, truth // 2)
    ax = tgc.plot.confusion(result, truth)
    expected = confusion_matrix(truth.clip(max=44), result.clip(max=44), normalize="true")
    np.testing.assert_allclose(ax.images[0].get_array() ** 2, expected)
    assert ax.get_yticklabels()[-1].get_text().startswith("16 others")


@pytest.mark.filterwarnings("ignore:.*unreached")
def test_a_hub_shows_its_labels_and_a_sample_of_its_neighbours():
    graph = tgc.Graph.from_edges([0] * 50 + [1, 51, 60, 70], [*range(1, 51), 51, 52, 61, 70])
    labels = {2: 7, 52: 8}
    ax = tgc.plot.neighbourhood(tgc.explain(graph, labels, 0))
    assert "20 of its 50 neighbours" in ax.get_title()
    captions = [text.get_text().split()[:2] for text in ax.texts]
    assert ["2", "for"] in captions
    assert ["52", "against"] in captions
    places = np.vstack([dots.get_offsets() for dots in ax.collections])
    assert len(np.unique(places, axis=0)) == 1 + 20 + 2
    for node, title in ((60, "Node 60 is unreached"), (70, "has no neighbours")):
        assert title in tgc.plot.neighbourhood(tgc.explain(graph, labels, node)).get_title()


def test_the_command_draws_the_programs_files(cli):
    cli("generate", "yin-yang", "-o", "g.csv", "--points", "p.csv", "--labels", "l.csv")
    cli("cut", "g.csv", "--labels", "l.csv", "--tol", 0, "-o", "r.csv", "--report", "r.json")
    cli("spectrum", "g.csv", "-k", 4, "-o", "s.csv")
    cli("bound", "g.csv", "--labels", "l.csv", "--steps", 3, "--max-eigenvalues", 8, "-o", "b.csv")
    cli("label", "g.csv", "--labels", "l.csv", "-o", "all.csv")
    cli("explain", "g.csv", "--labels", "l.csv", "--node", 5, "-o", "why.csv")
    for arguments in (
        "labelling r.csv --points p.csv --labels l.csv",
        "labelling r.csv --graph g.csv",
        "clusters r.csv --graph g.csv",
        "clusters all.csv --graph g.csv --most 1",
        "convergence r.json",
        "spectrum s.csv",
        "bounds b.csv",
        "precision all.csv --truth r.csv --labels l.csv",
        "confusion all.csv --truth r.csv",
        "neighbourhood why.csv",
    ):
        assert run([*arguments.split(), "-o", "out.png"]) == 0
        assert np.ptp(image.imread("out.png")[..., :3], axis=2).max() > 0.3  # It has colour.


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("spectrum absent.csv -o old.png", 3, "absent.csv"),
        ("bounds s.csv -o old.png", 3, "'margin'"),
        ("convergence r.json -o old.png", 3, "history"),
        ("convergence s.csv -o old.png", 3, "s.csv"),
        ("neighbourhood s.csv -o old.png", 3, "'node'"),
        ("reliability s.csv --truth s.csv -o old.png", 3, "no confidence"),
        ("clusters s.csv --graph s.csv --most 0 -o old.png", 2, "most"),
        ("spectrum s.csv -o s.csv", 2, ".png"),
        ("spectrum s.csv -o absent/new.png", 4, "absent"),
    ],
)
def test_the_command_refuses(arguments, code, cause, capsys):
    Path("s.csv").write_text("index,eigenvalue\n0,0\n")
    Path("r.json").write_text(json.dumps({"command": "label"}))
    Path("old.png").write_text("earlier")
    assert run(arguments.split()) == code
    assert cause in capsys.readouterr().err
    assert Path("old.png").read_text() == "earlier"
