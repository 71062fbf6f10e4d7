"""The benchmark of all-nodes clustering: its graphs, its checks of answers, and its verdicts."""

import json
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_rand_score

sys.path.insert(0, str(Path(__file__).parents[2] / "bench"))

from cluster_blocks import adjusted_rand
from cluster_run import Clustering
from report import WrongAnswerError
from suite.__main__ import main
from suite.capped import timed_calls
from suite.clusters.graph import Graph
from suite.clusters.peers import PEERS, Peer
from suite.clusters.shapes import SHAPES
from suite.clusters.targets import FIVE_GRAPHS, verdicts
from suite.clusters.trials import try_peer, try_tgc
from suite.run import Run


@pytest.fixture
def run(build):
    return Run([], Path(), 1, "cpu", 0, quick=False, tgc=build / "bin/tgc")


@pytest.fixture
def two_cliques():
    """Named 10 to 21, in turn, beside a pair that is not in the largest component."""
    edges = [(a, b) for a in range(10, 22) for b in range(a + 2, 22, 2)] + [(10, 11), (3, 4)]
    np.savetxt("edges.csv", edges, "%d,%d", header="source,target", comments="")
    truth = [(node, node % 2) for node in range(10, 22)]
    np.savetxt("truth.csv", truth, "%d,%d", header="node,label", comments="")
    return Graph.whole(Path())


def judged(part, rows):
    return [(row["figure"], row["verdict"]) for row in verdicts({part: rows})]


@pytest.mark.parametrize(
    ("nodes", "clusters", "message"),
    [
        ([0, 1, 2, 5], [0, 1, 0, 0], "2 clusters fall into 3 connected pieces"),
        ([0, 1, 2], [0, 0, 0], "each node one cluster"),
        ([0, 1, 2, 2, 5], [0, 0, 0, 1, 1], "each node one cluster"),
        ([0, 1, 2, 5], [0, 0, 0, -1], "each node one cluster"),
    ],
)
def test_a_wrong_clustering_of_a_path_is_caught(nodes, clusters, message):
    path = np.array([0, 1, 2, 5])
    Clustering(path, np.array([1, 1, 0, 0]), {}).check(path[:-1], path[1:])
    with pytest.raises(WrongAnswerError, match=message):
        Clustering(np.array(nodes), np.array(clusters), {}).check(path[:-1], path[1:])


def test_the_rand_index_is_scikit_learns():
    random = np.random.default_rng(0)
    truth = random.integers(5, size=300)
    found = np.where(random.random(300) < 0.7, truth, random.integers(9, size=300))
    assert adjusted_rand(truth, found) == pytest.approx(adjusted_rand_score(truth, found))


@pytest.mark.parametrize("name", SHAPES)
def test_a_shape_has_its_size_and_its_components(name):
    graph = Graph.shuffled(*SHAPES[name](3000), Path())
    tiny = name == "tiny components"
    assert graph.edges == pytest.approx(6000 if tiny else 3000, rel=0.03)
    components = connected_components(graph.upper, directed=False)[0]
    assert components == 3000 if tiny else components <= (5 if "sparse" in name else 1)


def test_each_call_of_a_peer_has_its_own_cap():
    def calls(library):
        return [partial(library.sqrt, 9), partial(time.sleep, 60), partial(library.sqrt, 4)]

    assert [answer for _, answer in timed_calls("math", calls, 0.5)] == [3, None]


def test_tgc_and_leiden_are_scored_on_the_same_nodes(run, two_cliques):
    for trials in (try_tgc(run, two_cliques), try_peer(run, two_cliques, "Leiden", 60)):
        assert (trials.ami(two_cliques), trials.clusters()) == (pytest.approx(1), 3)


def test_a_capped_tgc_has_no_answer(run, two_cliques):
    Path("slow").write_text("#!/bin/sh\nexec sleep 60\n")
    Path("slow").chmod(0o755)
    trials = try_tgc(replace(run, tgc=Path("slow").resolve()), two_cliques, cap=0.05)
    assert (trials.capped, trials.seconds, trials.ami(two_cliques)) == (True, 0.05, None)


@pytest.mark.parametrize("answer", [[0] * 13, [0] * 13 + [-1], [0] * 13 + [2**64 - 1]])
def test_a_peer_that_leaves_a_node_out_is_caught(answer, run, two_cliques, monkeypatch):
    monkeypatch.setitem(PEERS, "odd", Peer("math", lambda *_: [lambda: answer]))
    with pytest.raises(WrongAnswerError, match="odd does not give each node one cluster"):
        try_peer(run, two_cliques, "odd", 60)


def test_the_largest_blocks_are_checked_against_their_truth(build):
    main(["all-nodes-scale", "--quick", "--tgc", str(build / "bin/tgc"), "-o", "."])
    (row,) = json.loads(Path("all-nodes-scale.json").read_text())["rows"]
    assert row["ARI"] > 0.9
    assert not judged("all-nodes-scale", [row])
    large = row | {"edges": 9.9e7, "peak GB": 13, "ARI": 0.95}
    assert judged("all-nodes-scale", [large]) == [("13", "missed"), ("0.95", "met")]


def test_each_target_of_accuracy_counts_its_own_graphs():
    def row(graph, nodes, own, leiden, seconds):
        scores = {"tgc": own, "Leiden": leiden, "tgc, s": seconds, "Leiden, s": 1}
        return {"graph": graph, "nodes": nodes} | scores

    rows = [row(name, 100, 0.75, 0.5, 2) for name in FIVE_GRAPHS]
    rows += [row("small", 100, 0.3, 0.3, 5), row("large", 1e5, 0.42, 0.4, 99)]
    assert judged("all-nodes", rows) == [("0.75", "met"), ("0.01", "missed"), ("2.5", "met")]
    assert judged("all-nodes", [rows[0], row("large", 1e5, 0.4, None, 1)]) == [
        ("Leiden was capped", "undecided"),
        ("2", "met"),
    ]


def test_speed_is_judged_against_each_leiden_and_one_thread():
    seconds = {"tgc": 6, "tgc, one thread": 9, "Leiden": 8, "ParallelLeiden": 2}
    shared = {"graph": "a", "edges": 1e6, "device share": 0.7}
    rows = [
        shared | {"method": method, "seconds": taken, "capped": method == "ParallelLeiden"}
        for method, taken in seconds.items()
    ]
    expected = [("0.75", "met"), ("under 3", "undecided"), ("0.7", "missed"), ("1.5", "missed")]
    assert judged("all-nodes-speed", rows) == expected


def test_a_capped_tgc_is_a_cliff():
    cases = [(12, False), (90, False), (5, True)]
    rows = [{"shape": "star", "edges": 1e6, "tgc ratio": r, "tgc capped": c} for r, c in cases]
    assert [verdict for _, verdict in judged("all-nodes-cliffs", rows)] == ["met", *["missed"] * 2]
