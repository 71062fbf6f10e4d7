"""Labelling with any number of classes, and with one."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, PathLike, existing, is_path, objects
from ._errors import InputError, UsageError, warn
from ._features import FeaturesLike, as_features, chosen_features
from ._graph import Graph, GraphLike, as_graph, solve
from ._keywords import ExpandKeywords, LabelKeywords
from ._labels import ALL_GIVEN, Known, LabelsLike, known_labels
from ._libraries import is_geometric
from ._nodes import Nodes, text
from ._reading import LabelReading
from ._results import STATUSES, Labelled, R, result_of
from ._start import start_request
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


ClassSizes = Mapping[Any, float | tuple[float, float]] | PathLike


@dataclass(frozen=True)
class Holdout:
    """How a run without some of the labels did on those."""

    held_out: int
    wrong: int
    unlabelled: int
    error: float
    error_bound: float  #: As a share of `unlabelled`, with confidence 1 - delta.


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Labelling(Labelled):
    #: From `label` with the method "auto", the probability that the class is right. Otherwise it
    #: only ranks the nodes, from 0 to 1.
    confidence: NDArray[np.float32]
    status_codes: NDArray[np.uint8]  #: From 0 to 3, for the words of `node_status`.
    class_counts: NDArray[np.int32]
    iterations: int

    @property
    def node_status(self) -> Array:
        """For each node "given", "inferred", "unreached" or "uncertain"."""
        return objects(list(STATUSES))[self.status_codes]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LabelResult(Labelling):
    _task = "label"

    holdout: Holdout | None
    gap: float | None = None  #: For "auto": the relative gap of its last cut LP.
    #: With features: their share of the evidence, from 0 to 1. The rest is the graph's.
    feature_weight: float | None = None
    #: With `probabilities`: a row for each node, of its likeliest classes as places in `classes`,
    #: and of their probabilities. An unreached node has -1 and 0.
    top_codes: NDArray[np.int32] | None = None
    top_probabilities: NDArray[np.float32] | None = None
    #: These four are as in the report, and None where it lacks them.
    calibration: dict[str, Any] | None = None
    precision: dict[str, Any] | None = None
    rare_classes: list[dict[str, Any]] | None = None
    changes: dict[str, Any] | None = None
    #: With `start_result`: the ids of the nodes that had a class, and now have another or none.
    flipped: Array | None = None
    flipped_sides: Array | None = None  #: Their sides, in a bipartite graph.

    def probability_columns(self) -> dict[str, Array]:
        """The columns of the file that `--probabilities` writes."""
        if self.top_codes is None or self.top_probabilities is None:
            raise UsageError("the result has no probabilities; pass probabilities=True to label")
        rows, places = np.nonzero(self.top_codes >= 0)
        columns = {
            "node": self.nodes[rows],
            "label": self.classes[self.top_codes[rows, places]],
            "probability": self.top_probabilities[rows, places],
        }
        return columns if self.sides is None else columns | {"side": self.sides[rows]}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExpandResult(Labelling):
    """`classes` is "rest" and then the class that was grown."""

    _task = "expand"

    cap: int  #: The most nodes that the balance allows the class.
    cut: float
    normalized_cut: float


def _sizes_of(sizes: ClassSizes | None, known: Known) -> Record | PathLike | None:
    if sizes is None:
        return None
    if is_path(sizes):
        return existing(sizes)
    if not hasattr(sizes, "items"):
        raise TypeError(f"class_sizes must be a dict or a path, not a {type(sizes).__name__}")
    listed = []
    for name, size in sizes.items():  # type: ignore[union-attr]
        if text(name) not in known.names:
            raise InputError(f"class_sizes: no node has the label {text(name)!r}")
        low, high = size if isinstance(size, tuple | list) else (size, size)
        listed.append({"label": known.names.index(text(name)), "low": low, "high": high})
    whole = all(isinstance(size[end], Integral) for size in listed for end in ("low", "high"))
    return {"listed": listed, "counts": whole}


def _labelling(kind: type[R], nodes: Nodes, answer: Record, **changed: Any) -> R:
    counts = np.array([row["nodes"] for row in answer["report"]["classes"]], np.int32)
    statuses = answer["columns"]["status"].view(np.uint8)
    return result_of(kind, nodes, answer, class_counts=counts, status_codes=statuses, **changed)


def pose(
    graph: GraphLike,
    labels: LabelsLike,
    features: FeaturesLike,
    reading: LabelReading,
    into: Record,
) -> tuple[Graph, Known]:
    """Puts labels and features `into` a task's keywords. The features may add nodes."""
    features = chosen_features(graph, features, into.get("method"))
    graph = as_graph(graph)
    own_nodes = graph._nodes
    if features is not None:
        matched = as_features(graph, features)
        graph = matched._graph_for(graph)
        into["features"] = matched._request()
    known = known_labels(labels, graph._nodes, reading, before=own_nodes)
    into["labels"] = known.request()
    return graph, known


@described("label")
def label(
    graph: GraphLike,
    labels: LabelsLike,
    *,
    features: FeaturesLike = None,
    class_sizes: ClassSizes | None = None,
    start_result: Labelled | LabelsLike | None = None,
    **options: "Unpack[LabelKeywords]",
) -> LabelResult:
    """Gives every node a class, from a few labels of two or more classes.

    labels: A dict or Series from id to class, a frame or file of `node,label`, or an array in the
        order of `graph.nodes`. None, NaN and "" are no label.
    features: For "auto": a row of numbers for each node, as a `tgc.Features` or in any form that it
        takes. Rows may add nodes to the result. PyTorch Geometric's Data supplies its `x`, unless
        this is False.
    class_sizes: From class to size or `(low, high)`; counts if all are integers, else shares.
    start_result: For "auto": an earlier result, its frame or its file, to start from. The graph and
        the labels may have changed.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("label", options)
    geometric = is_geometric(graph)
    graph, known = pose(graph, labels, features, reading, keywords)
    if geometric and np.all(known.codes >= 0):
        warn([ALL_GIVEN])
    keywords["class_sizes"] = _sizes_of(class_sizes, known)
    keywords["start_result"] = start_request(start_result, graph._nodes, reading)

    def finish(answer: Record) -> LabelResult:
        figures = answer["report"].get("holdout")
        holdout = figures and Holdout(**{name: figures[name] for name in Holdout.__annotations__})
        weight = answer["report"].get("features", {}).get("weight")
        extras = answer["extras"]
        for name in extras.keys() & {"top_codes", "top_probabilities"}:
            extras[name] = extras[name].reshape(graph.n_nodes, -1)
        if "flipped" in extras:
            flipped = graph._nodes.take(extras["flipped"])
            extras |= {"flipped": flipped.ids.copy(), "flipped_sides": flipped.sides}
        return _labelling(
            LabelResult,
            graph._nodes,
            answer,
            classes=known.classes,
            holdout=holdout,
            feature_weight=weight,
        )

    return solve("label", graph, keywords, run, finish)


@described("expand")
def expand(
    graph: GraphLike,
    labels: LabelsLike,
    *,
    balance: float,
    **options: "Unpack[ExpandKeywords]",
) -> ExpandResult:
    """Grows one class from its examples, and leaves at least the share `balance` of nodes out.

    labels: As for `label`, but all of one class, as in `dict.fromkeys(examples, "spam")`.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("expand", {"balance": balance, **options})
    graph = as_graph(graph)
    known = known_labels(labels, graph._nodes, reading)

    def finish(answer: Record) -> ExpandResult:
        classes = known.named(*answer["words"]["label"])
        return _labelling(ExpandResult, graph._nodes, answer, classes=classes)

    return solve("expand", graph, keywords | {"labels": known.request()}, run, finish)
