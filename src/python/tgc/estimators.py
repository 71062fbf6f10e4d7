"""Estimators for scikit-learn.

They share these parameters:

    kernel or affinity: "knn" (or "nearest_neighbors") joins each row of X to its `n_neighbors`
        nearest; "rbf" joins all pairs by exp(-gamma * d^2); with "precomputed", X is a square
        matrix of weights. X may also be a `tgc.Graph`, or PyTorch Geometric's Data.
    metric: "euclidean" or "cosine".
    recall: the share of the true neighbours that the search of a large X must find; 1 finds all.
    device: "auto", "cpu" or "cuda".
    n_jobs: the threads; None or a negative number takes all.
    random_state: the seed. Results always repeat, so None stands for 0.
"""

import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from ._affinity import RECALL, Affinity
from ._arrays import Array, comes_from, on_host
from ._cluster import cluster, spectrum
from ._errors import InputError, UsageError, warn
from ._features import Features, chosen_features
from ._graph import Graph, GraphLike
from ._keywords import LabelMethod as Method
from ._keywords import PointsDevice as DeviceName
from ._keywords import PointsMetric as Metric
from ._keywords import SpectrumLaplacian as Laplacian
from ._labels import ALL_GIVEN
from ._learn import ClassSizes, LabelResult, label
from ._libraries import is_geometric
from ._new_nodes import FittedGraph
from ._nodes import text

if TYPE_CHECKING:
    # scikit-learn has no type annotations.
    class BaseEstimator:
        def __sklearn_tags__(self) -> Any: ...

    class ClassifierMixin: ...

    class ClusterMixin: ...

else:
    from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin

__all__ = ["AllNodesClustering", "GraphCutClassifier", "SpectralClustering", "SpectralEmbedding"]

Kind = Literal["knn", "nearest_neighbors", "rbf", "precomputed"]


class _OnGraph(BaseEstimator):
    _kind_parameter = "affinity"
    n_neighbors: int
    gamma: float
    metric: Metric
    recall: float = RECALL  # For a pickle that has none.
    device: DeviceName
    n_jobs: int | None
    random_state: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        kind = getattr(self, self._kind_parameter)
        tags.input_tags.pairwise = tags.input_tags.positive_only = kind == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def _store(self, parameters: dict[str, Any]) -> None:
        """Keeps a constructor's `locals()`."""
        vars(self).update({name: value for name, value in parameters.items() if name != "self"})

    def _checked(self, X: Any, *, reset: bool) -> Any:
        dtypes = (np.float64, np.float32)
        positive = self._affinity.kind == "precomputed"
        return validate_data(
            self,
            on_host(X),
            accept_sparse="csr",
            dtype=dtypes,
            reset=reset,
            ensure_min_samples=2 if reset else 1,
            ensure_non_negative=positive,
        )

    def _set_affinity(self, kind: str) -> None:
        threads = None if self.n_jobs is None or self.n_jobs < 0 else self.n_jobs
        self._affinity = Affinity(
            kind, self.n_neighbors, self.gamma, self.metric, self.device, threads, self.recall
        )

    def _fit_graph(self, X: Any) -> tuple[Any, Graph]:
        """The checked X, and its graph."""
        if is_geometric(X):
            X = Graph(X, device=self.device)
        self._set_affinity(
            "precomputed" if isinstance(X, Graph) else getattr(self, self._kind_parameter)
        )
        if isinstance(X, Graph):
            self.n_features_in_ = X.n_nodes
        else:
            X = self._checked(X, reset=True)
        return X, self._affinity.graph(X)

    def _run(self) -> dict[str, Any]:
        seed = self.random_state
        if seed is not None and not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        return {"seed": seed or 0, "threads": self._affinity.threads}


def _targets(y: ArrayLike) -> tuple[Array, Array]:
    """`y` as an array, and the mask of the samples that it labels."""
    targets = column_or_1d(on_host(y), warn=True)
    return targets, targets != ("-1" if targets.dtype.kind == "U" else -1)


def _probabilities(result: LabelResult, codes: Array, listed: Array) -> NDArray[np.float64]:
    """The classes that a node does not list share evenly what the others leave."""
    classes, reached = len(result.classes), np.flatnonzero(result.codes >= 0)
    full = np.full((len(codes), classes), 1 / classes)
    left = np.maximum(1 - listed[reached].sum(axis=1, keepdims=True), 0)
    full[reached] = left / max(classes - codes.shape[1], 1)
    full[reached[:, None], codes[reached]] = listed[reached]
    # A class that only the sizes forced on a node must lead too.
    forced = reached[codes[reached, 0] != result.codes[reached]]
    full[forced, result.codes[forced]] = 1.001 * listed[forced, 0]
    full /= full.sum(axis=1, keepdims=True)
    return full


def _distributions(graph: Graph, result: LabelResult) -> NDArray[np.float64]:
    """With no probabilities, a node's class gets its confidence, and its neighbours the rest."""
    if result.top_codes is not None and result.top_probabilities is not None:
        return _probabilities(result, result.top_codes, result.top_probabilities)
    classes, reached = len(result.classes), np.flatnonzero(result.codes >= 0)
    own = np.zeros((graph.n_nodes, classes))
    own[reached, result.codes[reached]] = 1
    shares: NDArray[np.float64] = graph.to_scipy() @ own
    totals = shares.sum(axis=1, keepdims=True)
    shares = shares / np.where(totals > 0, totals, 1) + 1 / classes
    # The node's own class must lead, even with no confidence.
    shares = np.maximum(shares, own * shares.max(axis=1, keepdims=True) * 1.001)
    shares /= shares.sum(axis=1, keepdims=True)
    confidence = result.confidence[:, None] * own.sum(axis=1, keepdims=True)
    mixed: NDArray[np.float64] = confidence * own + (1 - confidence) * shares
    return mixed


class GraphCutClassifier(ClassifierMixin, _OnGraph):
    """Semi-supervised labelling by `tgc.label`, with the interface of `LabelSpreading`.

    method, class_sizes: as for `tgc.label`. For the others, see `tgc.estimators`.

    After `fit`:
    transduction_: each sample's class, or -1 if no path joins it to a labelled one.
    confidence_: the probability that each sample's class is right.
    label_distributions_: each sample's probability of each class. With a method other than "auto",
        these two only rank the samples and the classes.
    calibration_: what those rest on, as in the report of `tgc.label`, or None.
    feature_weight_: after a fit with X and a graph, the share of the evidence that is X's, from 0
        to 1. Otherwise None.
    """

    _kind_parameter = "kernel"
    kernel: Kind
    method: Method
    class_sizes: ClassSizes | None
    _fitted_graph: FittedGraph | None = None

    def __init__(
        self,
        kernel: Kind = "knn",
        *,
        n_neighbors: int = 10,
        gamma: float = 20,
        metric: Metric = "euclidean",
        recall: float = RECALL,
        method: Method = "auto",
        class_sizes: ClassSizes | None = None,
        device: DeviceName = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _fit_features(self, X: Any, graph: GraphLike) -> tuple[Any, Features]:
        """The checked X, and its rows as the features of the graph's nodes."""
        if self.kernel == "precomputed" or isinstance(X, Graph) or is_geometric(X):
            raise UsageError("with a graph, X holds the nodes' features, and cannot be a graph too")
        self._set_affinity(self.kernel)
        graph = graph if isinstance(graph, Graph) else Graph(graph, device=self.device)
        checked = self._checked(X, reset=True)
        indexed = comes_from(X, "pandas") and not np.array_equal(X.index, np.arange(len(X)))
        features = Features(graph, X if indexed else checked)
        if indexed and X.index.tolist() != features.graph.nodes.tolist():
            raise InputError("X must have a row for each node in their order: X.loc[graph.nodes]")
        return checked, features

    def fit(self, X: Any, y: ArrayLike, graph: GraphLike = None) -> "GraphCutClassifier":
        """`y` has a class for each sample, or -1.

        graph: joins the samples, in any form that `tgc.Graph` takes. X then holds the features of
            its nodes, in their order. PyTorch Geometric's Data as X supplies both.
        """
        if y is None:
            raise InputError("GraphCutClassifier requires y to be passed, but the target y is None")
        geometric, features = is_geometric(X), None
        if graph is None and (own := chosen_features(X, None, self.method)) is not None:
            X, graph = own, X
        if graph is None:
            X, graph = self._fit_graph(X)
        else:
            X, features = self._fit_features(X, graph)
            graph = features.graph
        targets, given = _targets(y)
        if len(targets) != graph.n_nodes:
            raise InputError(f"X has {graph.n_nodes} samples, but y has {len(targets)}")
        if not given.any():
            raise InputError("y labels no sample: all are -1")
        if geometric and given.all():
            warn([ALL_GIVEN])
        check_classification_targets(targets[given])
        self.classes_, known = np.unique(targets[given], return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has only one class; to grow that class, use tgc.expand")

        # The names decide ties and appear in messages, so they are passed on as they are.
        names = self.classes_[known].tolist()
        labels = graph._nodes.keyed(given, names)
        listed: dict[str, Any] = {"probabilities": True, "top": len(self.classes_)}
        with warnings.catch_warnings():
            # It is for `predict_proba` to say.
            warnings.filterwarnings("ignore", ".* too few to calibrate")
            result = label(
                graph,
                labels,
                features=features,
                method=self.method,
                class_sizes=self.class_sizes,
                **(listed if self.method == "auto" else {}),
                **self._run(),
            )
        place = {text(name): index for index, name in enumerate(result.classes.tolist())}
        order = [place[text(name)] for name in self.classes_.tolist()]
        self.label_distributions_ = _distributions(graph, result)[:, order]
        self.confidence_ = result.confidence
        self.calibration_ = result.calibration
        self.n_iter_ = result.iterations
        self.feature_weight_ = result.feature_weight
        self.X_ = X
        self._reached = result.codes >= 0
        self._fitted_graph = None
        if features is not None:
            codes = np.where(self._reached, np.argsort(order)[result.codes], -1).astype(np.int32)
            weight = result.feature_weight or 0.0
            self._fitted_graph = FittedGraph(features, X, codes, len(order), weight)
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        if not self._reached.all():
            signed = self.transduction_.dtype.kind in "if"
            self.transduction_ = self.transduction_ if signed else self.transduction_.astype(object)
            self.transduction_[~self._reached] = -1
        return self

    def predict_proba(self, X: Any, edges: Any = None) -> NDArray[np.float64]:
        """The weighted mean of the distributions of each row's labelled neighbours.

        After a precomputed fit, X holds the weights from each new sample to the fitted ones. A row
        with no labelled neighbour gets the mean over all samples.

        After a fit with features and a graph, X holds the features of new nodes, and `edges` the
        weights from each of them to the fitted ones, if there are any. Both are then heard.
        """
        probabilities = self._predicted(X, edges)
        if self._calibration().get("cautious"):
            warn(
                ["the labels were too few to calibrate, so the probabilities are cautious guesses"]
            )
        return probabilities

    def _calibration(self) -> dict[str, Any]:
        """Released pickles lack the attribute."""
        return getattr(self, "calibration_", None) or {}

    def _predicted(self, X: Any, edges: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        queries = self._checked(X, reset=False)
        if self._fitted_graph is not None:
            # The scores predict the fitted classes, which are themselves only so often right.
            scores = self._fitted_graph.scores(queries, edges, self._affinity.threads)
            guess = 1 / len(self.classes_)
            skill = max(self._calibration().get("expected", 1) - guess, 0.01) / (1 - guess)
            mixed: NDArray[np.float64] = guess + skill * (scores - guess)
            return mixed
        if edges is not None:
            raise UsageError("edges apply only after a fit with both features and a graph")
        reached = slice(None) if self._reached.all() else np.flatnonzero(self._reached)
        if self._affinity.kind == "precomputed":
            edges = self._affinity.edges(None, queries)[:, reached]
        else:
            edges = self._affinity.edges(self.X_[reached], queries)
        known = self.label_distributions_[reached]
        votes: NDArray[np.float64] = edges @ known
        votes[votes.sum(axis=1) == 0] = known.mean(axis=0)
        votes /= votes.sum(axis=1, keepdims=True)
        return votes

    def predict(self, X: Any, edges: Any = None) -> Array:
        """Labels new samples as `predict_proba` scores them, with no new solve."""
        best = self._predicted(X, edges).argmax(axis=1)
        classes: Array = self.classes_[best]
        return classes

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict` on the samples that `y` labels. Those with -1 are left out.

        With no labelled sample it warns and gives 0. Every candidate of a search gets that 0 on
        such a fold, so their order stays as it is, but their mean scores are too low.
        """
        predicted = self.predict(X)
        targets, given = _targets(y)
        weights = np.ones(len(targets)) if sample_weight is None else on_host(sample_weight)
        check_consistent_length(predicted, targets, weights)
        weights = column_or_1d(weights)[given]
        if not weights.any():
            warn(["y labels no sample that has any weight, so the score is 0"])
            return 0.0
        return float(accuracy_score(targets[given], predicted[given], sample_weight=weights))


class AllNodesClustering(ClusterMixin, _OnGraph):
    """Clusters by a one-class cut around every sample, and finds their number by itself.

    balance, all_seeds: as for `tgc.cluster`. For the others, see `tgc.estimators`.

    After `fit`: `labels_`, `n_clusters_`, and each sample's `confidence_`.
    """

    balance: float | None
    all_seeds: bool

    def __init__(
        self,
        balance: float | None = None,
        *,
        all_seeds: bool = False,
        affinity: Kind = "nearest_neighbors",
        n_neighbors: int = 10,
        gamma: float = 1.0,
        metric: Metric = "euclidean",
        recall: float = RECALL,
        device: DeviceName = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: object = None) -> "AllNodesClustering":
        graph = self._fit_graph(X)[1]
        result = cluster(graph, balance=self.balance, all_seeds=self.all_seeds, **self._run())
        self.labels_, self.confidence_ = result.labels, result.confidence
        self.n_clusters_ = len(result.sizes)
        return self


class SpectralClustering(ClusterMixin, _OnGraph):
    """Splits the samples into `n_clusters` by eigenvectors, and improves the split by cuts.

    method, regularisation: as for `tgc.cluster`. For the others, see `tgc.estimators`.

    After `fit`: `labels_`, the value `objective_` of the method's criterion, and a `lower_bound_`
    on it for any split.
    """

    n_clusters: int
    method: Literal["normalized-cut", "ratio-cut"]
    regularisation: float | None

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        method: Literal["normalized-cut", "ratio-cut"] = "normalized-cut",
        regularisation: float | None = None,
        affinity: Kind = "nearest_neighbors",
        n_neighbors: int = 10,
        gamma: float = 1.0,
        metric: Metric = "euclidean",
        recall: float = RECALL,
        device: DeviceName = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: object = None) -> "SpectralClustering":
        graph = self._fit_graph(X)[1]
        result = cluster(
            graph,
            self.n_clusters,
            method=self.method,
            regularisation=self.regularisation,
            **self._run(),
        )
        self.labels_, self.lower_bound_ = result.labels, result.lower_bound
        self.objective_ = result.ratio_cut if self.method == "ratio-cut" else result.normalized_cut
        return self


class SpectralEmbedding(_OnGraph):
    """Places the samples by the Laplacian's eigenvectors after the first.

    laplacian, regularisation, tol: as for `tgc.spectrum`. For the others, see `tgc.estimators`.

    After `fit`: `embedding_`, and its columns' `eigenvalues_`. Under the cosine, an empty sparse
    row is placed at the origin.
    """

    n_components: int
    laplacian: Laplacian
    regularisation: float
    tol: float

    def __init__(
        self,
        n_components: int = 2,
        *,
        laplacian: Laplacian = "normalized",
        regularisation: float = 0,
        tol: float = 1e-6,
        affinity: Kind = "nearest_neighbors",
        n_neighbors: int = 10,
        gamma: float = 1.0,
        metric: Metric = "euclidean",
        recall: float = RECALL,
        device: DeviceName = "auto",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def fit(self, X: Any, y: object = None) -> "SpectralEmbedding":
        X, graph = self._fit_graph(X)
        placed, graph = self._affinity.without_empty_rows(X, graph)
        if not 1 <= self.n_components < graph.n_nodes:
            raise UsageError(
                f"n_components must be from 1 to {graph.n_nodes - 1}, not {self.n_components}"
            )
        result = spectrum(
            graph,
            self.n_components + 1,
            laplacian=self.laplacian,
            regularisation=self.regularisation,
            tol=self.tol,
            **self._run(),
        )
        if result.nullity > 1:
            warn([f"the graph has {result.nullity} components, which the first columns only mark"])
        self.embedding_, self.eigenvalues_ = result.vectors[:, 1:], result.values[1:]
        if self.laplacian == "normalized":
            degrees = graph.degrees()
            degrees = degrees + self.regularisation * degrees.mean()
            self.embedding_ = self.embedding_ / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
        vectors, self.embedding_ = self.embedding_, np.zeros((len(placed), self.n_components))
        self.embedding_[placed] = vectors
        return self

    def fit_transform(self, X: Any, y: object = None) -> NDArray[np.float64]:
        return self.fit(X).embedding_
