import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import manifold
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import tgc

pytestmark = pytest.mark.filterwarnings("ignore::tgc.TgcWarning")


def exemptions(estimator):
    if isinstance(estimator, tgc.GraphCutClassifier):
        # scikit-learn exempts its own semi-supervised estimators by name.
        return {"check_classifiers_classes": "-1 means no label, so it cannot be a class"}
    return {}


@parametrize_with_checks(
    [
        tgc.GraphCutClassifier(),
        tgc.AllNodesClustering(),
        tgc.SpectralClustering(2),
        tgc.SpectralEmbedding(),
    ],
    expected_failed_checks=exemptions,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_the_classifier_is_tgc_label(moons):
    model = tgc.GraphCutClassifier().fit(moons.points, moons.labels)
    expected = tgc.label(tgc.Graph.from_points(moons.points), moons.labels)
    np.testing.assert_array_equal(model.transduction_, expected.labels)
    np.testing.assert_allclose(model.label_distributions_.sum(axis=1), 1)
    fresh = tgc.generate("moons", 500, noise=0.08, seed=9)
    assert model.score(fresh.points, fresh.truth) > 0.98


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_names_as_classes_in_a_pipeline(blobs, form, metric):
    points, truth, labels = blobs
    names = np.array(["10", "9", "b", -1], object)  # NumPy and tgc order these differently.
    scaler = StandardScaler(with_mean=False)
    model = make_pipeline(scaler, tgc.GraphCutClassifier(metric=metric))
    model.fit(form(points), names[labels])
    np.testing.assert_array_equal(model[-1].transduction_, names[truth])
    np.testing.assert_array_equal(model.predict(form(points + 0.1)), names[truth])


@pytest.mark.parametrize(
    "names", [np.array([0, 1, 2, -1]), np.array([*"abc", "-1"]), np.array([*"abc", -1], object)]
)
def test_the_score_leaves_out_unlabelled_samples(blobs, names):
    points, _, labels = blobs
    model = tgc.GraphCutClassifier().fit(points, names[labels])
    assert model.score(points, names[labels]) == 1
    one_wrong = names[np.r_[1, labels[1:]]]
    assert model.score(points, one_wrong) == pytest.approx(5 / 6)
    assert model.score(points, one_wrong, [5] + [1] * 149) == pytest.approx(1 / 2)
    with pytest.warns(tgc.TgcWarning, match="labels no sample"):
        assert model.score(points[6:], names[labels[6:]]) == 0
    with pytest.raises(ValueError, match="inconsistent numbers"):
        model.score(points, names[labels[1:]])


def test_a_grid_search_finds_the_better_graph_even_past_a_fold_with_no_label(moons):
    points, truth = moons.points[::4], moons.truth[::4]
    order = np.random.default_rng(0).permutation(500)
    labels = np.where(np.isin(np.arange(500), np.r_[:20, 200:220]), truth[order], -1)
    model, folds = tgc.GraphCutClassifier(), KFold(3)
    scores = cross_val_score(model, points[order], labels, cv=folds, error_score="raise")
    assert scores.tolist() == [1, 1, 0]
    grid = GridSearchCV(model, {"n_neighbors": [300, 10]}, cv=folds).fit(points[order], labels)
    assert grid.best_params_ == {"n_neighbors": 10}


def test_frames_and_series_are_matched_by_position(blobs):
    points, truth, labels = blobs
    random = np.random.default_rng(0)
    X = pd.DataFrame(points, index=random.permutation(150))
    y = pd.Series(labels, index=random.permutation(150))
    model = tgc.GraphCutClassifier()
    np.testing.assert_array_equal(model.fit(tgc.Graph.from_points(X), y).transduction_, truth)
    np.testing.assert_array_equal(model.fit(X, y).transduction_, truth)
    assert model.score(X, y) == 1
    for given in (X, tgc.Graph.from_points(X)):
        assert adjusted_rand_score(truth, tgc.SpectralClustering(3).fit_predict(given)) == 1


def test_sparse_and_dense_points_agree(blobs):
    points, _, labels = blobs
    dense, packed = (
        tgc.GraphCutClassifier().fit(form(points), labels).predict_proba(form(points / 3))
        for form in (np.array, sparse.csr_array)
    )
    np.testing.assert_allclose(dense, packed, atol=1e-4)


def test_rbf_is_its_precomputed_kernel(blobs):
    points, truth, labels = blobs
    kernel = rbf_kernel(points, gamma=0.1)
    direct = tgc.GraphCutClassifier("rbf", gamma=0.1, method="harmonic").fit(points, labels)
    for graph in (kernel, sparse.csr_array(kernel), tgc.Graph(kernel)):
        given = tgc.GraphCutClassifier("precomputed", method="harmonic").fit(graph, labels)
        np.testing.assert_array_equal(given.transduction_, truth)
        np.testing.assert_allclose(given.predict_proba(kernel), direct.predict_proba(points), 1e-3)


def test_the_classifier_takes_a_graph_beside_its_features():
    edges = [(0, 1), (1, 2), (2, 4), (4, 5)]
    X = np.random.default_rng(0).normal(size=(7, 3))
    y = np.array([0, -1, -1, -1, -1, 1, 1])
    model = tgc.GraphCutClassifier().fit(X, y, graph=edges)
    expected = tgc.label(edges, y, features=X)
    np.testing.assert_array_equal(model.transduction_, expected.labels)
    assert model.feature_weight_ == expected.feature_weight
    assert model.n_features_in_ == 3
    with pytest.raises(tgc.InputError, match="in their order"):
        model.fit(pd.DataFrame(X)[::-1], y, graph=edges)
    with pytest.raises(tgc.UsageError, match="cannot be a graph too"):
        tgc.GraphCutClassifier("precomputed").fit(X, y, graph=edges)


def test_an_unreached_sample_has_no_class(blobs):
    points, truth, labels = blobs
    model = tgc.GraphCutClassifier().fit(points, np.where(labels == 0, -1, labels))
    np.testing.assert_array_equal(model.transduction_, np.where(truth == 0, -1, truth))
    np.testing.assert_allclose(model.label_distributions_[truth == 0], 0.5)


@pytest.mark.parametrize("model", [tgc.AllNodesClustering(0.6), tgc.SpectralClustering(3)])
def test_clusters(blobs, model):
    assert adjusted_rand_score(blobs[1], model.fit_predict(blobs[0])) == 1


def test_the_embedding_is_scikit_learns(moons):
    kernel = rbf_kernel(moons.points[:300], gamma=5)
    np.fill_diagonal(kernel, 0)
    ours, theirs = (
        module.SpectralEmbedding(3, affinity="precomputed").fit_transform(kernel)
        for module in (tgc, manifold)
    )
    np.testing.assert_allclose(np.abs(ours), np.abs(theirs), atol=1e-5)


def test_a_fit_with_features_labels_new_nodes_even_after_pickling():
    made = tgc.generate("blocks", 900, blocks=3, degree=8, across=0.25, per_class=10)
    random = np.random.RandomState(0)
    X = 0.4 * random.randn(3, 20)[made.truth] + random.randn(900, 20)
    names = np.array(["pear", "10", "9"])
    y = np.where(made.labels >= 0, names[made.labels], "-1")
    matrix, old, new = made.graph.to_scipy(), slice(0, 700), slice(700, None)
    model = tgc.GraphCutClassifier().fit(X[old], y[old], graph=matrix[old, old])

    def right(predicted):
        return np.mean(predicted == names[made.truth[new]])

    scores = model.predict_proba(X[new], matrix[new, old])
    assert right(model.classes_[scores.argmax(axis=1)]) > right(model.predict(X[new])) + 0.05
    rerun = tgc.GraphCutClassifier().fit(X, y, graph=matrix).transduction_[new]
    assert right(model.predict(X[new], matrix[new, old].toarray())) > right(rerun) - 0.05
    again = pickle.loads(pickle.dumps(model))
    assert np.array_equal(again.predict_proba(X[new], matrix[new, old]), scores)
    with pytest.raises(tgc.InputError, match="must be 700, not 900"):
        model.predict(X[new], matrix[new])
    with pytest.raises(tgc.UsageError, match="edges apply only"):
        model.fit(X[old], y[old]).predict(X[new], matrix[new, old])


def test_the_recall_reaches_the_search():
    points = np.random.default_rng(0).standard_normal((1000, 8))
    exact = tgc.Graph.from_points(points, search="exact").to_scipy()

    def found(recall):
        graph = tgc.Graph.from_points(points, search="approximate", recall=recall)
        return graph.to_scipy().multiply(exact).nnz / exact.nnz

    assert 0.6 <= found(0.6) < 0.9 < found(0.98) <= found(1) == 1
    assert tgc.SpectralEmbedding(recall=0.9).fit(points[:50])._affinity.recall == 0.9
    with pytest.raises(tgc.UsageError, match="recall must be above 0"):
        tgc.SpectralEmbedding(recall=98).fit(points)
