"""`tgc.suggest` beside its command, and what its labels are worth."""

from pathlib import Path

import numpy as np
import pytest

import tgc


@pytest.mark.parametrize("labels", [None, {"n0": "x"}, {"n0": "x", "n1": "y"}])
@pytest.mark.parametrize("with_features", [False, True])
def test_it_equals_the_command_and_a_batchs_job(cli, labels, with_features):
    made = tgc.generate("blocks", 200, blocks=3)
    edges = [(f"n{a}", f"n{b}") for a, b, _ in zip(*made.graph.edges(), strict=True)]
    Path("edges.csv").write_text("".join(f"{a},{b}\n" for a, b in edges))
    Path("labels.csv").write_text("".join(f"{a},{b}\n" for a, b in (labels or {}).items()))
    rows = "".join(f"n{node},{node % 7},{node % 5}\n" for node in range(203))
    Path("features.csv").write_text("node,a,b\n" + rows)
    features = "features.csv" if with_features else None
    flags = ["--labels", "labels.csv"] * bool(labels) + ["--features", features] * with_features
    printed = cli("suggest", "edges.csv", "-n", 8, "--seed", 3, *flags)
    graph = tgc.Graph(edges)
    job = {"command": "suggest", "n": 8, "labels": labels, "features": features, "seed": 3}
    own = tgc.suggest(graph, 8, labels, features=features, seed=3)
    for result in (own, tgc.batch(graph, [job])["0"]):
        assert list(result.columns()) == ["node", "score"]
        assert result.nodes.tolist() == printed["node"]
        np.testing.assert_array_equal(result.score, np.array(printed["score"], np.float32))


@pytest.mark.filterwarnings("ignore:.*unreached")
def test_rounds_from_no_labels_beat_uniform_draws():
    classes, nodes = 8, 3000
    made = tgc.generate("blocks", nodes, blocks=classes, degree=8, across=0.25)

    def right(asked):
        labels = {node: made.truth[node] for node in asked}
        return np.mean(tgc.label(made.graph, labels).labels == made.truth)

    asked = []
    for _ in range(2):
        labels = {node: made.truth[node] for node in asked}
        asked += tgc.suggest(made.graph, classes, labels).nodes.tolist()
    draws = np.random.default_rng(0).permutation(nodes)[: 5 * len(asked)].reshape(5, -1)
    assert right(asked) > np.mean([right(draw) for draw in draws]) + 0.1


def test_a_bad_count_is_named():
    path = [(0, 1), (1, 2)]
    with pytest.raises(tgc.InputError, match="only 2 of the 3 nodes are unlabelled"):
        tgc.suggest(path, 3, [5, -1, -1])
    with pytest.raises(tgc.UsageError, match="n must be at least 1"):
        tgc.suggest(path, 0)
    with pytest.raises(TypeError, match="n must be an integer"):
        tgc.suggest(path, 1.5)
