"""Pictures of results, on matplotlib.

Each function takes a result, or the file that the command line wrote for it. It draws on `ax`, by
default in a new figure, and returns the axes.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _cluster
from ._arrays import Array, PathLike, is_path, real
from ._bound import BoundResult
from ._cut import CutResult
from ._drawing import axes, literal, numbers, palette, table_columns
from ._errors import InputError, UsageError
from ._graph import as_graph
from ._labels import LabelsLike, known_labels
from ._nodes import Nodes
from ._plot_neighbourhood import neighbourhood
from ._plot_scores import confusion, precision, reliability
from ._points import read_points
from ._results import Labelled
from ._score import labels_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "bounds",
    "confusion",
    "convergence",
    "labelling",
    "neighbourhood",
    "precision",
    "reliability",
    "spectrum",
]

_MOST_IN_LEGEND = 12


def _spectral_points(graph: Any) -> tuple[Nodes, Array]:
    """Two eigenvectors after the first. Regularised, they pass over stray components."""
    graph = as_graph(graph)
    connected = not graph.components().any()
    vectors = _cluster.spectrum(
        graph, min(3, graph.n_nodes), tol=1e-3, regularisation=0 if connected else 0.1
    ).vectors
    degrees = graph.degrees()
    return graph._nodes, vectors[:, -2:] / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]


def _plane(points: Array) -> Array:
    """The points themselves in up to two dimensions, and else their two principal components."""
    if not np.isfinite(points).all():
        raise InputError(f"points: row {np.argmin(np.isfinite(points).all(axis=1))} is not finite")
    if points.shape[1] <= 2:
        return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    sample = points[:: max(len(points) // 2000, 1)].astype(float)
    principal = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:2]
    return _plane(points @ principal.T)


def labelling(
    result: Labelled | LabelsLike,
    points: ArrayLike | PathLike | None = None,
    *,
    graph: Any = None,
    labels: LabelsLike | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """The nodes in the colours of their classes or clusters. Those with none are grey.

    points: a row for each node. Over two dimensions are reduced to the principal two.
    graph: in place of points, for a spectral embedding.
    labels: the labels that were given, which are ringed.
    """
    if (points is None) == (graph is None):
        raise UsageError("give either points or a graph")
    nodes, known = labels_of(result, -1)
    if points is None:
        placed, matrix = _spectral_points(graph)
        matrix = matrix[placed.find(nodes.ids, "result")]
    elif is_path(points):
        placed, read = read_points(points)
        matrix = read.dense_copy()[placed.find(nodes.ids, "result")]
    else:
        matrix = real(points, "points", 2)
        nodes.check_aligned(matrix, "points")
    plane = _plane(matrix)

    ax = axes(ax)
    inks = palette()
    colours = np.where(known.codes[:, None] < 0, 0.8, inks[known.codes % len(inks)])
    size = float(np.clip(20_000 / max(len(plane), 1), 0.5, 30))
    # Shuffled, so that no class hides another by coming last.
    order = np.random.default_rng(0).permutation(len(plane))
    x, y = plane.T
    ax.scatter(x[order], y[order], s=size, c=colours[order], linewidths=0, rasterized=True)
    if len(known.names) <= _MOST_IN_LEGEND:
        for name, colour in zip(known.names, inks, strict=False):
            # A label that starts with _ would be left out.
            ax.scatter([], [], color=colour, label=" " + literal(name, len(name)))
    if labels is not None:
        given = known_labels(labels, nodes, -1).codes >= 0
        ax.scatter(x[given], y[given], s=size + 40, c=colours[given], edgecolors="black")
        ax.scatter([], [], color="white", edgecolors="black", label=" given")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    ax.set(xticks=[], yticks=[], aspect="auto" if points is None else "equal")
    return ax


def convergence(result: CutResult | PathLike, *, ax: "Axes | None" = None) -> "Axes":
    """A cut's certified gap at each check. The file is its `--report`."""
    if isinstance(result, CutResult):
        history = [vars(check) for check in result.history]
    else:
        try:
            report = json.loads(Path(result).read_bytes())
        except ValueError as error:
            raise InputError(f"{result}: not a JSON report: {error}") from error
        history = report.get("history", []) if isinstance(report, dict) else []
    if not history:
        raise InputError("there is no history of checks; only a cut and its report have one")
    ax = axes(ax)
    gaps = numbers([check["gap"] for check in history])
    seconds = numbers([check["seconds"] for check in history])
    stages = np.array([check["stage"] for check in history])
    ax.plot(seconds, gaps, color="0.7", zorder=1)
    for stage in dict.fromkeys(stages.tolist()):
        ax.plot(seconds[stages == stage], gaps[stages == stage], "o", ms=4, label=stage)
    if (gaps > 0).all():
        ax.set_yscale("log")
    else:  # An exact finish must show too.
        ax.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(gaps[gaps > 0].min(initial=1))))
    ax.set(xlabel="seconds", ylabel="certified gap")
    ax.set_xlim(left=0)
    ax.legend(frameon=False)
    return ax


def spectrum(result: _cluster.SpectrumResult | PathLike, *, ax: "Axes | None" = None) -> "Axes":
    """The eigenvalues in order. A wide step after the kth suggests k clusters."""
    values = numbers(table_columns(result, "eigenvalue")["eigenvalue"])
    ax = axes(ax)
    ax.plot(values, "o-", ms=4)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="index", ylabel="eigenvalue")
    return ax


def bounds(result: BoundResult | PathLike, *, ax: "Axes | None" = None) -> "Axes":
    """The training error and the bounds on the error, against the margin."""
    columns = table_columns(result, "margin", "training_error", "bound", "chosen")
    margins = numbers(columns["margin"])
    ax = axes(ax)
    curves = {"bound": "bound", "printed_bound": "as printed", "training_error": "training error"}
    for column, name in curves.items():
        if column in columns:
            ax.plot(
                margins,
                numbers(columns[column]),
                ".--" if "printed" in column else "o-",
                label=name,
            )
    chosen = [str(value).lower() == "true" for value in columns["chosen"]]
    for margin in margins[chosen]:
        ax.axvline(margin, color="0.6", linestyle=":", label="chosen")
    ax.axhline(0.5, color="0.6", linewidth=0.8, label="a coin toss")
    ax.set(xlabel="margin", ylabel="share of nodes wrong")
    ax.legend(frameon=False)
    return ax
