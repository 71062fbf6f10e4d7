"""Figure 1 of Pelckmans and others: errors and their bound against the average margin."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from report import Row

import tgc
import tgc.plot

from .common import Array, Run, expecting

FILES = ("ripley/synth.tr.csv", "ripley/synth.te.csv")
LABELLED, UNLABELLED = 250, 100

#: Each of Ripley's classes is an even mixture of two Gaussians.
CENTRES = np.array([[(-0.7, 0.3), (0.3, 0.3)], [(-0.3, 0.7), (0.4, 0.7)]])
VARIANCE = 0.03


def draw(count: int) -> tuple[Array, Array]:
    """Points and their classes, from the mixture."""
    random = np.random.default_rng(0)
    truth = np.arange(count) % 2
    centres = CENTRES[truth, random.integers(2, size=count)]
    return random.normal(centres, np.sqrt(VARIANCE)), truth


def read(data: Path) -> tuple[Array, Array]:
    """The training points, then evenly spaced test points, and their classes."""
    train, test = (np.loadtxt(data / name, delimiter=",", skiprows=1, ndmin=2) for name in FILES)
    if train.shape != (LABELLED, 3) or test.shape[1] != 3 or len(test) < UNLABELLED:
        raise tgc.InputError(
            f"{data / 'ripley'}: expected {LABELLED} training rows and at least {UNLABELLED} "
            "test rows of xs,ys,yc"
        )
    table = np.vstack([train, test[np.arange(UNLABELLED) * len(test) // UNLABELLED]])
    return table[:, :2], table[:, 2].astype(int)


def figure(run: Run) -> None:
    points, truth = read(run.data) if run.data else draw(LABELLED + UNLABELLED)
    graph = tgc.Graph.from_points(points, 20, weights="unit")
    given = np.where(np.arange(len(truth)) < LABELLED, truth, -1)
    # The paper's grid is not given. This one is even, and ends where every label can be fitted.
    with expecting("collapsed"):
        fitted = tgc.cut(graph, given, tol=0, mu=0.5 / graph.degrees().max())
    variation = (fitted.objective + LABELLED) / fitted.mu
    with expecting("vacuous"):
        bounds = tgc.bound(graph, given, budgets=np.linspace(0, round(variation), 20))

    def rows() -> Iterator[Row]:
        for row in bounds.rows:
            # A bound keeps only its chosen labelling, so each margin is asked for on its own.
            with expecting("vacuous"):
                wrong = tgc.bound(graph, given, budgets=[row["budget"]]).labels != truth
            yield {
                "margin": row["margin"],
                "budget": row["budget"],
                "training error": wrong[:LABELLED].mean(),
                "test error": wrong[LABELLED:].mean(),
                "bound": row["bound"],
                "printed bound": row["printed_bound"],
                "vacuous": "yes" if row["vacuous"] else "no",
            }

    source = "Ripley's data" if run.data else "a draw from Ripley's mixture"
    measured = run.table("figure1", f"Figure 1: {source}", rows())
    picture = Figure((7, 3.8), layout="constrained")
    ax = tgc.plot.bounds(bounds, ax=picture.subplots())
    margins, errors = ([row[name] for row in measured] for name in ("margin", "test error"))
    ax.plot(margins, errors, "s-", ms=4, label="test error")
    ax.set(title=f"{source}: {LABELLED} labelled, {UNLABELLED} not", xlabel="average margin")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    run.figure("figure1", picture)
