"""A graph as the pictures need it: arrays that can be contracted, thinned and sent to igraph."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array
from ._graph import Graph
from ._native import extra


class Network(NamedTuple):
    """The nodes count from 0. Each edge is listed once, and none is a loop."""

    nodes: int
    ends: Array  #: Two rows, with a column for each edge.
    weights: Array

    @classmethod
    def of(cls, graph: Graph) -> "Network":
        offsets, neighbours, weights = graph._rows.rows()
        ends = np.stack([np.repeat(np.arange(graph.n_nodes), np.diff(offsets)), neighbours])
        both_ways = cls(graph.n_nodes, ends, weights if weights.size else np.ones(neighbours.size))
        return both_ways.only(ends[0] < ends[1])

    def only(self, edges: Array) -> "Network":
        return Network(self.nodes, self.ends[:, edges], self.weights[edges])

    def relative(self) -> "Network":
        """With the heaviest weight at 1 and none near 0, so that their products stay finite."""
        shares = self.weights / self.weights.max(initial=0)
        return self._replace(weights=shares.clip(min=np.finfo(np.float32).tiny))

    def strengths(self) -> Array:
        """The weights relative to the degrees of their ends, lest hubs win. Chance breaks ties."""
        degrees = np.bincount(self.ends.ravel(), np.tile(self.weights, 2), self.nodes)
        chance = 1 + 1e-6 * np.random.default_rng(0).random(len(self.weights))
        strengths: Array = chance * self.weights / np.sqrt(degrees[self.ends].prod(axis=0))
        return strengths

    def contracted(self, groups: Array) -> "Network":
        """A node for each group, with the weights between groups added up. -1 drops a node."""
        count = int(groups.max(initial=-1)) + 1
        first, second = groups[self.ends].astype(np.int64)
        low, high = np.minimum(first, second), np.maximum(first, second)
        between = (low >= 0) & (low < high)
        pairs, pair_of = np.unique(low[between] * count + high[between], return_inverse=True)
        weights = np.bincount(pair_of, self.weights[between], len(pairs))
        return Network(count, np.stack(np.divmod(pairs, count)), weights)

    def ranks(self, strengths: Array) -> Array:
        """Like `ends`: how many of the edges at that end come before this one, strongest first."""
        at = self.ends.ravel()
        order = np.lexsort((-np.tile(strengths, 2), at))
        counts = np.bincount(at, minlength=self.nodes)
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(at)) - np.repeat(np.cumsum(counts) - counts, counts)
        return ranks.reshape(2, -1)

    def to_igraph(self) -> Any:
        """Without the weights."""
        return extra("igraph", "igraph").Graph(self.nodes, zip(*self.ends.tolist(), strict=True))


@contextmanager
def seeded_igraph() -> Iterator[None]:
    """igraph has one generator and cannot say which it is, so its default is put back."""
    igraph = extra("igraph", "igraph")
    igraph.set_random_number_generator(random.Random(0))
    try:
        yield
    finally:
        igraph.set_random_number_generator(random)
