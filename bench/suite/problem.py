"""A saved two-class cut, and the checks of a peer's answer to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from report import Row
from scipy import sparse

Floats = NDArray[np.float64]
Nodes = NDArray[np.int32]
Sides = NDArray[np.bool_]


@dataclass(frozen=True)
class Problem:
    tails: Nodes
    heads: Nodes
    capacities: Floats
    costs: Floats

    @classmethod
    def load(cls, row: Row) -> "Problem":
        """From a row of `tgc-bench problems`."""
        upper = sparse.triu(sparse.load_npz(row["graph"]), format="coo")
        ends = upper.row.astype(np.int32), upper.col.astype(np.int32)
        return cls(*ends, row["mu"] * upper.data.astype(float), np.load(row["costs"]).ravel())

    def objective(self, positive: Sides) -> float:
        cut = self.capacities[positive[self.tails] != positive[self.heads]].sum()
        return float(2 * cut - self.costs @ np.where(positive, 1, -1))

    def lower_bound(self, flows: Floats) -> float:
        flows = np.clip(flows, -self.capacities, self.capacities)
        return -float(np.abs(self.costs - self._net(self.tails, self.heads, flows)).sum())

    def best_level_set(self, values: Floats) -> Sides:
        order = np.argsort(-values, kind="stable")
        rank = np.argsort(order)
        ends = rank[self.tails], rank[self.heads]
        joining = self._net(np.minimum(*ends), np.maximum(*ends), self.capacities)
        added = np.append(0, np.cumsum(joining - self.costs[order]))
        return np.asarray(rank < added.argmin())

    def gap(self, objective: float, lower_bound: float) -> float:
        """As tgc defines it."""
        distance = objective - lower_bound
        return distance / max(objective + float(np.abs(self.costs).sum()), distance, 1e-300)

    def _net(self, tails: NDArray[np.integer], heads: NDArray[np.integer], on: Floats) -> Floats:
        nodes = len(self.costs)
        return np.asarray(np.bincount(tails, on, nodes) - np.bincount(heads, on, nodes), float)
