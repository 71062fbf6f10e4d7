"""The graph of clusters: a disc for each, and a line for each tie between two.

Lengths are in points, for axes that are `_SIDE` wide. Smaller axes get smaller text and lines.
"""

from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Array
from ._drawing import axes, by_size, class_colours, lines, literal, side_of
from ._errors import InputError, UsageError
from ._graph import as_graph
from ._labels import LabelsLike
from ._native import extra
from ._network import Network, seeded_igraph
from ._reading import LabelReading
from ._results import Labelled
from ._score import predictions_on
from ._spacing import apart, in_square, routes, shelves

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SIDE = 450
_FILLED = 0.13  # The share of the picture that the discs cover, which leaves room for the ties.
_LARGEST_RADIUS = 60  # So that the key fits beside a few clusters.
_GAP = 18  # Between two discs, so that even a short tie shows its width.
_SLACK = 40  # Added to each spring, lest small discs crowd together.
_WIDEST = 12  # Of a tie, and less than the gap, so that none is wider than it is long.
_THINNEST = 0.4  # What a screen still shows.
_NAME_SIZE = 9
_LETTER = 0.65  # The width of a digit or a wide small letter, as a share of the size of the text.
_TIES_EACH = 2  # With more, the ties of 40 discs cannot be followed.
_HEAVIEST_TIES = 45  # These are always drawn, and are all that ten clusters can have.
_MOST_DISCS = 300  # Keeping them apart takes quadratic time, and their names are specks by then.
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
_TIE_STYLE: dict[str, Any] = {"colors": "0.25", "alpha": 0.45, "joinstyle": "bevel"}


def _disc(ax: "Axes", centre: Any, radius: float, **style: Any) -> None:
    ax.add_patch(extra("matplotlib.patches", "matplotlib").Circle(tuple(centre), radius, **style))


def _centres(ties: Network, room: Array) -> Array:
    """For discs of those radii. Ties are springs, and the discs with none stand in rows below."""
    tied = np.isin(np.arange(ties.nodes), ties.ends)
    centres = np.zeros((ties.nodes, 2))
    if tied.any():
        springs = ties.relative().contracted(np.where(tied, np.cumsum(tied) - 1, -1))
        # The heaviest tie is about half as long as the lightest.
        lengths = (room[tied][springs.ends].sum(axis=0) + _SLACK) * (2 - springs.weights**0.5)
        with seeded_igraph():
            placed = springs.to_igraph().layout_kamada_kawai(weights=lengths.tolist())
        side = _SIDE * np.linalg.norm(room[tied]) / np.linalg.norm(room) - 2 * room[tied].mean()
        centres[tied] = apart(in_square(np.array(placed.coords), side), room[tied])
    if not tied.all():
        loose = np.flatnonzero(~tied)[np.argsort(-room[~tied], kind="stable")]
        floor = (centres[tied, 1] - room[tied]).min(initial=0)
        centres[loose] = shelves(2 * room[loose], _SIDE) + np.array([-_SIDE / 2, floor])
    return centres


def _key_values(values: Array) -> list[float]:
    """Up to three round numbers that span the values, the largest first."""
    rounded = np.outer(10.0 ** (np.floor(np.log10(values.max())) - np.arange(3)), [5, 2, 1]).ravel()
    below = rounded[rounded <= values.max()]
    spanning = below[: np.count_nonzero(below > values.min()) + 1][:6]
    return list(dict.fromkeys(spanning[[0, len(spanning) // 2, -1]].tolist()))


def _widths(weights: Array, among: Array) -> Array:
    widths: Array = np.maximum(weights / among.max(initial=0) * _WIDEST, _THINNEST)
    return widths


def _key(ax: "Axes", corner: Array, counts: Array, unit: float, ties: Array, scale: float) -> None:
    """Right of the corner and below it. `unit` is the radius of one node."""
    size, half = _NAME_SIZE * scale, unit * np.sqrt(counts.max())
    x, y = corner[0] + _GAP + half, corner[1] - _NAME_SIZE
    beside = x + half + _NAME_SIZE / 2
    ax.text(x, y, "nodes", size=size, weight="bold", **_CENTRED)
    for count in _key_values(counts):
        radius = unit * np.sqrt(count)
        y -= max(radius, _NAME_SIZE / 2) + _NAME_SIZE
        _disc(ax, (x, y), radius, facecolor="none", edgecolor="0.3", linewidth=0.7)
        ax.text(beside, y, f"{count:,.0f}", size=size, va="center")
        y -= radius
    if not len(ties):
        return
    y -= 3 * _NAME_SIZE
    ax.text(x, y, "weight", size=size, weight="bold", **_CENTRED)
    weights = _key_values(ties.clip(min=ties.max() * (_THINNEST / _WIDEST)))
    for weight, width in zip(weights, scale * _widths(np.array(weights), ties), strict=True):
        y -= _WIDEST + _NAME_SIZE
        lines(ax, np.array([[[x - half, y], [x + half, y]]]), linewidths=width, **_TIE_STYLE)
        ax.text(beside, y, f"{weight:,.7g}", size=size, va="center")


def _share(part: float, whole: float) -> str:
    """Never rounded to none or all."""
    share = f"{part / whole:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(share, share)


def _notes(sizes: Array, drawn: int, nodes: int, weights: Array, shown: Array) -> str:
    notes = []
    if drawn < len(sizes):
        rest = sizes[drawn:]
        notes.append(
            f"Left out: the {len(rest):,} smallest of {len(sizes):,} clusters, with "
            f"{_share(rest.sum(), nodes)} of the nodes and at most {rest[0]:,} each."
        )
    if nodes > sizes.sum():
        notes.append(f"Left out: the nodes in no cluster, {nodes - sizes.sum():,} of {nodes:,}.")
    if not shown.all():
        notes.append(
            f"Left out: {np.sum(~shown):,} of the {len(shown):,} ties between discs, with "
            f"{_share(weights[~shown].sum(), weights.sum())} of their weight. Each disc keeps its "
            f"{_TIES_EACH} heaviest."
        )
    return "\n".join(notes)


def clusters(
    result: Labelled | LabelsLike, graph: Any, *, most: int = 40, ax: "Axes | None" = None
) -> "Axes":
    """A disc for each cluster or class, whose area is its size, and the ties between them.

    A tie's width is the weight of the edges between its two clusters. The 45 heaviest are drawn,
    and each disc's two heaviest. A note under the picture says what is left out.

    most: the number of clusters to draw, the largest first.
    """
    if not isinstance(most, Integral) or not 1 <= most <= _MOST_DISCS:
        raise UsageError(f"most must be a whole number from 1 to {_MOST_DISCS}, not {most!r}")
    graph = as_graph(graph)
    nodes, known, *_ = predictions_on(graph, result, LabelReading())
    at = graph._nodes.find_all(nodes, "result")
    order = by_size(known)
    sizes = np.bincount(known.codes[known.codes >= 0], minlength=len(order))[order]
    sizes = sizes[sizes > 0]
    if not len(sizes):
        raise InputError("result: no node has a cluster, so there is nothing to draw")
    drawn = order[: min(most, len(sizes))]
    disc_of = np.full(len(order) + 1, -1)  # The last stands for no cluster.
    disc_of[drawn] = np.arange(len(drawn))
    groups = np.full(graph.n_nodes, -1)
    groups[at] = disc_of[known.codes]
    every_tie = Network.of(graph).contracted(groups)
    shown = every_tie.ranks(every_tie.weights).min(axis=0) < _TIES_EACH
    shown[np.argsort(-every_tie.weights, kind="stable")[:_HEAVIEST_TIES]] = True
    ties = every_tie.only(shown)

    counts = sizes[: len(drawn)]
    unit = min(_SIDE * np.sqrt(_FILLED / np.pi / counts.sum()), _LARGEST_RADIUS / counts[0] ** 0.5)
    radii = unit * np.sqrt(counts)
    names = [literal(known.names[code], 16) for code in drawn]
    half_widths = _LETTER * _NAME_SIZE * np.array([len(name) for name in names]) / 2
    # A name that its disc cannot hold hangs below it.
    inside = np.hypot(half_widths, _NAME_SIZE / 2) <= radii
    room = np.where(inside, radii, np.hypot(half_widths, radii + _NAME_SIZE)) + _GAP / 2
    centres = _centres(ties, room)
    arcs = routes(ties.ends, centres, radii, room - _GAP / 4)
    outline = np.vstack([centres - room[:, None], centres + room[:, None], *arcs])
    low, high = outline.min(axis=0), outline.max(axis=0)
    side = max(_SIDE, (high - low).max())

    ax = axes(ax, "graph")
    key_width = 2 * radii[0] + 9 * _NAME_SIZE
    scale = side_of(ax, (side + key_width) / side) / side
    paled = 1 - 0.65 * (1 - class_colours(known)[drawn])  # So that black can be read on each.
    for centre, radius, name, colour, fits in zip(
        centres, radii, names, paled, inside, strict=True
    ):
        _disc(ax, centre, radius, facecolor=colour, edgecolor="0.3", linewidth=0.5)
        drop = 0 if fits else radius + 0.65 * _NAME_SIZE
        ax.text(centre[0], centre[1] - drop, name, size=_NAME_SIZE * scale, **_CENTRED)
    widths = scale * _widths(ties.weights, ties.weights)
    # Over the discs, so that a tie that has to cross one is not taken to end there.
    lines(ax, arcs, linewidths=widths, zorder=2, **_TIE_STYLE)

    corner = (low + high + side) / 2
    _key(ax, corner, counts, unit, ties.weights, scale)
    notes = _notes(sizes, len(drawn), graph.n_nodes, every_tie.weights, shown)
    ax.set_xlabel(notes, size=_NAME_SIZE * scale, color="0.3")
    ax.set(xlim=(corner[0] - side, corner[0] + key_width), ylim=(corner[1] - side, corner[1]))
    ax.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
    return ax
