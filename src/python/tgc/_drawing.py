"""What the pictures share: their axes, their colours, and the reading of a result's table."""

import csv
import gzip
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arrays import Array, PathLike
from ._errors import InputError
from ._labels import Known
from ._native import extra
from ._results import Result
from ._tables import is_parquet, open_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: In inches, for the pictures that need more room than matplotlib's default.
SIZES = {"confusion": (8.5, 7.5), "graph": (9.5, 8.0), "neighbourhood": (10.0, 7.5)}
MOST_IN_LEGEND = 12


def axes(ax: "Axes | None", kind: str = "") -> "Axes":
    if ax is not None:
        return ax
    pyplot = extra("matplotlib.pyplot", "matplotlib")
    new: Axes = pyplot.subplots(layout="constrained", figsize=SIZES.get(kind))[1]
    return new


def palette() -> Array:
    """Twenty colours, the ten strongest first."""
    colours = extra("matplotlib", "matplotlib").colormaps["tab20"].colors
    return np.array([*colours[::2], *colours[1::2]])


def hues() -> Array:
    """The palette without its greys."""
    colours: Array = palette()[np.ptp(palette(), axis=1) > 0]
    return colours


def by_size(known: Known) -> Array:
    """The codes of the classes, the largest first."""
    sizes = np.bincount(known.codes[known.codes >= 0], minlength=len(known.names))
    return np.argsort(-sizes, kind="stable")


def class_colours(known: Known) -> Array:
    """A row for each class. Of more than a legend lists, none is grey and the largest differ."""
    if len(known.names) <= MOST_IN_LEGEND:
        return palette()[: len(known.names)]
    colours: Array = hues()[np.argsort(by_size(known)) % len(hues())]
    return colours


def side_of(ax: "Axes", aspect: float = 1) -> float:
    """In points, the height of the largest box that the axes hold, `aspect` times as wide."""
    box = ax.get_window_extent()
    return float(min(box.width / aspect, box.height) * 72 / ax.figure.dpi)


def lines(ax: "Axes", ends: Array, **style: Any) -> None:
    """`ends` has two points for each line."""
    ax.add_collection(extra("matplotlib.collections", "matplotlib").LineCollection(ends, **style))


def literal(name: str, longest: int = 24) -> str:
    """A name as it is drawn: shortened, and with no pair of $ that would be read as mathematics."""
    short = name if len(name) <= longest else name[: longest - 1] + "…"
    return short.replace("$", r"\$")


def table_columns(source: Result | PathLike, *needed: str) -> dict[str, Any]:
    """A result's table, by columns."""
    if isinstance(source, Result):
        columns, name = source.columns(), type(source).__name__
    elif is_parquet(source):
        table = open_table(source, "result")
        columns, name = (
            dict(zip(table.titles, table.read(range(len(table.titles))), strict=True)),
            str(source),
        )
    else:
        opener = gzip.open if Path(source).suffix == ".gz" else open
        with opener(source, "rt", newline="", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        columns, name = {key: [row[key] for row in rows] for key in (rows or [{}])[0]}, str(source)
    for column in needed:
        if column not in columns:
            raise InputError(f"{name}: there is no column {column!r} with values")
    return columns


def numbers(column: Any) -> Array:
    return np.array([np.nan if value in ("", None) else value for value in column], float)
