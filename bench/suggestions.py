"""Scores the labels that `tgc suggest` asks for, beside uniform draws and GraphLearning's choices.

Each folder has edges.csv and truth.csv. With K classes, each method asks ten rounds of K nodes.
`tgc label` then labels the whole graph from the first three rounds and from all ten, and is scored
on the other nodes of the largest component. `tgc suggest` sees the whole graph and starts from no
labels. The others see only that component, and GraphLearning's first round is a uniform draw.
"""

import argparse
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from report import TGC, Row, make_parser, publish
from scipy import sparse
from scipy.sparse.csgraph import connected_components

ROUNDS = (3, 10)
#: As in the examples of GraphLearning's manual.
EIGENVECTORS = 50


@dataclass
class Dataset:
    """Nodes are named by their rows, from 0, and the class of one without any is -1."""

    folder: Path
    scratch: Path
    flags: list[object]  #: For both of tgc's commands.

    def __post_init__(self) -> None:
        edges = pd.read_csv(self.folder / "edges.csv")
        truth = pd.read_csv(self.folder / "truth.csv", index_col="node").label
        nodes = max(edges.source.max(), edges.target.max(), truth.index.max()) + 1
        entries = edges.get("weight", np.ones(len(edges))), (edges.source, edges.target)
        upper = sparse.csr_matrix(entries, shape=(nodes, nodes))
        weights = upper.maximum(upper.T)
        component = connected_components(weights)[1]
        self.truth = pd.factorize(truth.reindex(range(nodes)), sort=True)[0]
        self.classes = int(self.truth.max()) + 1
        self.largest = np.flatnonzero(component == np.bincount(component).argmax())
        self.weights = weights[self.largest][:, self.largest]
        self.scored = self.largest[self.truth[self.largest] >= 0]

    def run(self, command: str, asked: list[int], *flags: object) -> pd.DataFrame:
        labels, result = self.scratch / "labels.csv", self.scratch / "result.csv"
        pd.DataFrame({"node": asked, "label": self.truth[asked]}).to_csv(labels, index=False)
        files = self.folder / "edges.csv", "--labels", labels, "-o", result
        words = TGC, command, *files, "-q", *self.flags, *flags
        subprocess.run(list(map(str, words)), check=True, stderr=subprocess.DEVNULL)
        return pd.read_csv(result, index_col="node")

    def accuracy(self, asked: list[int]) -> float:
        known = [node for node in asked if self.truth[node] >= 0]
        others = np.setdiff1d(self.scored, known)
        answers = self.truth[known]
        found = self.run("label", known).label[others] if np.ptp(answers) > 0 else answers[0]
        return 100 * float(np.mean(found == self.truth[others]))

    @cached_property
    def covariance(self) -> dict[str, np.ndarray]:
        graph = import_module("graphlearning").graph(self.weights)
        values, vectors = graph.eigen_decomp(normalization="normalized", k=EIGENVECTORS)
        return {"C": np.diag(1 / (abs(values) + 1e-11)), "V": vectors}


def by_suggestion(data: Dataset, seed: int) -> list[int]:
    asked: list[int] = []
    for _ in range(ROUNDS[-1]):
        asked += data.run("suggest", asked, "-n", data.classes, "--seed", seed).index.tolist()
    return asked


def by_chance(data: Dataset, seed: int) -> list[int]:
    order = np.random.default_rng(seed).permutation(data.scored)
    return list(order[: ROUNDS[-1] * data.classes])


def by_peer(acquisition: str, data: Dataset, seed: int) -> list[int]:
    """What needs no answers is updated after each node, which keeps its rounds from crowding."""
    peer = import_module("graphlearning")
    spectral = {} if acquisition == "unc_sampling" else data.covariance
    function = getattr(peer.active_learning, acquisition)(**spectral)
    at_once = 1 if acquisition in ("var_opt", "sigma_opt") else data.classes
    rows = np.searchsorted(data.largest, by_chance(data, seed)[: data.classes])
    function.update(rows, None)
    while len(rows) < ROUNDS[-1] * data.classes:
        scores: Any = None
        if at_once > 1:
            codes = np.unique(data.truth[data.largest[rows]], return_inverse=True)[1]
            scores = peer.ssl.laplace(data.weights).fit(rows, codes)
            scores = np.pad(scores, ((0, 0), (0, 1)))  # A margin needs two columns.
        free = np.setdiff1d(np.arange(len(data.largest)), rows)
        chosen = free[np.argsort(-function.compute(scores, free))[:at_once]]
        function.update(chosen, None)
        rows = np.append(rows, chosen)
    return list(data.largest[rows])


PEERS = ("unc_sampling", "var_opt", "sigma_opt", "model_change_var_opt")


def score_folder(folder: Path, options: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    flags = ["--threads", options.threads]
    if options.features:
        flags += ["--features", folder / "features.npz"]
    data = Dataset(folder, scratch, flags)
    methods: dict[str, tuple[Callable[[Dataset, int], list[int]], int]] = {
        "tgc": (by_suggestion, options.draws),
        "uniform": (by_chance, options.uniform_draws),
    } | {name: (partial(by_peer, name), options.peer_draws) for name in PEERS}
    rows: dict[int, Row] = {count: {"graph": folder.name, "rounds": count} for count in ROUNDS}
    for name, (method, draws) in methods.items():
        runs = [method(data, seed) for seed in range(draws)]
        for count in ROUNDS if runs else ():
            right = [data.accuracy(asked[: count * data.classes]) for asked in runs]
            rows[count][name] = float(np.mean(right))
    yield from rows.values()


def main() -> None:
    parser = make_parser(
        __doc__,
        ("--draws", 10, "seeds of tgc suggest"),
        ("--uniform-draws", 30, "uniform draws"),
        ("--peer-draws", 2, "first rounds for GraphLearning; with 0 it is not needed"),
        ("--threads", 0, "of tgc; 0 for all"),
    )
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--features", action="store_true", help="give tgc each features.npz")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # The peer's own deprecations.
    with tempfile.TemporaryDirectory() as scratch:
        tables = (score_folder(folder, options, Path(scratch)) for folder in options.folders)
        publish((row for table in tables for row in table), options.output)


if __name__ == "__main__":
    main()
