"""A graph as tgc gets it, in a file, and as the peers get it, in arrays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from cluster_run import Integers
from clustering import read_graph, write_edges
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True)
class Graph:
    file: Path
    truth: pd.Series  #: Each node's class, if it has one, by its name in the file.
    upper: sparse.coo_matrix  #: Each edge once. The rows are in the order of `truth`.

    @classmethod
    def whole(cls, folder: Path) -> "Graph":
        weights, truth = read_graph(folder, whole=True)
        return cls(min(folder.glob("edges.csv*")), truth, sparse.triu(weights).tocoo())

    @classmethod
    def largest_component(cls, folder: Path, scratch: Path) -> "Graph":
        weights, truth = read_graph(folder, whole=False)
        return cls.written(weights, truth.reset_index(drop=True), scratch)

    @classmethod
    def shuffled(cls, tails: Integers, heads: Integers, scratch: Path) -> "Graph":
        """Of these edges, with no repeats and no classes, and the nodes in a random order."""
        nodes, ends = np.unique(np.concatenate([tails, heads]), return_inverse=True)
        ends = np.random.default_rng(0).permutation(len(nodes))[ends].reshape(2, -1)
        half = sparse.csr_matrix((np.ones(len(tails)), tuple(ends)), (len(nodes),) * 2)
        return cls.written((half + half.T).sign(), pd.Series(np.nan, range(len(nodes))), scratch)

    @classmethod
    def written(cls, weights: sparse.csr_matrix, truth: pd.Series, scratch: Path) -> "Graph":
        write_edges(weights, scratch)
        return cls(scratch / "edges.csv", truth, sparse.triu(weights).tocoo())

    @property
    def nodes(self) -> int:
        return len(self.truth)

    @property
    def edges(self) -> int:
        return int(self.upper.nnz)

    @property
    def ends(self) -> Integers:
        """A row for each edge."""
        return np.column_stack([self.upper.row, self.upper.col])

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """None if all are 1, which spares the peers some work."""
        return None if (self.upper.data == 1).all() else self.upper.data.astype(np.float64)
