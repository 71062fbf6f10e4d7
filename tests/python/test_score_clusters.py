"""The figures of `score` for clusters, against scikit-learn's and NetworkX's."""

import json
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import tgc

RANDOM = np.random.default_rng(0)
MANY = RANDOM.integers(150, size=400)
PAIRS = {
    "related": (MANY // 30, np.where(RANDOM.random(400) < 0.7, MANY // 20, MANY % 7)),
    "many": (MANY, RANDOM.integers(150, size=400)),
    "renamed": (MANY, 149 - MANY),
    "singletons": (np.arange(400), np.arange(400)[::-1]),
    "singletons and pairs": (np.arange(400), np.arange(400) // 2),
    "one cluster": (np.zeros(400, int), MANY),
    "one node": (np.array([3]), np.array([5])),
}


def save(path, clusters, column="label"):
    pd.Series(clusters, name=column).sample(frac=1, random_state=0).to_csv(path, index_label="node")


@pytest.fixture
def printed(build):
    """Scores, and returns the first word of each line and the report."""

    def run(*arguments):
        command = [build / "bin/tgc", "score", *arguments, "--report", "score.json"]
        text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        words = [line.split()[0] for line in text.splitlines() if line]
        return words, json.loads(Path("score.json").read_text())

    return run


@pytest.fixture
def network():
    """A weighted graph in edges.csv, and clusters in c.csv of which some are in pieces."""
    graph = nx.relabel_nodes(nx.planted_partition_graph(6, 12, 0.35, 0.03, seed=2), "n{}".format)
    graph.remove_nodes_from(list(nx.isolates(graph)))
    random = np.random.default_rng(1)
    nx.set_edge_attributes(graph, {e: random.uniform(0.1, 3) for e in graph.edges}, "weight")
    nx.to_pandas_edgelist(graph).to_csv("edges.csv", index=False)
    clusters = {n: f"c{min(int(n[1:]) // 6, 5) if random.random() < 0.9 else 9}" for n in graph}
    save("c.csv", clusters)
    return graph, clusters


def expected_quality(graph, clusters):
    groups = list(nx.utils.groups(clusters).values())
    alone = [{node} for node in graph if node not in clusters]
    conductances = [nx.conductance(graph, nodes, weight="weight") for nodes in groups]
    volumes = [nx.volume(graph, nodes, weight="weight") for nodes in groups]
    return {
        "modularity": nx.community.modularity(graph, groups + alone),
        "mean_conductance": np.average(conductances, weights=volumes),
        "median_conductance": np.median(conductances),
        "worst_conductance": max(conductances),
        "clusters": len(groups),
        "disconnected": sum(not nx.is_connected(graph.subgraph(nodes)) for nodes in groups),
        "unclustered": len(alone),
    }


@pytest.mark.parametrize("pair", PAIRS)
def test_two_clusterings_are_compared(printed, pair):
    first, second = PAIRS[pair]
    save("first.csv", first, "cluster")
    save("second.csv", second)
    expected = adjusted_mutual_info_score(first, second), adjusted_rand_score(first, second)
    for files in (("first.csv", "second.csv"), ("second.csv", "first.csv")):
        words, report = printed(files[0], "--truth", files[1])
        assert words[:2] == ["ami", "ari"]
        assert "accuracy" in words
        assert (report["ami"], report["ari"]) == pytest.approx(expected, abs=1e-9)
        assert report["accuracy"] == np.mean(first == second)
    score = tgc.score(first, second)
    assert (score.ami, score.ari) == pytest.approx(expected, abs=1e-9)


def test_only_classes_lead_with_the_accuracy(printed):
    save("numbers.csv", [0, 0, 1])
    save("words.csv", ["a", "a", "b"])
    save("clusters.csv", [0, 1, 1], "cluster")
    Path("labelled.csv").write_text("node,label,confidence,status\n0,0,1,given\n1,1,1,inferred\n")
    for arguments, first in {
        "numbers.csv --truth numbers.csv": "accuracy",
        "numbers.csv --truth numbers.csv --clusters": "ami",
        "numbers.csv --truth words.csv": "ami",
        "labelled.csv --truth clusters.csv": "accuracy",
    }.items():
        assert printed(*arguments.split())[0][0] == first, arguments


def test_two_results_are_compared(moons):
    two, three = (tgc.cluster(moons.graph, k) for k in (2, 3))
    assert tgc.score(two, three).ari == pytest.approx(adjusted_rand_score(two.labels, three.labels))
    on_graph = tgc.score(three, graph=moons.graph, summary=True)
    assert on_graph.modularity == three.modularity
    np.testing.assert_equal(on_graph.summary, tgc.cluster(moons.graph, 3, summary=True).summary)


def test_more_clusters_than_there_can_be_classes_are_not_listed():
    nodes = np.arange(120_000)
    score = tgc.score(nodes // 2, nodes)
    assert score.classes == []
    assert score.ari == 0


@pytest.mark.parametrize("dropped", [0, 9])
def test_every_front_end_judges_clusters_on_their_graph(cli, printed, network, dropped):
    graph, clusters = network
    clusters = dict(list(clusters.items())[dropped:])
    save("c.csv", clusters)
    expected = expected_quality(graph, clusters)
    assert 0 < expected["disconnected"] < expected["clusters"]

    words, report = printed("c.csv", "--graph", "edges.csv", "--summary", "s.csv")
    assert words == list(expected)
    assert "accuracy" not in report
    summary = pd.read_csv("s.csv")
    assert list(summary.cluster) == sorted(set(clusters.values()))
    assert set(summary.nearest_1) <= set(summary.cluster)
    both = printed("c.csv", "--graph", "edges.csv", "--truth", "c.csv")[1]
    assert both["ari"] == 1

    job = {"name": "job", "command": "score", "result": "c.csv"}
    Path("jobs.jsonl").write_text(json.dumps(job))
    cli("batch", "edges.csv", "--jobs", "jobs.jsonl", "-o", "out")
    row = pd.read_csv("out/job.csv").iloc[0]

    loaded = tgc.Graph("edges.csv")
    array = [clusters.get(node) for node in loaded.nodes]
    scores = [tgc.score(form, graph=loaded) for form in ("c.csv", clusters, array)]
    for figures in (report, both, row, *map(vars, [*scores, tgc.batch(loaded, [job])["job"]])):
        assert {key: figures[key] for key in expected} == pytest.approx(expected)


def test_nodes_that_the_graph_lacks_draw_a_warning(network):
    graph, clusters = network
    with pytest.warns(tgc.TgcWarning, match="1 of its .* nodes are not in the graph"):
        score = tgc.score(clusters | {"stranger": "c0"}, graph="edges.csv")
    assert score.modularity == pytest.approx(expected_quality(graph, clusters)["modularity"])
    with pytest.raises(tgc.InputError, match="none of the graph's nodes"):
        tgc.score({"stranger": "c0"}, graph="edges.csv")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({}, "truth is required, or else graph"),
        ({"truth": [0, 1], "summary": True}, "summary needs graph"),
        ({"graph": [(0, 1)], "positive": 1}, "positive needs truth"),
        ({"graph": [(0, 1)], "labels": [0, -1]}, "labels needs truth"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(keywords, cause):
    with pytest.raises(tgc.UsageError, match=cause):
        tgc.score([0, 1], **keywords)
