import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import tgc


@pytest.fixture(scope="module")
def documents():
    """Weighted words on two topics, in 2^20 columns; the topics; and two labels of each."""
    random = np.random.default_rng(0)
    truth = np.arange(200) % 2
    words = (2000 ** random.random((200, 30))).astype(int) + 500_000 * truth[:, None]
    rows = np.repeat(np.arange(200), 30)
    matrix = sparse.csr_array((random.random(6000) + 0.5, (rows, words.ravel())), (200, 2**20))
    return matrix, truth, np.where(np.arange(200) < 4, truth, -1)


def weights(points, **options):
    return tgc.Graph.from_points(points, **options).to_scipy().toarray()


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_neighbours_are_scikit_learns(documents, metric):
    matrix = documents[0]
    search = NearestNeighbors(n_neighbors=10, algorithm="brute")
    lengths, lists = search.fit(normalize(matrix) if metric == "cosine" else matrix).kneighbors()
    expected = tgc.Graph.from_neighbours(lists, lengths).to_scipy().toarray()
    np.testing.assert_allclose(weights(matrix, metric=metric), expected, rtol=1e-9)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32])
def test_every_form_gives_the_dense_graph(dtype):
    dense = np.random.default_rng(1).poisson(0.1, (40, 90)).astype(dtype)
    expected = weights(dense)
    for form in (sparse.csr_matrix, sparse.csc_array, sparse.coo_array):
        sparse.save_npz("m.npz", form(dense))
        np.testing.assert_array_equal(weights("m.npz"), expected)
    for form in (sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse.dok_array):
        np.testing.assert_array_equal(weights(form(dense)), expected)
    np.savez("m.npz", dense)
    np.testing.assert_array_equal(weights("m.npz"), expected)


def test_bad_matrices_are_named():
    def refused(points, cause):
        with pytest.raises(tgc.InputError, match=cause):
            tgc.Graph.from_points(points, 1)

    matrix = sparse.csr_array([[1, 0, 2], [0, np.nan, 0]])
    refused(matrix, "row 1, column 1 .* NaN")
    refused(matrix.astype(complex), "real numbers")
    sparse.save_npz("m.npz", matrix)
    refused("m.npz", "m.npz: row 1, column 1 .* NaN")
    Path("cut.npz").write_bytes(Path("m.npz").read_bytes()[:-30])
    refused("cut.npz", "cut off")
    matrix.indices[2] = 3
    refused(matrix, "row 1 .* column 3")
    sparse.save_npz("m.npz", matrix)
    refused("m.npz", "row 1, column 3 lies outside")
    sparse.save_npz("m.npz", sparse.coo_array((2_000_000_000, 5)))
    refused("m.npz", "2000000000 rows for only 0 entries")
    np.savez("m.npz", X=np.eye(2), y=[0, 1])
    refused("m.npz", "save the points alone")


@pytest.mark.filterwarnings("ignore:.*too few to calibrate")
def test_an_empty_document_has_no_class(documents):
    matrix, truth, labels = documents
    matrix = sparse.vstack([matrix, sparse.csr_array((1, matrix.shape[1]))], format="csr")
    model = tgc.GraphCutClassifier(metric="cosine")
    with pytest.warns(tgc.TgcWarning) as caught:
        model.fit(matrix, [*labels, -1])
    assert "1 of 201 points are all zeros" in str(caught[0].message)
    np.testing.assert_array_equal(model.transduction_, [*truth, -1])
    with pytest.warns(tgc.TgcWarning, match="1 of 201 queries are all zeros"):
        shares = model.predict_proba(matrix)
    np.testing.assert_array_equal(shares[:-1].argmax(axis=1), truth)
    np.testing.assert_allclose(shares[-1], 0.5, atol=0.05)


@pytest.mark.filterwarnings("ignore::tgc.TgcWarning")
def test_an_empty_document_leaves_the_embedding_of_the_others_alone(documents):
    topic = documents[0][::2]
    padded = sparse.vstack([sparse.csr_array((1, topic.shape[1])), topic])
    embed = tgc.SpectralEmbedding(metric="cosine").fit_transform
    np.testing.assert_allclose(embed(padded), np.vstack([[0, 0], embed(topic)]))


def test_dense_queries_may_be_as_wide_as_the_sparse_points(documents):
    matrix, truth, labels = documents
    model = tgc.GraphCutClassifier("rbf", gamma=0.1, method="harmonic").fit(matrix, labels)
    np.testing.assert_array_equal(model.predict(matrix[:2].toarray()), truth[:2])


def test_the_command_line_takes_a_matrix_as_points_only_when_asked(documents, cli, build):
    matrix, truth, _ = documents
    sparse.save_npz("words.npz", matrix)
    Path("labels.csv").write_text("node,label\n0,0\n1,1\n2,0\n3,1\n")
    printed = cli("label", "words.npz", "--metric", "cosine", "--labels", "labels.csv")
    assert printed["label"] == list(map(str, truth))
    failed = subprocess.run(
        [build / "bin/tgc", "graph", "words.npz"], capture_output=True, text=True, check=False
    )
    assert "use --format points" in failed.stderr

    sparse.save_npz("square.npz", sparse.csr_array(np.diag([1.0, 2, 3], 1)))
    assert len(cli("graph", "square.npz")["source"]) == 3
    assert len(cli("graph", "square.npz", "--format", "points")["source"]) == 6
