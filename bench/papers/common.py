"""What the experiments share: their options, their output and the yin-yang toy."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from report import Row, markdown, publish

import tgc
import tgc.plot

Array = NDArray[Any]

NOISES = (0.05, 0.1, 0.15)


@dataclass(frozen=True)
class Run:
    data: Path | None
    output: Path
    trials: int | None  #: None leaves it to each experiment.

    def table(self, name: str, title: str, rows: Iterable[Row]) -> list[Row]:
        """Prints the rows as they come, then writes NAME.json and NAME.md."""
        print(f"\n## {title}\n")
        seen = publish(rows, self.output / f"{name}.json")
        (self.output / f"{name}.md").write_text(f"## {title}\n\n{markdown(seen)}\n", "utf-8")
        return seen

    def figure(self, name: str, figure: Figure) -> None:
        figure.savefig(self.output / f"{name}.png", dpi=100)


@contextmanager
def expecting(text: str) -> Iterator[None]:
    """Hides a warning of tgc about the very thing that is being measured."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", f".*{text}", tgc.TgcWarning)
        yield


def mean_and_median(name: str, values: ArrayLike) -> Row:
    array = np.asarray(values, float)
    return {f"{name}, mean": float(array.mean()), f"{name}, median": float(np.median(array))}


def yin_yang(second: int, noise: float, seed: int) -> tgc.Generated:
    """1,000 points, `second` of them in class 1, with a label at the outer end of each class."""
    return tgc.generate("yin-yang", 1000, second=second, noise=noise, neighbours=20, seed=seed)


def draw_toys(panels: Mapping[str, list[tuple[tgc.Generated, Array, Array]]]) -> Figure:
    """A row for each method, of a toy with its given and its found labels at each noise."""
    figure = Figure((3.2 * len(NOISES), 2.3 * len(panels)), layout="constrained")
    grid = figure.subplots(len(panels), len(NOISES), sharex=True, sharey=True, squeeze=False)
    for axes, (method, row) in zip(grid, panels.items(), strict=True):
        for ax, noise, (toy, given, found) in zip(axes, NOISES, row, strict=True):
            assert toy.points is not None
            wrong = found != toy.truth
            tgc.plot.labelling(found, toy.points, labels=given, ax=ax)
            ax.legend().remove()
            ax.scatter(*toy.points[wrong].T, s=8, color="black", marker="x", linewidths=0.6)
            ax.set_title(f"{method}, noise {noise}: {wrong.sum()} wrong", fontsize=10)
    return figure
