"""The table of `--summary` and the modularity of a clustering, against NetworkX."""

import json
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tgc

AWKWARD = ["007", "1e5", "a, b", 'say "x"', "a;b|c", " é ü", "two words"]


@pytest.fixture
def network():
    """Four weighted communities with awkward names, and a pair apart. It is saved as edges.csv."""
    random = np.random.default_rng(0)
    graph = nx.planted_partition_graph(4, 15, 0.6, 0.04, seed=1)
    graph.add_edge(60, 61)
    graph = nx.relabel_nodes(graph, {n: f"{AWKWARD[n % 7]}{n}" for n in graph})
    nx.set_edge_attributes(graph, {e: int(random.integers(1, 4)) for e in graph.edges}, "weight")
    nx.to_pandas_edgelist(graph).to_csv("edges.csv", index=False, quoting=2)
    return graph


def heaviest(weights, count):
    ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    return (ranked + [("", 0)] * count)[:count]


def expected_rows(graph, cluster_of):
    for cluster in sorted(set(cluster_of.values())):
        nodes = {node for node in graph if cluster_of[node] == cluster}
        cut = nx.cut_size(graph, nodes, weight="weight")
        ties = Counter()
        for _, other, weight in nx.edge_boundary(graph, nodes, data="weight"):
            ties[cluster_of[other]] += weight
        central = heaviest(dict(graph.subgraph(nodes).degree(weight="weight")), 5)
        yield [
            str(cluster),
            len(nodes),
            nx.volume(graph, nodes, weight="weight"),
            cut,
            pytest.approx(cut and nx.conductance(graph, nodes, weight="weight")),
            *(node for node, _ in central),
            *(field for other, tie in heaviest(ties, 3) for field in (str(other), tie)),
        ]


def read_summary(path):
    texts = ["cluster", *(f"{kind}_{n}" for kind in ("central", "nearest") for n in range(1, 6))]
    return pd.read_csv(path, dtype=dict.fromkeys(texts, str)).fillna("")


@pytest.mark.parametrize("k", [None, 1, 5])
def test_every_front_end_describes_the_clusters(cli, network, k):
    method = [] if k is None else ["-k", k]
    found = cli("cluster", "edges.csv", *method, "--summary", "s.csv", "--report", "r.json")
    cluster_of = dict(zip(found["node"], map(int, found["cluster"]), strict=True))
    table = read_summary("s.csv")
    assert table.to_numpy().tolist() == list(expected_rows(network, cluster_of))
    groups = nx.utils.groups(cluster_of).values()
    modularity = pytest.approx(nx.community.modularity(network, groups))
    assert json.loads(Path("r.json").read_text())["modularity"] == modularity

    job = {"name": "job", "command": "cluster", "k": k}
    Path("jobs.jsonl").write_text(json.dumps(job | {"summary": "of-job.csv"}))
    cli("batch", "edges.csv", "--jobs", "jobs.jsonl", "-o", "out")
    assert Path("of-job.csv").read_text() == Path("s.csv").read_text()

    result = tgc.batch("edges.csv", [job | {"summary": True}])["job"]
    assert result.modularity == modularity
    pd.DataFrame(result.summary).replace(-1, None).to_csv("python.csv", index=False)
    pd.testing.assert_frame_equal(read_summary("python.csv"), table, check_dtype=False)


def test_a_summary_is_made_only_on_request():
    assert tgc.cluster([(0, 1), (2, 3)], 2).summary is None


def test_large_clusters_have_the_sums_of_their_matrix_on_any_threads():
    sources, targets, _ = tgc.generate("blocks", 30_000, blocks=3).graph.edges()
    weights = np.random.default_rng(0).uniform(0.5, 2, len(sources))
    graph = tgc.Graph.from_edges(sources, targets, weights)
    one, three = (tgc.cluster(graph, 3, summary=True, threads=n) for n in (1, 3))
    np.testing.assert_equal(one.summary, three.summary)
    assert one.modularity == three.modularity

    members = np.eye(3)[one.labels]
    to_cluster = graph.to_scipy() @ members
    between = members.T @ to_cluster
    np.testing.assert_allclose(one.summary["volume"], between.sum(axis=1))
    np.fill_diagonal(between, 0)
    np.testing.assert_allclose(one.summary["tie_1"], between.max(axis=1))
    np.testing.assert_array_equal(one.summary["nearest_1"], between.argmax(axis=1))
    np.testing.assert_array_equal(one.summary["nearest_3"], -1)
    central = graph.nodes[(to_cluster * members).argmax(axis=0)]
    np.testing.assert_array_equal(one.summary["central_1"], central)
