"""Figure 3 of Pelckmans and others: a class of 50 among 1,000 nodes, from one positive label."""

from collections.abc import Iterator

import numpy as np
from report import Row

import tgc

from .common import NOISES, Array, Run, draw_toys, expecting, mean_and_median, yin_yang

TRIALS = 100
BALANCE = 0.9


def balance_lp(graph: tgc.Graph, given: Array) -> Array:
    with expecting("collapsed"):
        return tgc.cut(graph, given, balance=BALANCE, tol=0).codes


def expand(graph: tgc.Graph, given: Array) -> Array:
    with expecting("unreached"):  # Those nodes count as negative.
        return np.where(tgc.expand(graph, given, balance=BALANCE).codes == 1, 1, 0)


METHODS = {"balance LP": balance_lp, "expand": expand}


def figure(run: Run) -> None:
    trials = run.trials or TRIALS
    panels: dict[str, list[tuple[tgc.Generated, Array, Array]]] = {name: [] for name in METHODS}

    def rows() -> Iterator[Row]:
        for noise in NOISES:
            wrong: dict[str, list[int]] = {name: [] for name in METHODS}
            for seed in range(trials):
                toy = yin_yang(50, noise, seed)
                given = np.where(toy.labels == 1, 1, -1)
                for name, method in METHODS.items():
                    found = method(toy.graph, given)
                    wrong[name].append(int(np.sum(found != toy.truth)))
                    if seed == 0:
                        panels[name].append((toy, given, found))
            for name, counts in wrong.items():
                figures = mean_and_median("wrong", counts)
                yield {"noise": noise, "method": name, **figures, "published": 3}

    run.table("figure3", f"Figure 3: wrong nodes from one label, over {trials} draws", rows())
    run.figure("figure3", draw_toys(panels))
