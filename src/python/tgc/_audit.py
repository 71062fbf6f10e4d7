"""Which of the given labels are wrong."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._features import FeaturesLike
from ._graph import GraphLike, solve
from ._keywords import AuditKeywords
from ._labels import LabelsLike, decode
from ._learn import pose
from ._reading import LabelReading
from ._results import Result, result_of
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class AuditResult(Result):
    """`nodes` are those whose labels were given, the most suspect first."""

    _task = "audit"

    given: Array
    #: The class that the other labels make likeliest. For a label that could not be checked it is
    #: -1 among integers, NaN among floats, and else None.
    suggested: Array
    score: NDArray[np.float32]  #: The chance that the label is wrong, if a tenth of all are.
    suspect: int  #: The labels with a score above one half.
    unchecked: int
    folds: int


@described("audit")
def audit(
    graph: GraphLike,
    labels: LabelsLike,
    *,
    features: FeaturesLike = None,
    **options: "Unpack[AuditKeywords]",
) -> AuditResult:
    """Ranks the given labels by how likely they are to be wrong, each with a better class.

    labels, features: As for `label`.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("audit", options)
    graph, known = pose(graph, labels, features, reading, keywords)

    def finish(answer: Record) -> AuditResult:
        rows = answer["columns"]
        classes = {name: decode(known.classes, rows[name]) for name in ("given", "suggested")}
        return result_of(AuditResult, graph._nodes.take(rows["node"]), answer, **classes)

    return solve("audit", graph, keywords, run, finish)
