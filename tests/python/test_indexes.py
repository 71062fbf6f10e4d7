"""What has an index or names is matched by them, or refused."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tgc

AXES = ["a", "b", "c", "d"]


@pytest.fixture
def df(blobs):
    points, truth, known = blobs
    return (
        pd.DataFrame(points, columns=AXES)
        .assign(y=known, truth=truth)
        .sample(frac=1, random_state=0)
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda df: df,
        lambda df: df[df.index % 7 != 6],
        lambda df: df.rename(index="p{}".format),
        lambda df: df.set_axis(pd.MultiIndex.from_arrays([df.index // 9, df.index % 9])),
        lambda df: df.set_axis(pd.to_datetime(df.index, unit="D")),
        lambda df: df.set_axis(df.index / 4),
    ],
)
def test_labels_meet_the_points_of_their_index(df, change):
    df = change(df)
    graph = pickle.loads(pickle.dumps(tgc.Graph.from_points(df[AXES])))
    some = df.y[df.y >= 0][::-1]
    for labels in (df.y, df.y[::-1], some, some.to_frame(), df.y.to_numpy()):
        result = tgc.label(graph, labels)
        np.testing.assert_array_equal(result.labels, df.truth)
    for truth in (df.truth[::-1], df.truth.to_numpy()):
        assert tgc.score(result, truth).accuracy == 1
    for labels in (result.to_dict(), result.to_frame()):
        np.testing.assert_array_equal(tgc.label(graph, labels).labels, df.truth)
    costs = (2 * (df.truth == 0) - 1)[::-1]
    np.testing.assert_array_equal(tgc.cut(graph, costs=costs, mu=0.1).codes, df.truth == 0)
    matched = tgc.label(graph, df.y, features=df[AXES][::-1])
    in_order = tgc.label(graph, df.y, features=df[AXES].to_numpy())
    np.testing.assert_allclose(matched.confidence, in_order.confidence, atol=1e-3)


def test_files_and_messages_have_the_index(df):
    graph = tgc.Graph.from_points(df[AXES])
    assert list(graph.nodes) == list(df.index)
    df.y[df.y >= 0].to_csv("known.csv")
    result = tgc.label(graph, "known.csv")
    assert result.to_dict() == df.truth.to_dict()
    for name in ("graph.csv", "graph.tgc"):
        graph.save(name)
        assert tgc.label(name, "known.csv").to_dict() == df.truth.to_dict()
    explained = tgc.explain(graph, df.y, 100)
    assert explained.label == df.truth[100]
    assert "100" in str(explained).splitlines()[0]
    dots = tgc.plot.labelling(result, df[AXES[:2]][::-1]).collections[0]
    expected = tgc.plot.labelling(result, df[AXES[:2]].to_numpy()).collections[0]
    np.testing.assert_array_equal(dots.get_offsets(), expected.get_offsets())
    model = tgc.GraphCutClassifier().fit(graph, df.y)
    np.testing.assert_array_equal(model.transduction_, df.truth)


def test_features_add_nodes_after_the_rows(df):
    graph = tgc.Graph.from_points(df[AXES][df.index != 9])
    result = tgc.label(graph, df.y, features=df[AXES])
    assert list(result.nodes) == [*graph.nodes, 9]
    assert result.to_dict() == df.truth.to_dict()


def test_a_column_of_ids_names_the_points(df):
    df = df.assign(id=df.index + 1000, label=df.y).reset_index(drop=True)
    with pytest.warns(tgc.TgcWarning, match="label.*classes"):
        graph = tgc.Graph.from_points(df[["id", *AXES, "label"]])
    assert list(graph.nodes) == list(df.id)
    for labels in (df.y, df.y[df.y >= 0], df.set_index("id").y[::-1], df.y.to_numpy()):
        np.testing.assert_array_equal(tgc.label(graph, labels).labels, df.truth)
    df = df.rename(columns={"id": "customer_id"})[["customer_id", *AXES]]
    with pytest.warns(tgc.TgcWarning, match='columns="customer_id"'):
        tgc.Graph.from_points(df)
    chosen = tgc.Graph.from_points(df, columns="customer_id")
    assert (chosen.to_scipy() != graph.to_scipy()).nnz == 0


def test_a_repeated_index_matches_only_itself(df):
    df = df.set_axis(df.index // 2)
    graph = tgc.Graph.from_points(df[AXES])
    np.testing.assert_array_equal(tgc.label(graph, df.y).labels, df.truth)
    with pytest.raises(tgc.InputError, match="repeats"):
        tgc.label(graph, df.y[::-1])
    graph = tgc.Graph.from_points(df[AXES].to_numpy())
    for call in (lambda: tgc.label(graph, df.y), lambda: tgc.cut(graph, costs=df.y)):
        with pytest.raises(tgc.InputError, match="several times"):
            call()


def test_what_could_mean_rows_or_ids_is_refused(df):
    graph = tgc.Graph.from_points(df[AXES])
    for labels in ({0: "a", 1: "b"}, df.y.reset_index(drop=True)):
        with pytest.raises(tgc.InputError, match="row numbers"):
            tgc.label(graph, labels)
    result = tgc.label(graph, df.y.sort_index().rename_axis("node"))
    np.testing.assert_array_equal(result.labels, df.truth)
    with pytest.raises(tgc.InputError, match="ambiguous"):
        tgc.score(result.to_frame(), df.truth.to_numpy())
    with pytest.raises(tgc.InputError, match="different indexes"):
        tgc.Graph.from_edges(df.y, df.truth, df.a.abs()[::-1])
    with pytest.warns(tgc.TgcWarning, match="row numbers"):
        tgc.label(tgc.Graph.from_points(df[AXES].to_numpy()), df.y)
    with pytest.warns(tgc.TgcWarning, match="row numbers"):
        tgc.score(result.labels, df.truth)


def test_a_matrix_in_a_frame_is_matched_by_its_names():
    path = nx.to_pandas_adjacency(nx.path_graph("dbca"))[list("abcd")]
    graph = tgc.Graph.from_matrix(path)
    assert list(graph.nodes) == list("dbca")
    assert list(zip(*graph.edges()[:2], strict=True)) == [("d", "b"), ("b", "c"), ("c", "a")]


@pytest.mark.parametrize("names", [list("fbdeac"), [3, 5, 0, 1, 4, 2], list("350142")])
def test_igraphs_names_count(names):
    edges = [(names[at], names[at + 1], 0.1 if at == 1 else 1) for at in range(5)]
    graph = igraph.Graph.TupleList(edges, weights=True)
    network = nx.Graph([(u, v, {"weight": w}) for u, v, w in edges])
    labels = {names[0]: "x", names[5]: "y"}
    result = tgc.label(graph, labels)
    assert result.to_dict() == tgc.label(network, labels).to_dict()
    assert list(result.labels) == list("xxyyyy")
    assert list(tgc.label(graph, [0, -1, -1, -1, -1, 1]).labels) == [0, 0, 1, 1, 1, 1]


def test_igraphs_vertex_numbers_are_right_or_refused():
    def path(names):
        return igraph.Graph([(0, 1), (1, 2), (2, 3)], vertex_attrs={"name": names})

    assert list(tgc.label(path(list("dbca")), {0: "x", 3: "y"}).labels) == list("xxyy")
    for names, cause in (
        (list("2301"), "row numbers"),
        (list("abca"), "several have the name 'a'"),
        (["a", None, "b", "c"], "vertex 1 has no name"),
    ):
        with pytest.raises(tgc.InputError, match=cause):
            tgc.label(path(names), {0: "x", 3: "y"})
