"""Pictures of results, on matplotlib.

Each function takes a result, or the file that the command line wrote for it. It draws on `ax`, by
default in a new figure, and returns the axes.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import _cluster
from ._arrays import PathLike
from ._bound import BoundResult
from ._cut import CutResult
from ._drawing import axes, numbers, table_columns
from ._errors import InputError
from ._plot_clusters import clusters
from ._plot_labelling import labelling
from ._plot_neighbourhood import neighbourhood
from ._plot_scores import confusion, precision, reliability

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "bounds",
    "clusters",
    "confusion",
    "convergence",
    "labelling",
    "neighbourhood",
    "precision",
    "reliability",
    "spectrum",
]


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
