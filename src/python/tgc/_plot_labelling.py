"""The picture of the nodes in the colours of their classes, at their points or in a layout."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, PathLike, is_path, is_table, real
from ._cluster import spectrum
from ._drawing import MOST_IN_LEGEND, axes, by_size, class_colours, hues, lines, literal, side_of
from ._errors import InputError, UsageError, warn
from ._graph import Graph, as_graph
from ._labels import Known, LabelsLike, known_labels
from ._layout import layout
from ._network import Network
from ._nodes import Nodes
from ._points import named_points
from ._reading import Columns, Header, LabelReading, ReadingKeywords, TableOptions
from ._results import Labelled
from ._score import predictions_of, predictions_on
from ._task import described

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

_NO_CLASS = 0.8, 0.8, 0.8
_MOST_EDGES = 10_000  # More would be a grey haze.
_INKED = 0.3  # The share of the axes that a layout's dots would cover, about what it fills.
_NAME_SIZE = 9  # In points.
_NAME_SAMPLE = 500  # Of a class's nodes, to find where most of them are.


def _plane(points: Array) -> Array:
    """The points themselves in up to two dimensions, and else their two principal components."""
    if not np.isfinite(points).all():
        raise InputError(f"points: row {np.argmin(np.isfinite(points).all(axis=1))} is not finite")
    if points.shape[1] <= 2:
        return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    sample = points[:: max(len(points) // 2000, 1)].astype(float)
    principal = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:2]
    return _plane(points @ principal.T)


def _spectral_points(graph: Graph) -> Array:
    """Two eigenvectors after the first. Regularised, they pass over stray components."""
    connected = not graph.components().any()
    vectors = spectrum(
        graph, min(3, graph.n_nodes), tol=1e-3, regularisation=0 if connected else 0.1
    ).vectors
    degrees = graph.degrees()
    return _plane(vectors[:, -2:] / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None])


def _dots(ax: "Axes", plane: Array, known: Known, given: Array | None, **style: Any) -> None:
    inks = class_colours(known)
    colours = np.vstack([inks, _NO_CLASS])[known.codes]
    # Shuffled, so that no class hides another by coming last.
    order = np.random.default_rng(0).permutation(len(plane))
    x, y = plane.T
    ax.scatter(x[order], y[order], c=colours[order], linewidths=0, rasterized=True, **style)
    if len(known.names) <= MOST_IN_LEGEND:
        for name, colour in zip(known.names, inks, strict=True):
            # A label that starts with _ would be left out.
            ax.scatter([], [], color=colour, label=" " + literal(name, len(name)))
    if given is not None:
        ax.scatter(x[given], y[given], s=style["s"] + 40, c=colours[given], edgecolors="black")
        ax.scatter([], [], color="white", edgecolors="black", label=" given")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    ax.set(xticks=[], yticks=[])


def _name_the_largest(ax: "Axes", plane: Array, known: Known) -> None:
    """Each where it is densest, if no other name is there. These have colours of their own."""
    inks = class_colours(known)
    width = np.ptp(plane, axis=0).max()
    point = width / side_of(ax)
    taken: list[tuple[Array, Array]] = []
    for code in by_size(known)[: len(hues())]:
        own = plane[known.codes == code]
        if not len(own):
            break
        own = own[:: len(own) // _NAME_SAMPLE + 1]
        # Within about the radius that the class would have in one piece.
        reach = width * np.sqrt(_INKED / np.pi * np.mean(known.codes == code))
        nearness = np.exp(-((own[:, None] - own) ** 2).sum(axis=2) / reach**2)
        place = own[nearness.sum(axis=1).argmax()]
        name = literal(known.names[code], 16)
        half = point * _NAME_SIZE * np.array([0.35 * len(name) + 0.4, 0.8])
        if not any((np.abs(place - at) < half + other).all() for at, other in taken):
            taken.append((place, half))
            frame = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": inks[code], "lw": 1.5}
            ax.text(place[0], place[1], name, size=_NAME_SIZE, ha="center", va="center", bbox=frame)


def _laid_out(ax: "Axes", graph: Graph, at: Array, known: Known, given: Array | None) -> None:
    """`at` has the graph's node for each of the result's."""
    plane = layout(graph)[at]
    share = _INKED * side_of(ax) ** 2 / max(graph.n_nodes, 1)
    # A dot under a pixel would vanish, so it stays at about that size and gets fainter.
    size = float(np.clip(share, 0.6, 80))
    _dots(ax, plane, known, given, s=size, alpha=float(np.clip(2 * share / size, 0.3, 1)))
    notes = [f"{len(plane):,} nodes, placed by the graph's {graph.n_edges:,} edges alone."]
    if graph.n_edges <= _MOST_EDGES:
        drawn = np.full(graph.n_nodes, -1)
        drawn[at] = np.arange(len(at))
        ends = plane[Network.of(graph).contracted(drawn).ends.T]
        alpha = min(0.3, 6 / np.sqrt(len(ends) + 1))
        lines(ax, ends, colors="0.3", linewidths=0.5, alpha=alpha, zorder=0, rasterized=True)
    if without := np.count_nonzero(known.codes < 0):
        notes[0] += f" Light grey: {without:,} without a label."
    if len(known.names) > MOST_IN_LEGEND:
        _name_the_largest(ax, plane, known)
    if len(known.names) > len(hues()):
        notes.append(f"{len(known.names):,} labels share {len(hues())} colours.")
    ax.set_xlabel("\n".join(notes), size=9, color="0.3")
    ax.set_aspect("equal", "datalim")


def _placed(points: Any, nodes: Nodes, table: TableOptions) -> Array:
    """The point of each node. A frame that only numbers its rows is in their order."""
    if is_path(points) or is_table(points):
        placed, read = named_points(points, table)
        matrix = read.dense_copy()
        positional = nodes.listing is not None and nodes.listing.source == "array"
        if is_path(points) or not (positional or placed.count_from_zero()):
            return matrix[placed.find_all(nodes, "result")]
        if nodes.by_name is not None and (placed.places_of(nodes) >= 0).all():
            raise InputError(
                "points: the frame's index may be meant as the nodes' ids or as row numbers; pass "
                "the frame that the graph was made from, or an array in the order of its nodes"
            )
    else:
        matrix = real(points, "points", 2)
    nodes.check_aligned(matrix, "points")
    return matrix


@described()
def labelling(
    result: Labelled | LabelsLike,
    points: ArrayLike | PathLike | None = None,
    *,
    graph: Any = None,
    labels: LabelsLike | None = None,
    columns: Columns = None,
    header: Header = None,
    ax: "Axes | None" = None,
    **options: "Unpack[ReadingKeywords]",
) -> "Axes":
    """The nodes in the colours of their classes or clusters. Those with none are grey.

    points: a row for each node. Over two dimensions are reduced to the principal two.
    graph: in place of points, for a layout by igraph, which the result has no part in.
    labels: the labels that were given, which are ringed.
    columns, header: of a table of points, as for `Graph.from_points`.
    """
    if (points is None) == (graph is None):
        raise UsageError("give either points or a graph")
    reading, table = LabelReading.take_all(options, labels), TableOptions.of(columns, header)
    table.only_for_tables(is_path(points) or is_table(points))
    if points is None:
        graph = as_graph(graph)
        nodes, known, *_ = predictions_on(graph, result, reading)
    else:
        nodes, known, *_ = predictions_of(result, reading)
    given = None if labels is None else known_labels(labels, nodes, reading).codes >= 0
    if points is None:
        at = graph._nodes.find_all(nodes, "result")
        if find_spec("igraph"):
            ax = axes(ax, "graph")
            _laid_out(ax, graph, at, known, given)
            return ax
        # This picture was released with matplotlib as its only need.
        warn(["without igraph this is a spectral embedding; for a layout, pip install igraph"])
        matrix = _spectral_points(graph)[at]
    else:
        matrix = _placed(points, nodes, table)
    plane = _plane(matrix)
    ax = axes(ax)
    _dots(ax, plane, known, given, s=float(np.clip(20_000 / max(len(plane), 1), 0.5, 30)))
    ax.set_aspect("auto" if points is None else "equal")
    return ax
