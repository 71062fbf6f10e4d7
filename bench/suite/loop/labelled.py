"""A graph with true classes, and the runs of tgc on it. Tables are indexed by node."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..features.dataset import write_draws
from ..features.own_runs import call_tgc
from ..run import Run

#: A pandas Series or DataFrame.
Table = Any


@dataclass(frozen=True)
class Answer:
    table: Table
    report: dict[str, Any]
    path: Path


@dataclass(frozen=True)
class Labelled:
    run: Run
    folder: Path

    @classmethod
    def suite(cls, run: Run) -> Iterator["Labelled"]:
        """The data sets with draws of labels, or else noisy blocks."""
        folders = run.folders("edges.csv", "truth.csv", "draws.csv")
        if not folders:
            folders = [run.generate("blocks", 3000, "--blocks", 4, "--degree", 6, "--across", 0.2)]
            write_draws(folders[0])
        named = run.features.graphs
        return (cls(run, folder) for folder in folders if not named or folder.name in named)

    def file(self, name: str) -> Path:
        return next(self.folder.glob(f"{name}.csv*"))

    @cached_property
    def edges(self) -> Table:
        return pd.read_csv(self.file("edges"))

    @cached_property
    def truth(self) -> Table:
        return pd.read_csv(self.file("truth"), index_col=0).iloc[:, 0]

    @cached_property
    def joined(self) -> tuple[Any, Any]:
        """The nodes, and a matrix with 1 for each edge."""
        ends, nodes = pd.factorize(self.edges.iloc[:, :2].to_numpy().ravel())
        half = sparse.csr_matrix(
            (np.ones(len(ends) // 2), (ends[::2], ends[1::2])), (len(nodes),) * 2
        )
        return nodes, (half + half.T).sign()

    @cached_property
    def scored(self) -> Table:
        """The truth in the largest component."""
        nodes, matrix = self.joined
        component = sparse.csgraph.connected_components(matrix)[1]
        return self.truth[
            self.truth.index.isin(nodes[component == np.bincount(component).argmax()])
        ]

    def page_rank(self, seeds: Any, restart: float = 0.15) -> Table:
        nodes, matrix = self.joined
        rank = source = np.isin(nodes, seeds).astype(float)
        degree = matrix @ np.ones(len(nodes))
        for _ in range(60):
            rank = restart * source + (1 - restart) * (matrix @ (rank / degree))
        return pd.Series(rank, nodes)

    def draws(self, per_class: int) -> list[Table]:
        rows = pd.read_csv(self.file("draws"), index_col="node").query(f"per_class == {per_class}")
        return [one.label for _, one in rows.groupby("draw")][
            : self.run.draws(self.run.features.draws)
        ]

    def around(self, nodes: Any, hops: int) -> Any:
        """The nodes within so many edges of these."""
        ends = self.edges.iloc[:, :2].to_numpy()
        for _ in range(hops):
            nodes = np.union1d(nodes, ends[np.isin(ends, nodes).any(axis=1)])
        return nodes

    def tgc(
        self,
        command: str,
        labels: Table,
        *flags: object,
        name: str = "result",
        edges: Path | None = None,
    ) -> Answer:
        given, path, report = (self.run.scratch / f for f in ("given.csv", f"{name}.csv", "r.json"))
        labels.rename("label").to_csv(given, index_label="node")
        files = "--labels", given, "-o", path, "--report", report
        call_tgc(self.run, command, edges or self.file("edges"), *files, *flags)
        return Answer(pd.read_csv(path, index_col="node"), json.loads(report.read_text()), path)

    def judged(self, answer: Answer) -> Table:
        """The scored nodes that were not given, with a column `right`."""
        rows = answer.table.reindex(self.scored.index)
        return rows.assign(right=rows.label == self.scored).query("status != 'given'")
