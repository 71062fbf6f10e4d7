"""Test graphs, and descriptions of graphs and devices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._built import Built
from ._graph import Graph, as_graph
from ._keywords import GenerateKeywords, GenerateKind, PointsDevice
from ._results import Device
from ._score import Score as Score  # Released pickles look for it here.
from ._task import changed, described, run_plain

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Generated:
    graph: Graph
    truth: NDArray[np.int32]
    labels: NDArray[np.int32]  #: A sample of the truth, and -1 elsewhere.
    points: NDArray[np.float64] | None  #: None for "blocks".


@described("generate", watched=False)
def generate(
    kind: GenerateKind,
    size: int | None = None,
    *,
    device: PointsDevice = "auto",
    **options: "Unpack[GenerateKeywords]",
) -> Generated:
    """A test graph with known classes: the one that `tgc generate` makes."""
    keywords = changed("generate", {"kind": kind, "size": size, **options})
    made = run_plain("generate", keywords)["extras"]
    graph = Graph._of(Built.numbered(made["graph"]), device)
    points = None if kind == "blocks" else made["points"].reshape(-1, 2)
    return Generated(graph, made["truth"], made["labels"], points)


def devices() -> list[Device]:
    """The CPU, then the GPU or the reason that there is none."""
    return [Device._of(device) for device in run_plain("info", {})["report"]["devices"]]


def info(graph: Any) -> dict[str, Any]:
    """A graph's counts, components and degrees, under the names that `tgc info` prints."""
    graph = as_graph(graph)
    facts: dict[str, Any] = run_plain("info", {}, graph)["report"]["input"]
    facts.update(graph._counts)
    return facts
