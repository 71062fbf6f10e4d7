"""Figure 2 and Table 1 of Pelckmans and others: the yin-yang toy with one label a class."""

from collections.abc import Iterator

import numpy as np
from report import Row

import tgc

from . import sdp, tsvm
from .common import NOISES, Array, Run, draw_toys, expecting, mean_and_median, yin_yang

TRIALS = 20

#: The wrong nodes of each class, by the size of the second.
PUBLISHED = {
    500: {"cut": (5.13, 4.45), "SGT": (11.18, 10.96), "SDP": (4.21, 5.30), "tSVM": (10.23, 12.12)},
    50: {"cut": (4.55, 0.88), "SGT": (3.80, 20.20), "SDP": (5.01, 1.00), "tSVM": (5.3, 17.23)},
}


def plain_cut(toy: tgc.Generated) -> Array:
    with expecting("collapsed"):
        return tgc.cut(toy.graph, toy.labels, tol=0).labels


def every_method(toy: tgc.Generated) -> tuple[dict[tuple[str, bool], Array], sdp.Relaxation]:
    """The labellings, by method and by whether it was told the class sizes."""
    assert toy.points is not None
    sizes = dict(enumerate(np.bincount(toy.truth).tolist()))
    signs = np.where(toy.labels < 0, 0, 2.0 * toy.labels - 1)
    weights = toy.graph.to_scipy()
    relaxation = sdp.relax(weights, signs)
    found = {
        ("cut", False): plain_cut(toy),
        ("label", False): tgc.label(toy.graph, toy.labels).labels,
        ("SGT", False): tgc.label(toy.graph, toy.labels, method="sgt").labels,
        ("SDP", False): sdp.best_level_set(weights, signs, relaxation),
        ("label", True): tgc.label(toy.graph, toy.labels, class_sizes=sizes).labels,
        ("SGT", True): tgc.label(toy.graph, toy.labels, method="sgt", class_sizes=sizes).labels,
        ("SDP", True): sdp.best_level_set(weights, signs, relaxation, sizes[1]),
        ("tSVM", True): tsvm.solve(toy.points, signs, toy.truth[signs == 0].mean()),
    }
    return found, relaxation


def table(run: Run) -> None:
    trials = run.trials or TRIALS
    certificates: list[Row] = []

    def rows(second: int, noise: float) -> Iterator[Row]:
        setting = {"split": f"{1000 - second}-{second}", "noise": noise}
        wrong: dict[tuple[str, bool], list[Array]] = {}
        bounds = []
        for seed in range(trials):
            toy = yin_yang(second, noise, seed)
            found, relaxation = every_method(toy)
            bounds.append((relaxation.value, relaxation.value - relaxation.lower_bound))
            for key, labels in found.items():
                by_class = np.bincount(toy.truth[labels != toy.truth], minlength=2)
                wrong.setdefault(key, []).append(by_class)
        values, gaps = np.transpose(bounds)
        certificates.append(setting | {"mean value": values.mean(), "largest gap": gaps.max()})
        for (method, told), counts in wrong.items():
            first, other = np.transpose(counts)
            published = PUBLISHED[second].get(method, (None, None))
            yield {
                **setting,
                "method": method,
                "told sizes": "yes" if told else "no",
                **mean_and_median("first", first),
                **mean_and_median("second", other),
                **mean_and_median("all", first + other),
                "first, published": published[0],
                "second, published": published[1],
            }

    measured = (row for second in PUBLISHED for noise in NOISES for row in rows(second, noise))
    run.table("table1", f"Table 1: wrong nodes in each class, over {trials} draws", measured)
    run.table("table1-sdp", "The SDP's value, and its distance from the dual bound", certificates)


def figure(run: Run) -> None:
    toys = [yin_yang(500, noise, 0) for noise in NOISES]
    panels = {
        "cut": [(toy, toy.labels, plain_cut(toy)) for toy in toys],
        "label": [(toy, toy.labels, tgc.label(toy.graph, toy.labels).labels) for toy in toys],
    }
    rows = (
        {"noise": noise, "method": method, "wrong": int(np.sum(found != toy.truth)), "published": 3}
        for method, row in panels.items()
        for noise, (toy, _, found) in zip(NOISES, row, strict=True)
    )
    run.table("figure2", "Figure 2: wrong nodes in the first 500-500 draw", rows)
    run.figure("figure2", draw_toys(panels))
