"""Compares a result with the truth, or judges its clusters on their graph."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._arrays import Array, PathLike, as_column, existing, is_path, is_table, real
from ._columns import targets_in
from ._errors import InputError, warn
from ._graph import Graph, GraphLike, as_graph
from ._labels import Known, LabelsLike, known_labels, of_file, own_labels
from ._matching import Keys, is_series
from ._native import core
from ._nodes import Nodes, distinct, is_missing, optional_text, text
from ._reading import LabelReading, ReadingKeywords
from ._results import STATUSES, Labelled
from ._run import call
from ._summary import summary_of
from ._tables import Table, is_parquet, open_table
from ._task import Record, described, run_plain

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Score:
    """The figures up to `ari` need a truth, and the others a graph. Without, they are None."""

    accuracy: float | None | None
    ami: float | None  #: Adjusted mutual information, which ignores the classes' names.
    scored: int | None
    wrong: int | None  #: Includes the unlabelled.
    unlabelled: int | None
    #: For each: name, nodes, predicted, correct, precision, recall, f1 and average_precision.
    #: It is empty if there are more than 100,000.
    classes: list[dict[str, Any]] | None
    macro_f1: float | None = None
    #: Of the positive class, or of the rarer of two, or else the mean over the classes.
    average_precision: float | None = None
    #: The mean distance between confidence and accuracy in the bins of `reliability`.
    calibration_error: float | None = None
    #: Ten bins of equal size of the nodes with a label: their nodes, confidence and accuracy.
    reliability: list[dict[str, Any]] | None = field(default=None, repr=False)
    #: If some nodes are uncertain, of the others with a label: their nodes, share and accuracy.
    accepted: dict[str, Any] | None = None
    ari: float | None = None  #: The adjusted Rand index, which also ignores the names.
    modularity: float | None = None
    mean_conductance: float | None = None  #: Weighted by the clusters' volumes.
    median_conductance: float | None = None
    worst_conductance: float | None = None
    clusters: int | None = None
    disconnected: int | None = None  #: The clusters that are not connected.
    unclustered: int | None = None  #: The graph's nodes that are in no cluster.
    #: With `summary=True`, the columns of a table with a row for each cluster.
    summary: dict[str, Array] | None = field(default=None, repr=False, compare=False)


def moved(column: Array, at: Array, absent: int) -> Array:
    """The entries at those places, with `absent` for the place -1. An empty column stays empty."""
    return np.append(column, np.array(absent, column.dtype))[at] if len(column) else column


class Predictions(NamedTuple):
    """What a result says of each of its nodes. The last three may be empty."""

    nodes: Nodes
    known: Known
    confidence: Array = np.empty(0)
    uncertain: Array = np.empty(0, bool)
    given: Array = np.empty(0, bool)

    def request(self) -> Record:
        return self.known.request() | {
            "confidence": self.confidence.astype(np.float64),
            "uncertain": self.uncertain.astype(np.int32),
        }

    def onto(self, nodes: Nodes) -> "Predictions":
        """For other nodes. One that is not listed here has no label."""
        if nodes is self.nodes:
            return self
        at = self.nodes.places_of(nodes)
        known = self.known._replace(codes=moved(self.known.codes, at, -1))
        columns = self.confidence, self.uncertain, self.given
        return Predictions(nodes, known, *(moved(column, at, 0) for column in columns))


def names_its_nodes(result: Any) -> bool:
    whole = isinstance(result, Labelled | Mapping) or is_path(result) or is_table(result)
    return whole or is_series(result)


def _of_table(table: Table, reading: LabelReading) -> Predictions:
    """With its columns of confidence and status, in the order of the nodes."""
    nodes, known, at = own_labels(table, reading, "result")
    confidence, statuses = np.empty(0), np.empty(0, object)
    if (column := table.named("status")) is not None:
        statuses = np.empty(len(nodes), object)
        statuses[at] = [text(status) for status in column]
    if (column := table.named("confidence")) is not None:
        confidence = np.zeros(len(nodes))
        confidence[at] = _numbers_in(column)
        confidence[known.codes < 0] = 0
        if not np.all((confidence >= 0) & (confidence <= 1)):
            warn(["result: a confidence is no number from 0 to 1, so the column is ignored"])
            confidence = np.empty(0)
    return Predictions(nodes, known, confidence, statuses == "uncertain", statuses == "given")


def _numbers_in(column: Array) -> Array | float:
    """With NaN for what is no number."""
    if column.dtype == object:
        return np.array([value if isinstance(value, Real) else np.nan for value in column], float)
    return column if column.dtype.kind in "iuf" else np.nan


def predictions_of(result: Labelled | LabelsLike, reading: LabelReading) -> Predictions:
    reading = reading.of_result()
    if isinstance(result, Labelled):
        names = [text(name) for name in result.classes.tolist()]
        known = Known(result.classes, names, result.codes.astype(np.int32, copy=False))
        statuses = getattr(result, "status_codes", np.empty(0))
        uncertain, given = (statuses == STATUSES.index(word) for word in ("uncertain", "given"))
        confidence = getattr(result, "confidence", None)
        confidence = np.empty(0) if confidence is None else confidence
        return Predictions(result._nodes, known, confidence, uncertain, given)
    if is_path(result) and not is_parquet(result):
        path = existing(result)
        listed, read = call(lambda: core.read_predictions(path))
        known = of_file(read).without(reading.mark(False))
        return Predictions(Nodes.named(listed), known, read["confidence"], read["uncertain"])
    if is_path(result) or is_table(result):
        return _of_table(open_table(result, "result"), reading)
    return Predictions(*own_labels(result, reading, "result")[:2])


def predictions_on(graph: Graph, result: Any, reading: LabelReading) -> Predictions:
    """The same, but an array is in the order of the graph's nodes."""
    by_rows = graph._nodes.listing is not None and (
        isinstance(result, Mapping) or is_series(result)
    )
    if names_its_nodes(result) and not (by_rows and len(result) == graph.n_nodes):
        return predictions_of(result, reading)
    nodes = graph._nodes
    return Predictions(nodes, known_labels(result, nodes, reading.of_result(), "result"))


def _listed(names: list[str], nodes: Array, codes: Array, values: Array) -> Record:
    """The probabilities of the rows that have a class."""
    kept = codes >= 0
    return {
        "classes": names,
        "nodes": nodes[kept].astype(np.int32),
        "codes": codes[kept].astype(np.int32),
        "values": values[kept].astype(np.float64),
    }


def _probabilities_of(given: Any, result: Any, predicted: Predictions) -> Record | None:
    nodes, names = predicted.nodes, predicted.known.names
    if is_path(given) and not is_parquet(given):
        return call(lambda: core.read_probabilities(existing(given), nodes.names))
    if is_path(given) or is_table(given):
        table = open_table(given, "probabilities")
        ids, labels, values = map(table.named, ("node", "label", "probability"))
        if ids is None or labels is None or values is None:
            raise InputError("a frame of probabilities needs the columns node, label, probability")
        if not len(ids):
            raise InputError("the frame of probabilities has no rows")
        found, (codes,) = distinct([as_column(labels, "probabilities")], "labels")
        present = np.array([not is_missing(label) for label in found], bool)
        codes = np.where(present, np.cumsum(present) - 1, -1)[codes]
        names = [text(label) for label in found if not is_missing(label)]
        at = Keys(ids, targets=targets_in(table, nodes)).found(nodes, "probabilities")
        return _listed(names, at, codes, real(values, "probabilities"))
    if given is not None:
        values = real(given, "probabilities", 2)
        nodes.check_aligned(values, "probabilities")
        if values.shape[1] != len(names):
            raise InputError(
                f"probabilities has {values.shape[1]} columns for the {len(names)} classes of the "
                "result"
            )
        codes = np.broadcast_to(np.arange(len(names)), values.shape)
    elif getattr(result, "top_codes", None) is not None:
        codes, values = result.top_codes, result.top_probabilities
    else:
        return None
    return _listed(names, np.indices(codes.shape)[0], codes, values)


def true_classes(
    predicted: Predictions,
    truth: Labelled | LabelsLike,
    labels: LabelsLike | None,
    reading: LabelReading,
) -> tuple[Known, Known | None]:
    """The truth and the given labels, on the result's nodes."""
    given = None if labels is None else known_labels(labels, predicted.nodes, reading)
    if isinstance(truth, Labelled):
        return predictions_of(truth, reading).onto(predicted.nodes).known, given
    if not reading.said and "-1" in predicted.known.names:
        reading = reading._replace(unlabelled=None)
    actual = known_labels(truth, predicted.nodes, reading, "truth")
    warn(core.check_agreement(predicted.known.names, actual.names))
    return actual, given


def score_of(
    predicted: Predictions,
    actual: Known | None,
    given: Known | None,
    graph: Graph | None = None,
    **more: Any,
) -> Score:
    result = predicted.request()
    if graph is not None:
        result["places"] = graph._nodes.places_of(predicted.nodes).astype(np.int32)
    keywords = {
        "result": result,
        "truth": None if actual is None else actual.request(),
        "labels": None if given is None else given.request(),
    }
    answer = run_plain("score", keywords | more, graph)
    figures = answer["report"]
    warn(figures["warnings"])
    if graph is not None:
        figures["summary"] = summary_of(answer, graph._nodes, predicted.known.classes)
    return Score(**{name: figures.get(name) for name in Score.__annotations__})


@described()
def score(
    result: Labelled | LabelsLike,
    truth: Labelled | LabelsLike | None = None,
    *,
    graph: GraphLike | None = None,
    summary: bool = False,
    labels: LabelsLike | None = None,
    probabilities: Array | PathLike | Any = None,
    positive: object = None,
    **options: "Unpack[ReadingKeywords]",
) -> Score:
    """Compares a result with the truth, on the result's nodes that have a true class.

    truth: the true classes, or another clustering.
    graph: judges the result's clusters on it, which needs no truth. An array is then in the order
        of `graph.nodes`.
    summary: with a graph, also describes each cluster.
    labels: the labels that were given; their nodes are left out.
    probabilities: what ranks the nodes for the average precision: a frame or file of
        `node,label,probability`, or an array with a column for each of the result's classes. By
        default it is the result's own probabilities, or else its confidence.
    positive: scores this class against all others together.
    """
    reading = LabelReading.take_all(options, truth, labels)
    graph = None if graph is None else as_graph(graph)
    if graph is None:
        predicted = predictions_of(result, reading)
    else:
        predicted = predictions_on(graph, result, reading)
    if truth is None:
        keywords = {"labels": labels, "probabilities": probabilities}
        # The task refuses what needs a truth.
        return score_of(
            predicted,
            None,
            None,
            graph,
            summary=summary,
            positive=optional_text(positive),
            **keywords,
        )
    return score_of(
        predicted,
        *true_classes(predicted, truth, labels, reading),
        graph,
        summary=summary,
        probabilities=_probabilities_of(probabilities, result, predicted),
        positive=optional_text(positive),
    )
