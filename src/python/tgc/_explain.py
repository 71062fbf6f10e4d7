"""Why one node has its class."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Array, is_path, is_table, objects
from ._errors import InputError, only_for
from ._features import FeaturesLike
from ._graph import GraphLike, solve
from ._keywords import ExplainKeywords
from ._labels import LabelsLike, decode, known_labels
from ._learn import pose
from ._matching import Keys
from ._nodes import Nodes, text
from ._reading import LabelReading
from ._results import Labelled, Result, result_of
from ._score import predictions_of
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExplainResult(Result):
    """Printing it gives the explanation in words. `columns` and `to_frame` give the reasons."""

    _task = "explain"

    node: Any
    label: Any  #: None for a node that is unreached.
    node_status: str  #: "given", "inferred", "uncertain" or "unreached".
    confidence: float | None
    #: For each class that has any: its label, how many are given on other nodes of the component
    #: and their weight, and its neighbours and their edge_share.
    evidence: list[dict[str, Any]]
    #: After labelling with features: their share of the evidence, from 0 to 1.
    feature_weight: float | None = None
    explanation: str
    _reasons: dict[str, Array]

    def columns(self) -> dict[str, Any]:
        return dict(self._reasons)

    def __str__(self) -> str:
        return self.explanation

    def __repr__(self) -> str:
        return f"<tgc.ExplainResult: {self.explanation.splitlines()[0]}>"


def _result_on(result: Any, nodes: Nodes, place: int, reading: LabelReading) -> Record:
    """What the result says of each of `nodes`. Its other nodes are dropped."""
    if not (isinstance(result, Labelled) or is_path(result) or is_table(result)):
        return known_labels(result, nodes, reading.of_result(), "result").request()
    predicted = predictions_of(result, reading)
    if predicted.nodes.places_of(nodes.take(np.array([place])))[0] < 0:
        raise InputError(f"result: the node {nodes.title(place)} is not listed")
    return predicted.onto(nodes).request()


@described("explain")
def explain(
    graph: GraphLike,
    labels: LabelsLike,
    node: object,
    *,
    result: Labelled | LabelsLike | None = None,
    features: FeaturesLike = None,
    **options: "Unpack[ExplainKeywords]",
) -> ExplainResult:
    """The given labels that weigh most on one node, for and against, and its neighbours' classes.

    labels, features: As for `label`.
    node: The id of the node to explain.
    result: The result to explain, or its file; without it, the default method labels the graph.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("explain", {"node": text(node), **options})
    graph, known = pose(graph, labels, features, reading, keywords)
    nodes = graph._nodes
    target = keywords.get("side") == "target"
    only_for("bipartite graphs", nodes.bipartite, side=target)
    place = Keys(objects([node]), targets=np.array([target])).found(nodes, "node")[0]
    if result is not None:
        keywords["result"] = _result_on(result, nodes, place, reading)

    def finish(answer: Record) -> ExplainResult:
        report, rows = answer["report"], answer["columns"]
        class_of = dict(zip(known.names, known.classes.tolist(), strict=True)).get
        toward = np.array([-1 if one is None else one for one in rows["toward"]])
        reasons = {
            "node": nodes.ids[rows["node"]],
            "role": objects(rows["role"]),
            "label": decode(known.classes, rows["label"]),
            "given": np.array(rows["given"]),
            "weight": np.array(rows["weight"], float),
            "hops": np.array(rows["hops"], float),
            "toward": np.where(toward < 0, None, nodes.ids[toward].astype(object)),
        }
        if nodes.bipartite:
            reasons["side"] = nodes.take(rows["node"]).sides
        return result_of(
            ExplainResult,
            nodes,
            answer | {"columns": {}},
            node=nodes.ids[[place]].tolist()[0],
            label=class_of(report["label"]),
            evidence=[one | {"label": class_of(one["label"])} for one in report["evidence"]],
            _reasons=reasons,
        )

    return solve("explain", graph, keywords, run, finish)
