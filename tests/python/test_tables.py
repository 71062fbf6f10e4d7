"""Frames, Arrow tables and Parquet are read by the rules of files."""

import pickle
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

import tgc
from tgc._plot_command import run

pytestmark = pytest.mark.filterwarnings("ignore:.* nodes are unreached")

EDGES = pd.DataFrame({"u": [10, 11, 12, 20], "v": [11, 12, 13, 21], "w": [3, 0.5, 2, 1.5]})
WEIGHTED = {(10, 11): 3, (11, 12): 0.5, (12, 13): 2, (20, 21): 1.5}
UNIT = dict.fromkeys(WEIGHTED, 1)
SPLIT = {10: "a", 11: "a", 12: "b", 13: "b"}


def edges_of(graph):
    return {(u, v): w for u, v, w in zip(*(part.tolist() for part in graph.edges()), strict=True)}


def as_csv(frame):
    frame.to_csv("table.csv", index=False)
    return "table.csv"


def as_parquet(frame):
    frame.to_parquet("table.parquet")
    return "table.parquet"


def as_parts(frame):
    Path("parts").mkdir(exist_ok=True)
    Path("parts/_SUCCESS").touch()
    for number, part in enumerate((frame[:1], frame[1:])):
        part.to_parquet(f"parts/part-{number}.snappy.parquet", index=False)
    return "parts"


forms = pytest.mark.parametrize("form", [pd.DataFrame, pa.table, as_csv, as_parquet, as_parts])
indexed_forms = pytest.mark.parametrize("form", [pd.DataFrame, pa.table, as_parquet])


@pytest.fixture(scope="module")
def graph():
    return tgc.Graph(EDGES)


@forms
def test_columns_go_by_name_or_number(form):
    table = form(EDGES.assign(day=[5, 6, 5, 6])[["day", "w", "v", "u"]])
    assert edges_of(tgc.Graph(table, columns="u,v,w")) == WEIGHTED
    assert edges_of(tgc.Graph(table, columns=[4, "v"], header="yes")) == UNIT
    with pytest.raises(tgc.InputError, match=r'columns= names "x"'):
        tgc.Graph(table, columns="u,x")


@forms
def test_a_guess_among_columns_is_told(form):
    with pytest.warns(tgc.TgcWarning, match="columns="):
        assert edges_of(tgc.Graph(form(EDGES.assign(day=[5, 6, 5, 6])))) == WEIGHTED
    with pytest.warns(tgc.TgcWarning, match="columns="):
        assert edges_of(tgc.Graph(form(EDGES[["u", "v"]].reset_index()))) == UNIT


@indexed_forms
def test_clean_edges_draw_no_warning(form):
    for frame in (EDGES, EDGES[::-1].rename_axis("edge"), EDGES.set_index(["u", "v"])):
        assert edges_of(tgc.Graph(form(frame))) == WEIGHTED
        assert edges_of(tgc.Graph(form(frame), weight="w")) == WEIGHTED
        assert edges_of(tgc.Graph(form(frame), weight=None)) == UNIT
    named = EDGES.set_axis(["source", "target", "weight"], axis=1)
    assert edges_of(tgc.Graph(form(named.set_index("source")))) == WEIGHTED
    assert edges_of(tgc.Graph(form(named.assign(one=1)), weight="one")) == UNIT
    assert edges_of(tgc.Graph(form(EDGES.set_index("u")), columns="u,v")) == UNIT


def test_an_index_that_may_be_something_else_is_left_alone():
    assert edges_of(tgc.Graph(pd.concat({"old": EDGES[:2], "new": EDGES[2:]}))) == WEIGHTED
    assert edges_of(tgc.Graph(EDGES.set_index("u", drop=False))) == WEIGHTED
    assert edges_of(tgc.Graph(EDGES.set_index(["u", "v"]).w)) == WEIGHTED
    with pytest.warns(tgc.TgcWarning, match="not from the index 'day'"):
        assert edges_of(tgc.Graph(EDGES.assign(day=1).set_index("day"))) == WEIGHTED


def test_default_column_labels_are_no_header():
    frame = pd.DataFrame(EDGES.to_numpy())
    assert edges_of(tgc.Graph(frame)) == edges_of(tgc.Graph(frame, weight=2)) == WEIGHTED
    for columns in ([0, 1], "1,2", "0,1"):
        assert edges_of(tgc.Graph(frame, columns=columns)) == UNIT


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tgc.Graph(pd.DataFrame({"7": [8], "8": [9]})), "first row is lost"),
        (lambda: tgc.Graph([("user_id", "shop_id"), ("a", "b")]), "looks like a header"),
        (lambda: tgc.Graph.from_points(np.c_[np.arange(5), np.ones(5)], 2), "counts the rows"),
        (
            lambda: tgc.label(
                EDGES[:3], pd.DataFrame({"age": [11, 12], "label": [0, 1]}, [10, 13])
            ),
            "column 1 is ignored",
        ),
        (lambda: tgc.Graph([("1", "2"), ("1.0", "3")]), "1.0"),
        (lambda: tgc.Graph(EDGES.assign(w=1.7e9 + 1e5 * np.arange(4))), "timestamps"),
        (lambda: tgc.Graph.from_edges([0, 1], [1, 2], [1.7e9, 1.71e9]), "timestamps"),
        (lambda: tgc.label(EDGES[:3], {10: "a", 11: "NA", 13: "b"}), 'unlabelled="NA"'),
        (lambda: tgc.label(EDGES[:3], {10: "0", 11: "0.0", 13: "1"}), "0.0"),
        (lambda: tgc.Graph(nx.from_pandas_edgelist(EDGES, "u", "v", "w")), "weight='w'"),
        (lambda: tgc.Graph(igraph.Graph([(0, 1)], edge_attrs={"w": [2]})), "weight='w'"),
        (
            lambda: tgc.Graph.from_neighbours([[1, 2], [0, 2], [1, 0]], [[0.9, 0.1]] * 3),
            "similarities",
        ),
    ],
)
def test_data_in_memory_is_checked(call, cause):
    with pytest.warns(tgc.TgcWarning, match=cause):
        call()


def test_weights_that_are_named_are_believed():
    times = EDGES.assign(w=1.7e9 + 1e5 * np.arange(4))
    for said in ({"weight": "w"}, {"columns": "u,v,w"}):
        assert edges_of(tgc.Graph(times, **said))[10, 11] == 1.7e9


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: tgc.Graph(nx.path_graph(3), weight="wieght"), tgc.InputError, "wieght"),
        (lambda: tgc.Graph([(0, 1)], columns="1,2"), tgc.UsageError, "columns applies only"),
        (lambda: tgc.Graph(EDGES[["u"]]), tgc.InputError, "no target column"),
        (lambda: tgc.label([(0, 1), (1, 2)], pa.table({"y": [0, 1]})), tgc.InputError, "3 nodes"),
        (lambda: tgc.Graph(EDGES, header="maybe"), tgc.UsageError, "header"),
        (lambda: tgc.Graph(EDGES, columns="u,v,w", weight=None), tgc.UsageError, "only one"),
        (lambda: tgc.label(EDGES, SPLIT, label_header=False), tgc.UsageError, "label_header"),
        (lambda: tgc.label(EDGES, {9: "a", 10: "b"}), tgc.InputError, "skip_unknown=True"),
        (lambda: tgc.score(SPLIT, SPLIT, unlabeled=0), TypeError, "unlabeled"),
    ],
)
def test_errors_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@forms
def test_every_function_takes_the_keywords_for_labels(form, graph):
    rows = {"note": list("wxyz"), "team": ["a", "?", "b", "c"], "who": [10, 11, 13, 99]}
    table = form(pd.DataFrame(rows))
    said = {"label_columns": "who,team", "unlabelled": "?", "skip_unknown": True}
    result = tgc.label(graph, table, **said)
    assert result.to_dict() == SPLIT
    assert list(tgc.cut(graph, table, mu=0.1, **said).classes) == ["a", "b"]
    assert tgc.explain(graph, table, 11, **said).label == "a"
    assert not {10, 13} & set(tgc.suggest(graph, 4, table, **said).nodes)
    assert tgc.score(result, table, **said).scored == 2
    assert tgc.score(result, SPLIT, labels=table, **said).scored == 2
    jobs = [{"command": command, "labels": table, **said} for command in ("label", "cut")]
    assert [list(done.classes) for done in tgc.batch(graph, jobs).values()] == [["a", "b"]] * 2


@indexed_forms
def test_an_index_may_hold_the_nodes(form, graph):
    people = pd.DataFrame({"team": ["b", "a"], "age": [30.5, 41.5]}, index=[13, 10])
    assert tgc.label(graph, form(people[["team"]])).to_dict() == SPLIT
    assert tgc.label(graph, form(people), label_columns="team").to_dict() == SPLIT
    named = people.rename(columns={"team": "label"})[["age", "label"]]
    for frame in (named, named.rename_axis("who"), named.rename_axis("id")):
        assert tgc.label(graph, form(frame)).to_dict() == SPLIT


def test_a_mark_that_is_passed_holds_for_every_form(graph):
    given = pd.Series({10: 5, 11: 0, 13: 6}, name="label").rename_axis("node")
    frame = given.reset_index()
    array = given.reindex(graph.nodes, fill_value=0).to_numpy()
    for labels in (given, given.to_dict(), frame, as_csv(frame), array, frame.astype(float)):
        for mark in (0, "0"):
            result = tgc.label(graph, labels, unlabelled=mark)
            assert result.to_dict() == {10: 5, 11: 5, 12: 6, 13: 6}


@forms
def test_minus_one_in_a_table_is_a_class(form, graph):
    def labels(*values):
        return form(pd.DataFrame({"node": [10, 11, 12, 13], "label": values}))

    assert list(tgc.label(graph, labels(-1, -1, 1, 1)).classes) == [-1, 1]
    with pytest.warns(tgc.TgcWarning, match="unlabelled=-1"):
        assert list(tgc.label(graph, labels(0, -1, 1, 2)).classes) == [-1, 0, 1, 2]
    assert list(tgc.label(graph, labels(0, -1, 1, 2), unlabelled=-1).classes) == [0, 1, 2]
    assert list(tgc.label(graph, labels(0, -1, 1, 2), unlabelled=None).classes) == [-1, 0, 1, 2]


@pytest.mark.parametrize("form", [pd.DataFrame, as_csv, as_parquet])
@pytest.mark.parametrize("classes", [(0, 1), (-1, 1), (1.0, 2.0), ("a", "b")])
def test_unreached_nodes_of_a_result_stay_unlabelled(form, classes, graph):
    first = tgc.label(graph, dict(zip((10, 13), classes, strict=True)))
    table = form(first.to_frame())
    again = tgc.label(graph, table)
    assert list(again.codes) == [0, 0, 1, 1, -1, -1]
    assert tgc.score(table, table).scored == 4
    assert tgc.score(table, graph=graph).unclustered == 2
    assert len(tgc.label(graph, table, start_result=table).flipped) == 0


def test_bipartite_sources_agree():
    pairs = pd.DataFrame({"source": [0, 1, 2, 2], "target": [0, 0, 1, 2]})
    block = sparse.coo_array((np.ones(4), (pairs.source, pairs.target)))
    graphs = [tgc.Graph(data, bipartite=True) for data in (pairs, as_csv(pairs), block.tocsc())]
    graphs.append(tgc.Graph.from_edges(pairs.source, pairs.target, bipartite=True))
    graphs.append(tgc.Graph.from_matrix(pd.DataFrame(block.toarray())[::-1], bipartite=True))
    graphs[0].save("two.tgc")
    graphs += [pickle.loads(pickle.dumps(graphs[1])), tgc.Graph("two.tgc")]
    expected = sparse.block_array([[None, block], [block.T, None]]).toarray()
    for graph in graphs:
        assert list(graph.nodes) == [0, 1, 2, 0, 1, 2]
        assert list(graph.sides) == ["source"] * 3 + ["target"] * 3
        np.testing.assert_array_equal(graph.to_scipy().toarray(), expected)


@pytest.mark.parametrize("form", [pd.DataFrame, as_csv, as_parquet])
def test_a_side_goes_with_its_node(form):
    graph = tgc.Graph([(7, 7), (8, 7), (9, 8)], bipartite=True)
    labels = form(pd.DataFrame({"node": [7, 8], "side": ["source", "target"], "y": ["a", "b"]}))
    result = tgc.label(graph, labels)
    expected = {7: "a", 8: "a", 9: "b", (7, "target"): "a", (8, "target"): "b"}
    assert result.to_dict() == tgc.label(graph, expected).to_dict() == expected
    assert [tgc.explain(graph, labels, 8, side=s).label for s in ("source", "target")] == ["a", "b"]
    assert tgc.explain(graph, labels, 8, side="target", result=result).label == "b"
    assert list(tgc.suggest(graph, 3, labels).to_frame().columns) == ["node", "score", "side"]
    frame = pickle.loads(pickle.dumps(result)).to_frame()
    assert frame.columns[-1] == "side"
    table = form(frame[::-1])
    assert tgc.score(table, expected).accuracy == tgc.score(expected, table).accuracy == 1
    assert tgc.score(table, graph=graph).disconnected == 0
    for given in (result, table):
        graph.save("two.graphml", result=given)
        assert [label for _, label in nx.read_graphml("two.graphml").nodes("class")] == list(
            "aabab"
        )


def test_features_name_sources_unless_they_have_sides():
    graph = tgc.Graph([(7, 7), (8, 7), (9, 8)], bipartite=True)
    rows = pd.DataFrame({"node": [7, 8, 10], "x": [0.5, 1.5, 2.5]})
    wider = tgc.Features(graph, pd.concat([rows[:2], rows[:1].assign(node=9)]).set_index("node"))
    assert (wider.added_nodes, wider.nodes_without) == (0, 2)
    with pytest.warns(tgc.TgcWarning, match="add nodes"):
        wider = tgc.Features(graph, rows.assign(side=["source", "target", "target"])).graph
    assert list(wider.nodes) == [7, 8, 9, 7, 8, 10]
    assert list(wider.sides) == ["source"] * 3 + ["target"] * 3


def test_the_plot_command_takes_the_flags(graph, capsys):
    EDGES[["w", "u", "v"]].to_csv("edges.csv", index=False)
    tgc.label(graph, SPLIT).to_frame().to_csv("result.csv", index=False)
    Path("known.csv").write_text("a,10\nNA,11\nb,13\nb,99\n")
    flags = "--columns u,v,w --labels known.csv --label-columns 2,1 --label-header no"
    command = f"labelling result.csv --graph edges.csv -o out.svg {flags}".split()
    assert run(command) == 3
    assert "--skip-unknown" in capsys.readouterr().err
    assert run([*command, "--skip-unknown", "--unlabelled", "NA"]) == 0
    assert not capsys.readouterr().err


@pytest.mark.parametrize("index", [[0, 1], [3, 1]])
def test_unknown_ids_do_not_turn_an_index_into_the_nodes(index):
    frame = pd.DataFrame({"user": [70, 80], "label": ["a", "b"]}, index)
    with pytest.raises(tgc.InputError, match="70"):
        tgc.label([(0, 1), (1, 2), (2, 3)], frame)
