"""Points that have copies are clustered and labelled as the distinct ones are."""

import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import tgc

pytestmark = pytest.mark.filterwarnings("ignore::tgc.TgcWarning")


@pytest.fixture(scope="module")
def rounded():
    """Two touching blobs on a coarse grid, their classes, and each row's distinct point."""
    truth = np.arange(2000) % 2
    points = np.round(np.random.default_rng(0).normal(size=(2000, 2)) + np.outer(truth, [6, 0]))
    return points, truth, np.unique(points, axis=0, return_inverse=True)[1]


def copies_agree(labels, groups):
    return len(set(zip(groups, labels, strict=True))) == len(set(groups))


@pytest.mark.parametrize("options", [{}, {"k": 2}, {"k": 2, "method": "ratio-cut"}])
def test_copies_share_their_cluster(rounded, options):
    points, truth, groups = rounded
    labels = tgc.cluster(tgc.Graph.from_points(points), **options).labels
    # Without k, a cloud may be split, but not into its 70 or so points.
    assert homogeneity_score(truth, labels) > 0.95
    assert len(set(labels)) <= options.get("k", 6)
    assert copies_agree(labels, groups)


@pytest.mark.parametrize("method", ["auto", "harmonic", "spreading", "poisson", "eigenmap", "sgt"])
def test_one_labelled_copy_speaks_for_all(rounded, method):
    points, truth, groups = rounded
    given = np.where(np.arange(len(truth)) >= len(truth) - 6, truth, -1)
    labels = tgc.label(tgc.Graph.from_points(points), given, method=method).labels
    assert np.mean(labels == truth) > 0.97
    assert copies_agree(labels, groups)


def test_the_report_counts_the_distinct_points(rounded, cli, tmp_path):
    points, truth, groups = rounded
    np.save("points.npy", points)
    found = cli("cluster", "points.npy", "-k", 2, "--weights", "unit", "--report", "report.json")
    assert adjusted_rand_score(truth, found["cluster"]) > 0.97
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["input"]["points"]["distinct"] == len(set(groups))
