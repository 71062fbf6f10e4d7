"""A quick guard on the accuracy of `label` and `cluster`.

Each case is one on which some stages earn well over the margin, and its docstring names them. The
number beside it is what it measured. A change that improves a case should raise that number.
"""

from functools import cache

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_mutual_info_score, roc_auc_score

import tgc

# Each margin is at least twice what a harmless change lowered any case by. For `label` those were a
# few percent on its rates and tolerances, and for `cluster` other seeds.
ACCURACY_MARGIN = 1.0  # In points of the percentage right.
AMI_MARGIN = 0.02
CUT_MARGIN = 0.01  # As a share of the normalized cut.

# NumPy keeps the draws of RandomState the same in every version, unlike those of default_rng.
Random = np.random.RandomState


@cache
def digits():
    points, truth = load_digits(return_X_y=True)
    return tgc.Graph.from_points(points, knn=10), truth


def planted(nodes, blocks, degree, across, seed=0):
    made = tgc.generate("blocks", nodes, blocks=blocks, degree=degree, across=across, seed=seed)
    return made.graph, made.truth


def joined(sources, targets):
    matrix = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)))
    matrix.resize(2 * [max(matrix.shape)])
    return tgc.Graph((matrix + matrix.T).sign())


def cliques(sizes, stray):
    """Classes made of 5-cliques, as co-authors form. Each node has one more edge, which goes to
    any node with the chance `stray`, and otherwise stays in its class."""
    random = Random(0)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    nodes = np.arange(len(truth))
    within = np.searchsorted(truth, truth) + random.randint(np.array(sizes)[truth])
    extra = np.where(random.rand(len(nodes)) < stray, random.permutation(nodes), within)
    mates = [nodes // 5 * 5 + (nodes + step) % 5 for step in (1, 2)]
    return joined(np.tile(nodes, 3), np.concatenate([extra, *mates])), truth


def draw(truth, per_class, seed):
    random = Random(seed)
    labels = np.full(len(truth), -1)
    for label in np.unique(truth):
        labels[random.choice(np.flatnonzero(truth == label), per_class, replace=False)] = label
    return labels


def right(graph, truth, labels, sized=False, features=None):
    """The percentage of nodes that `label` gets right."""
    sizes = np.bincount(truth).tolist()
    class_sizes = dict(enumerate(sizes)) if sized else None
    result = tgc.label(graph, labels, class_sizes=class_sizes, features=features)
    assert result.gap <= 1e-3
    assert not sized or result.class_counts.tolist() == sizes
    return 100 * np.mean(result.labels == truth)


def mean_right(graph, truth, per_class, draws, sized=False):
    return np.mean([right(graph, truth, draw(truth, per_class, s), sized) for s in range(draws)])


def digits_from_four_labels():
    """The folds and the calibration."""
    return mean_right(*digits(), per_class=4, draws=4)


def digits_with_sizes():
    """MBO under sizes, and its schedule for tight sizes."""
    return mean_right(*digits(), per_class=1, draws=4, sized=True)


def faint_blocks():
    """MBO, and the schedule for a graph that mixes fast."""
    return mean_right(*planted(3000, 6, 20, 0.35), per_class=3, draws=4)


def uneven_classes():
    """The folds, the calibration, the accuracy of the solves, and MBO's pull toward its prior."""
    return mean_right(*cliques([1500, 500, 250, 100], 0.3), per_class=25, draws=4)


def uneven_classes_with_sizes():
    """The shifts toward the sizes, and the schedule for tight sizes."""
    return mean_right(*cliques([1500, 500, 250, 100], 0.3), per_class=3, draws=4, sized=True)


def wrong_labels():
    """The near walks, and the disagreement of their folds."""
    graph, truth = cliques(6 * [500], 0.4)
    random = Random(1)
    noisy = np.where(random.rand(len(truth)) < 0.3, random.permutation(truth), truth)
    return np.mean([right(graph, truth, draw(noisy, 20, seed)) for seed in range(4)])


def small_arc():
    """The loose cut. A median, since one near tie can decide a whole arc."""
    arcs = [tgc.generate("yin-yang", second=50, noise=0.08, seed=seed) for seed in range(7)]
    return np.median([right(made.graph, made.truth, made.labels) for made in arcs])


def right_on_moons(noise, per_class, count):
    moons = [
        tgc.generate("moons", 1000, noise=noise, per_class=per_class, seed=seed)
        for seed in range(count)
    ]
    return np.mean([right(made.graph, made.truth, made.labels) for made in moons])


def clear_moons():
    """The final cuts."""
    return right_on_moons(0.13, per_class=5, count=12)


def right_with_features(graph, truth, rows, per_class):
    features = tgc.Features(graph, rows)
    draws = [draw(truth, per_class, seed) for seed in range(3)]
    return np.mean([right(graph, truth, labels, features=features) for labels in draws])


def halves_of_digits():
    """The kernel regression, and the weights. Each source sees half of the picture."""
    points, truth = load_digits(return_X_y=True)
    graph = tgc.Graph.from_points(points[:, :32], knn=5)
    return right_with_features(graph, truth, points[:, 32:], per_class=10)


def topics():
    """The scaling of counts, the directions, the smoothing and the self-training."""
    graph, truth = planted(2000, 5, 6, 0.4)
    random = Random(0)
    words = (1000 ** random.rand(2000, 20)).astype(int)  # They follow Zipf's law.
    on_topic = random.rand(2000, 20) < 0.12
    words = np.where(
        on_topic, 300 + 5 * random.randint(40, size=words.shape) + truth[:, None], words
    )
    counts = sparse.csr_matrix((np.ones(words.size), (np.arange(words.size) // 20, words.ravel())))
    return right_with_features(graph, truth, counts, per_class=1)


def long_strip():
    """The far walks, whose rate must fall with the distance from the labels."""
    nodes = np.arange(6000)
    graph = joined(np.r_[nodes[1:], nodes[2:]], np.r_[nodes[:-1], nodes[:-2]])
    truth = nodes // 2000
    return right(graph, truth, np.where(nodes % 2000 == 1000, truth, -1))


def ami(graph, truth, k=None, **options):
    return adjusted_mutual_info_score(truth, tgc.cluster(graph, k, **options).labels)


def all_nodes_on_digits():
    """The pieces, the seeds' sets and the way back."""
    return np.mean([ami(*digits(), seed=seed) for seed in range(3)])


def all_nodes_on_digits_whole():
    """The default balance, PageRank over the whole graph, and the seeds' sets."""
    return ami(*digits(), cuts="whole")


def all_nodes_on_digits_locally():
    """PageRank by pushes, and the ranking of the sets."""
    return np.mean([ami(*digits(), cuts="local", seed=seed) for seed in range(3)])


def all_nodes_on_tiny_blocks():
    """The sweep cut, the fitted resolution, the Louvain method and the last moves of nodes."""
    return np.mean([ami(*planted(3000, 200, 8, 0.35, seed), cuts="local") for seed in range(2)])


def all_nodes_with_too_much_room():
    """The splitting of a set that holds several clusters."""
    return ami(*planted(1200, 12, 10, 0.002), balance=0.7)


def spectral_on_digits():
    """The eigenvectors."""
    return ami(*digits(), k=10)


def spectral_on_sparse_blocks():
    """The regularisation."""
    return ami(*planted(1000, 4, 4, 0.1), k=4)


def mean_cut(graphs, k):
    return np.mean([tgc.cluster(graph, k, regularisation=0).normalized_cut for graph in graphs])


def moons_in_two():
    """The sweep cut, and the minimum cuts that improve it."""
    return mean_cut([tgc.generate("moons", 1500, noise=0.25, seed=s).graph for s in range(4)], 2)


def digits_in_three():
    """The spare eigenvectors, and the merging of their clusters."""
    return mean_cut([digits()[0]], 3)


def digits_in_six():
    """Lloyd's iteration."""
    return mean_cut([digits()[0]], 6)


def blocks_in_eight():
    """The first centres, and the moves of single nodes."""
    return mean_cut([planted(800, 8, 10, 0.3, seed)[0] for seed in range(3)], 8)


@pytest.mark.parametrize(
    ("case", "measured"),
    [
        (digits_from_four_labels, 96.4),
        (digits_with_sizes, 88.8),
        (faint_blocks, 88.6),
        (uneven_classes, 92.5),
        (uneven_classes_with_sizes, 98.7),
        (wrong_labels, 88.7),
        (small_arc, 100.0),
        (clear_moons, 99.2),
        (halves_of_digits, 91.2),
        (topics, 88.1),
        (long_strip, 99.8),
    ],
)
def test_label_is_as_accurate(case, measured):
    assert case() >= measured - ACCURACY_MARGIN


def test_no_cut_collapses_a_class():
    # It measured 82. A cut with too little fidelity, or a loose cut that is always kept, gets 53 at
    # most. The floor is low, since a near tie can decide whether one graph's loose cut is kept.
    assert right_on_moons(0.2, per_class=2, count=6) >= 75


@pytest.mark.filterwarnings("ignore:.*unreached")  # A few nodes are cut off from all labels.
def test_label_tells_apart_the_classes_that_share_a_lane():
    # It measured 99.2, and 98.4 without the neighbours' vote. Harmless changes did not move it.
    assert mean_right(*planted(8000, 200, 12, 0.15), per_class=1, draws=1) >= 98.8


def test_confidence_ranks_the_errors_last():
    graph, truth = planted(3000, 6, 20, 0.35)
    results = [tgc.label(graph, draw(truth, 3, seed)) for seed in range(4)]
    # It measured 0.78, and a confidence that knew nothing would get 0.5.
    assert np.mean([roc_auc_score(r.labels == truth, r.confidence) for r in results]) >= 0.72


@pytest.mark.parametrize(
    ("case", "measured"),
    [
        (all_nodes_on_digits, 0.925),
        (all_nodes_on_digits_whole, 0.925),
        (all_nodes_on_digits_locally, 0.934),
        (all_nodes_on_tiny_blocks, 0.839),
        (all_nodes_with_too_much_room, 0.939),
        (spectral_on_digits, 0.873),
        (spectral_on_sparse_blocks, 0.736),
    ],
)
def test_clusters_agree_as_well_with_the_classes(case, measured):
    assert case() >= measured - AMI_MARGIN


@pytest.mark.parametrize(
    ("case", "measured"),
    [
        (moons_in_two, 0.01852),
        (digits_in_three, 0.004342),
        (digits_in_six, 0.0253),
        (blocks_in_eight, 2.115),
    ],
)
def test_spectral_clusters_cut_as_little(case, measured):
    assert case() <= measured * (1 + CUT_MARGIN)


def test_all_nodes_improves_its_sets_and_skips_seeds():
    """The classes hardly show these two stages, since later ones make up for them."""
    graphs = [planted(1500, 30, 10, 0.35, seed)[0] for seed in range(3)]
    results = [tgc.cluster(graph, cuts="local") for graph in graphs]
    # It measured 0.47, and 0.56 without the minimum cuts.
    assert np.mean([found.normalized_cut for r in results for found in r.sets]) <= 0.5
    # It measured 195, and 253 when sets that nearly coincide do not support each other.
    assert np.mean([result.seeds for result in results]) <= 225


def test_all_nodes_leaves_no_fragments():
    graphs = [planted(1000, 3, 5, 0.1, seed)[0] for seed in range(3)]
    # It measured 0.29. Each fragment that no cluster absorbs adds about a half to its own graph's.
    assert np.mean([tgc.cluster(graph).normalized_cut for graph in graphs]) <= 0.7
