"""Section 6 of Huang: normalized against unnormalized Laplacians, on the USPS digits 1 to 4.

A solve on the full graph takes tgc seconds, and a closed form milliseconds. So the closed forms run
on every draw, and tgc on the first few, where the two are compared node by node.
"""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from report import Row

import tgc

from .closed_form import ClosedForm, class_mass
from .common import Array, Run, mean_and_median

FILES = ("usps/features.npy", "usps/truth.csv")
TRIALS = 100
TRIALS_FOR_ONE_BY_TGC = 50
DIGITS = (1, 2, 3, 4)
LABEL_COUNTS = (4, 10, 20, 50, 100)
WIDTH = 1.25
ALPHA = 0.99


def read(data: Path) -> tuple[Array, Array]:
    """The images with pixels in [0, 1], and their classes from 0."""
    images = np.load(data / FILES[0])
    nodes, digits = np.loadtxt(data / FILES[1], int, delimiter=",", skiprows=1, ndmin=2).T
    if not np.array_equal(nodes, np.arange(len(images))):
        raise tgc.InputError(f"{data / FILES[1]}: expected a line for each image, in order")
    kept = np.isin(digits, DIGITS)
    if kept.sum() <= max(LABEL_COUNTS) or not np.isin(DIGITS, digits).all():
        raise tgc.InputError(
            f"{data / FILES[1]}: expected over {max(LABEL_COUNTS)} images of the digits {DIGITS}, "
            "and some of each"
        )
    return (images[kept] + 1) / 2, np.searchsorted(DIGITS, digits[kept])


def draw_labelled(truth: Array, count: int, seed: int) -> Array:
    """A uniform sample of the nodes, drawn again until it has every class."""
    random = np.random.default_rng([count, seed])
    while True:
        nodes = random.choice(len(truth), count, replace=False)
        if len(set(truth[nodes])) == len(DIGITS):
            return nodes


def by_closed_form(solver: ClosedForm, truth: Array, nodes: Array) -> dict[str, Array]:
    targets = np.eye(len(DIGITS))[truth[nodes]]
    harmonic = solver.harmonic(nodes, targets)
    scores = {
        "normalized": solver.spreading(nodes, targets),
        "class mass, estimated": class_mass(harmonic, nodes, targets.sum(axis=0) + 1),
        "class mass, true": class_mass(harmonic, nodes, np.bincount(truth) / len(truth)),
        "unnormalized": harmonic,
    }
    return {name: rows.argmax(axis=1) for name, rows in scores.items()}


def by_tgc(graph: tgc.Graph, truth: Array, nodes: Array) -> dict[str, Array]:
    """By the nearest closed form's name. Given sizes, tgc also makes the result fit them."""
    given = dict(zip(nodes.tolist(), truth[nodes].tolist(), strict=True))
    sizes = dict(enumerate(np.bincount(truth).tolist()))
    return {
        "normalized": tgc.label(graph, given, method="spreading", alpha=ALPHA).labels,
        "class mass, true": tgc.label(graph, given, method="harmonic", class_sizes=sizes).labels,
        "unnormalized": tgc.label(graph, given, method="harmonic").labels,
    }


def draw_errors(rows: list[Row]) -> Figure:
    picture = Figure((7, 3.8), layout="constrained")
    ax = picture.subplots()
    for method in dict.fromkeys(row["method"] for row in rows):
        errors = [row["error %, mean"] for row in rows if row["method"] == method]
        ax.plot(LABEL_COUNTS, errors, "o-", ms=4, label=method)
    ax.set(xlabel="labels", ylabel="mean test error, %", title="USPS digits 1 to 4", ylim=0)
    ax.legend(frameon=False)
    return picture


def figure(run: Run) -> None:
    if run.data is None:
        print("\nhuang: skipped, because it needs the USPS digits; give their folder with --data")
        return
    trials = run.trials or TRIALS
    checked = math.ceil(trials / TRIALS_FOR_ONE_BY_TGC)
    images, truth = read(run.data)
    graph = tgc.Graph.from_points(images, rbf=WIDTH)
    solver = ClosedForm(graph.to_scipy().toarray(), ALPHA)

    def percent(found: Array, other: Array, nodes: Array) -> float:
        return float(100 * np.delete(found != other, nodes).mean())

    def closed_rows() -> Iterator[Row]:
        for count in LABEL_COUNTS:
            errors: dict[str, list[float]] = {}
            for seed in range(trials):
                nodes = draw_labelled(truth, count, seed)
                for method, found in by_closed_form(solver, truth, nodes).items():
                    errors.setdefault(method, []).append(percent(found, truth, nodes))
            for method, values in errors.items():
                yield {"labels": count, "method": method, **mean_and_median("error %", values)}

    def tgc_rows() -> Iterator[Row]:
        for count in LABEL_COUNTS:
            for seed in range(checked):
                nodes = draw_labelled(truth, count, seed)
                closed = by_closed_form(solver, truth, nodes)
                for method, found in by_tgc(graph, truth, nodes).items():
                    yield {
                        "labels": count,
                        "draw": seed,
                        "method": method,
                        "tgc error %": percent(found, truth, nodes),
                        "closed form error %": percent(closed[method], truth, nodes),
                        "nodes that differ": int(np.delete(found != closed[method], nodes).sum()),
                    }

    title = f"Huang: {len(truth)} digits by closed forms, over {trials} draws for each count"
    run.figure("huang", draw_errors(run.table("huang", title, closed_rows())))
    run.table("huang-tgc", f"Huang: tgc on the first {checked} of those draws", tgc_rows())
