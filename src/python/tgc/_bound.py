"""Bounds on the error of a cut, over a range of margins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._graph import GraphLike, as_graph, solve
from ._keywords import BoundKeywords
from ._labels import LabelsLike, known_labels
from ._nodes import optional_text
from ._reading import LabelReading
from ._results import Labelled, result_of
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BoundResult(Labelled):
    """`labels` is the labelling of the chosen margin."""

    rows: list[dict[str, Any]]  #: By falling margin, with the columns of `tgc bound`.
    chosen: int  #: The row with the least bound.
    bound: float  #: That bound, on the share of all nodes that are wrong.
    vacuous: bool  #: Whether it says nothing.

    def columns(self) -> dict[str, Any]:
        return {name: np.array([row[name] for row in self.rows]) for name in self.rows[0]}


@described("bound")
def bound(
    graph: GraphLike,
    labels: LabelsLike,
    *,
    positive: object = None,
    **options: "Unpack[BoundKeywords]",
) -> BoundResult:
    """Solves a budgeted cut for each margin, and bounds its error but for a chance `delta`.

    labels, positive: As for `cut`. The labels must be a uniform sample of the nodes.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("bound", {"positive": optional_text(positive), **options})
    graph = as_graph(graph)
    known = known_labels(labels, graph._nodes, reading)

    def finish(answer: Record) -> BoundResult:
        report, table = answer["report"], answer["columns"]
        return result_of(
            BoundResult,
            graph._nodes,
            answer | {"columns": {}},
            classes=known.named(report["negative"], report["positive"]),
            codes=answer["extras"]["codes"],
            rows=[dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)],
            chosen=table["chosen"].index(True),
            bound=report["chosen"]["bound"],
        )

    return solve("bound", graph, keywords | {"labels": known.request()}, run, finish)
