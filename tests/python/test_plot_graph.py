"""The two pictures of a graph: the layout of its nodes, and the graph of its clusters."""

import itertools
import random
import sys
from collections import Counter

import igraph
import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import tgc
from tgc import _layout

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    pyplot.close("all")


def blocks(sizes, degree=8, mixing=0.1):
    """Planted blocks with random weights, and each node's block."""
    chance, sizes = np.random.default_rng(0), np.array(sizes)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    sources = np.repeat(np.arange(len(truth)), degree // 2)
    own = (np.cumsum(sizes) - sizes)[truth[sources]] + chance.integers(sizes[truth[sources]])
    strays = chance.random(len(own)) < mixing
    targets = np.where(strays, chance.integers(len(truth), size=len(own)), own)
    kept = sources != targets
    weights = chance.uniform(1, 2, kept.sum())
    return tgc.Graph.from_edges(sources[kept], targets[kept], weights, nodes=len(truth)), truth


def of_edges(edges, nodes):
    return tgc.Graph.from_edges(*np.reshape(edges, (-1, 2)).astype(int).T, nodes=nodes)


def filled(places, cells=20):
    """The share of the cells of the frame that hold a node."""
    return np.mean(np.histogram2d(*places.T, cells)[0] > 0)


def edge_length(graph, places):
    """The median, over that of random pairs."""
    sources, targets, _ = graph.edges()
    others = np.random.default_rng(0).permutation(targets)
    near, far = (np.linalg.norm(places[sources] - places[to], axis=1) for to in (targets, others))
    return np.median(near) / np.median(far)


def overlap(boxes):
    return any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("refined", [20_000, 600], ids=["whole", "contracted"])
def test_blocks_with_whiskers_fill_the_frame_and_keep_apart(refined, monkeypatch):
    """The whiskers would take the first eigenvectors, and leave the blocks in one spot."""
    monkeypatch.setattr(_layout, "_MOST_REFINED", refined)
    core, truth = blocks([250] * 8)
    paths = [[start, *range(2000 + 15 * start, 2015 + 15 * start)] for start in range(4)]
    whiskers = [edge for path in paths for edge in itertools.pairwise(path)]
    graph = of_edges([*np.column_stack(core.edges()[:2]), *whiskers], 2060)
    places = _layout.layout(graph)
    assert edge_length(graph, places) < 0.25
    assert filled(places[:2000]) > 0.3
    nearest = KDTree(places[:2000]).query(places[:2000], 2)[1][:, 1]
    assert np.mean(truth[nearest] == truth) > 0.85


def test_a_grid_is_not_torn_into_clusters():
    graph = tgc.Graph(igraph.Graph.Lattice([40, 40], circular=False))
    places = _layout.layout(graph)
    sources, targets, _ = graph.edges()
    lengths = np.linalg.norm(places[sources] - places[targets], axis=1)
    assert np.quantile(lengths, 0.99) < 0.1 * np.ptp(places, axis=0).max()
    assert filled(places) > 0.5


@pytest.mark.parametrize("factor", [1e-200, 1, 1e200])
def test_weights_decide_what_is_near(factor):
    sources, targets = np.triu_indices(90, 1)
    weights = factor * np.where(sources % 3 == targets % 3, 1, 0.01)
    places = _layout.layout(tgc.Graph.from_edges(sources, targets, weights))
    nearest = KDTree(places).query(places, 2)[1][:, 1]
    assert (nearest % 3 == np.arange(90) % 3).all()


def test_the_places_are_repeatable_and_owe_nothing_to_the_result():
    graph, truth = blocks([100] * 4)
    first = tgc.plot.labelling(truth, graph=graph).collections[0]
    random.seed(1)
    state = random.getstate()
    second = tgc.plot.labelling(np.arange(400) % 7, graph=graph).collections[0]
    np.testing.assert_array_equal(first.get_offsets(), second.get_offsets())
    assert random.getstate() == state
    igraph.Graph.Erdos_Renyi(10, 0.5)
    assert random.getstate() != state  # igraph draws from Python's generator again.


def test_components_do_not_mingle():
    edges, first = [], 0
    for size in [300, 200, 40] + [3] * 150:
        edges += itertools.pairwise(range(first, first + size))
        first += size
    graph = of_edges(edges, first + 50)
    places, components = _layout.layout(graph), graph.components()
    parts = [places[components == component] for component in range(components.max() + 1)]
    low, high = (np.array([end(part, axis=0) for part in parts]) for end in (np.min, np.max))
    meet = ((low[:, None] <= high) & (low <= high[:, None])).all(axis=2)
    np.testing.assert_array_equal(meet, np.eye(203))
    assert np.ptp(places, axis=0).max() < 2 * np.ptp(places, axis=0).min()


AWKWARD = {
    "one node": ([], 1),
    "one edge": ([(0, 1)], 2),
    "no edges": ([], 500),
    "pairs": (np.arange(4000), 4000),
    "star": ([(0, leaf) for leaf in range(1, 3000)], 3000),
    "clique": (list(itertools.combinations(range(60), 2)), 60),
    "two-sided": (list(itertools.product(range(5), range(5, 300))), 300),
}


@pytest.mark.parametrize("shape", AWKWARD)
@pytest.mark.parametrize("each", [2, 10_000], ids=["many clusters", "one cluster"])
def test_awkward_graphs_show_every_node_and_cluster(shape, each):
    graph = of_edges(*AWKWARD[shape])
    result = np.arange(graph.n_nodes) // each
    ax = tgc.plot.labelling(result, graph=graph)
    places = np.asarray(ax.collections[0].get_offsets())
    assert len(np.unique(places.round(3), axis=0)) == graph.n_nodes
    assert graph.n_nodes < 300 or filled(places, 10) > 0.4
    ax = tgc.plot.clusters(result, graph)
    assert len(discs_of(ax)) == min(result.max() + 1, 40)
    assert_nothing_overlaps(ax)


def test_an_empty_graph_has_an_empty_layout_and_no_clusters():
    graph = of_edges([], 0)
    ax = tgc.plot.labelling([], graph=graph)
    ax.figure.draw_without_rendering()
    assert ax.get_xlabel().startswith("0 nodes")
    with pytest.raises(tgc.InputError, match="no node has a cluster"):
        tgc.plot.clusters([], graph)


def test_a_result_on_some_named_nodes_draws_them_and_their_edges():
    graph = tgc.Graph([("d", "c"), ("c", "b"), ("b", "a"), ("a", "e")])
    ax = tgc.plot.labelling({"e": "x", "a": "x", "c": None}, graph=graph, labels={"e": "x"})
    places = dict(zip(graph.nodes, map(tuple, _layout.layout(graph)), strict=True))
    dots = ax.collections[0]
    colours = dict(zip(map(tuple, dots.get_offsets()), dots.get_facecolors(), strict=True))
    grey = {node: np.ptp(colours[places[node]][:3]) == 0 for node in "ace"}
    assert grey == {"a": False, "c": True, "e": False}
    (edge,) = ax.collections[-1].get_segments()
    assert set(map(tuple, edge)) == {places["a"], places["e"]}
    assert "1 without a label" in ax.get_xlabel()


def test_the_largest_of_many_clusters_are_named_where_they_lie():
    graph, truth = blocks(range(30, 80, 2), mixing=0.03)
    ax = tgc.plot.labelling(truth, graph=graph)
    ax.figure.draw_without_rendering()
    nodes = KDTree(_layout.layout(graph))
    named = {int(text.get_text()): nodes.query(text.get_position())[1] for text in ax.texts}
    assert set(range(20, 25)) <= set(named) <= set(range(7, 25))
    assert list(truth[list(named.values())]) == list(named)
    assert not overlap(text.get_window_extent() for text in ax.texts)
    assert "25 labels share 18 colours" in ax.get_xlabel()


def test_matplotlib_alone_still_draws_a_labelling(monkeypatch):
    monkeypatch.setitem(sys.modules, "igraph", None)
    graph, truth = blocks([100] * 3)
    with pytest.warns(tgc.TgcWarning, match="pip install igraph"):
        dots = tgc.plot.labelling(truth, graph=graph).collections[0]
    places = np.asarray(dots.get_offsets())
    nearest = KDTree(places).query(places, 2)[1][:, 1]
    assert np.mean((dots.get_facecolors()[nearest] == dots.get_facecolors()).all(axis=1)) > 0.9
    with pytest.raises(ImportError, match="pip install igraph"):
        tgc.plot.clusters(truth, graph)


def discs_of(ax):
    """By name. The key's discs are hollow, and come last."""
    discs = [disc for disc in ax.patches if disc.get_facecolor()[3]]
    return {text.get_text(): disc for text, disc in zip(ax.texts, discs, strict=False)}


def ties_of(ax):
    """Each line's width, by the names of the discs on whose rims it ends."""
    discs, lines = discs_of(ax), ax.collections[0]

    def owner(end):
        rims = {name: np.hypot(*(end - at.center)) - at.radius for name, at in discs.items()}
        (name,) = (name for name, distance in rims.items() if abs(distance) < 1e-6)
        return name

    pairs = [frozenset(map(owner, line[[0, -1]])) for line in lines.get_segments()]
    return dict(zip(pairs, lines.get_linewidths(), strict=True))


def summed_ties(graph, names):
    ties = Counter()
    for source, target, weight in zip(*graph.edges(), strict=True):
        if len(pair := frozenset([names[source], names[target]])) == 2 and None not in pair:
            ties[pair] += weight
    return ties


def assert_nothing_overlaps(ax):
    ax.figure.draw_without_rendering()
    centres, radii = [disc.center for disc in ax.patches], [disc.radius for disc in ax.patches]
    assert (pdist(centres) > [sum(pair) for pair in itertools.combinations(radii, 2)]).all()
    assert not overlap(text.get_window_extent() for text in ax.texts)
    for thing in [*ax.patches, *ax.texts]:
        assert all(ax.bbox.padded(1).contains(*at) for at in thing.get_window_extent().corners())


def test_areas_are_sizes_and_widths_are_weights_as_the_key_says():
    sizes = [40, 300, 90, 150, 60]
    graph, truth = blocks(sizes)
    names = [f"a long name {block}" for block in truth]
    ax = tgc.plot.clusters(names, graph)
    discs, widths, weights = discs_of(ax), ties_of(ax), summed_ties(graph, names)
    assert set(widths) == set(weights)
    assert ax.get_xlabel() == ""
    key = [text.get_text() for text in ax.texts[5:]]
    middle = key.index("weight")
    radii = [discs[f"a long name {block}"].radius for block in range(5)]
    areas = np.square(radii + [disc.radius for disc in ax.patches[5:]])
    np.testing.assert_allclose(areas / areas[0] * 40, [*sizes, *map(float, key[1:middle])])
    drawn = np.array([*widths.values(), *(line.get_linewidth()[0] for line in ax.collections[1:])])
    expected = np.array([*map(weights.get, widths), *map(float, key[middle + 1 :])])
    np.testing.assert_allclose(drawn / drawn.max(), expected / expected.max(), atol=0.02)
    assert_nothing_overlaps(ax)


@pytest.mark.parametrize("inches", [None, (4, 3)])
def test_the_note_counts_what_is_left_out(inches):
    graph, truth = blocks(range(10, 70), mixing=0.3)
    names = [None if block < 2 else str(block) for block in truth]
    ax = inches and pyplot.subplots(figsize=inches)[1]
    ax = tgc.plot.clusters(names, graph, most=30, ax=ax)
    assert set(discs_of(ax)) == set(map(str, range(30, 60)))
    weights = summed_ties(graph, [str(block) if block >= 30 else None for block in truth])
    drawn = set(ties_of(ax))
    assert {pair for pair, _ in weights.most_common(45)} <= drawn
    for name in discs_of(ax):
        assert set([pair for pair, _ in weights.most_common() if name in pair][:2]) <= drawn
    hidden = sum(weights[pair] for pair in set(weights) - drawn) / weights.total()
    clusters, nodes, ties = ax.get_xlabel().splitlines()
    assert f"28 smallest of 58 clusters, with {sum(range(12, 40)) / len(truth):.0%}" in clusters
    assert f"21 of {len(truth):,}" in nodes
    assert f"{len(weights) - len(drawn)} of the {len(weights)} ties" in ties
    assert f"{hidden:.0%} of their weight" in ties
    assert_nothing_overlaps(ax)


def test_ties_go_round_the_discs_in_their_way():
    graph, truth = blocks([60] * 9, mixing=0.3)
    ax = tgc.plot.clusters(truth, graph)
    points = np.vstack([line[1:-1] for line in ax.collections[0].get_segments()])
    for disc in discs_of(ax).values():
        assert np.linalg.norm(points - disc.center, axis=1).min() > disc.radius


@pytest.mark.parametrize(
    ("result", "most", "cause"),
    [
        ([0, 1], 0, "most must be"),
        ([0, 1], 2.5, "most must be"),
        ([-1, -1], 5, "no node has a cluster"),
        ({0: 0, 7: 1}, 5, "'7' is unknown"),
    ],
)
def test_the_graph_of_clusters_refuses(result, most, cause):
    with pytest.raises(ValueError, match=cause):
        tgc.plot.clusters(result, [(0, 1)], most=most)
