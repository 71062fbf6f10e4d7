"""Which nodes to label next."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._features import FeaturesLike
from ._graph import GraphLike, solve
from ._keywords import SuggestKeywords
from ._labels import LabelsLike
from ._learn import pose
from ._reading import LabelReading
from ._results import Result, result_of
from ._task import Record, checked, described

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SuggestResult(Result):
    """`nodes` are those to label, the most useful first."""

    _task = "suggest"

    #: What each adds to the labels and to the nodes before it, from 0 to 1.
    score: NDArray[np.float32]
    drawn: int  #: The last so many were drawn at random, with a preference for high degrees.


@described("suggest")
def suggest(
    graph: GraphLike,
    n: int,
    labels: LabelsLike | None = None,
    *,
    features: FeaturesLike = None,
    **options: "Unpack[SuggestKeywords]",
) -> SuggestResult:
    """Chooses `n` nodes to label next, as a batch that does not crowd into one place.

    labels, features: As for `label`, but there may be no labels, or a single class.
    """
    reading = LabelReading.take(options, labels)
    keywords, run = checked("suggest", {"n": n, **options})
    graph, _ = pose(graph, {} if labels is None else labels, features, reading, keywords)

    def finish(answer: Record) -> SuggestResult:
        return result_of(SuggestResult, graph._nodes.take(answer["columns"]["node"]), answer)

    return solve("suggest", graph, keywords, run, finish)
