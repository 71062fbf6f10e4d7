"""Shapes that make a clustering slow if it has a cliff. Each function gives about so many edges."""

from collections.abc import Callable
from math import isqrt

import numpy as np
from cluster_run import Integers

Edges = tuple[Integers, Integers]


def star(edges: int) -> Edges:
    return np.zeros(edges, np.int64), 1 + np.arange(edges)


def path(edges: int) -> Edges:
    return np.arange(edges), 1 + np.arange(edges)


def clique(edges: int) -> Edges:
    tails, heads = np.triu_indices(isqrt(2 * edges) + 1, 1)
    return tails, heads


def chained_cliques(edges: int) -> Edges:
    """Cliques of ten nodes, each joined to the next by one edge."""
    firsts = 10 * np.arange(edges // 46)
    tails, heads = ((firsts[:, None] + ends).ravel() for ends in np.triu_indices(10, 1))
    return np.append(tails, firsts[1:] - 1), np.append(heads, firsts[1:])


def grid(edges: int) -> Edges:
    side = isqrt(edges // 2) + 1
    node = np.arange(side * side).reshape(side, side)
    return np.append(node[:-1], node[:, :-1]), np.append(node[1:], node[:, 1:])


def complete_two_sided(edges: int) -> Edges:
    side = isqrt(edges)
    tails, heads = np.divmod(np.arange(side * side), side)
    return tails, side + heads


def sparse_two_sided(edges: int) -> Edges:
    """Random, with a mean degree of 5."""
    side = edges // 5
    tails, heads = np.random.default_rng(0).integers(side, size=(2, edges))
    return tails, side + heads


def tiny_components(edges: int) -> Edges:
    """So many components, with twice the edges: pairs, paths of three and triangles in turn."""
    firsts = 3 * np.arange(edges)
    triples, triangles = firsts[firsts % 9 > 0], firsts[2::3]
    tails = np.concatenate([firsts, triples + 1, triangles])
    return tails, np.concatenate([firsts + 1, triples + 2, triangles + 2])


SHAPES: dict[str, Callable[[int], Edges]] = {
    "star": star,
    "path": path,
    "clique": clique,
    "chained cliques": chained_cliques,
    "grid": grid,
    "complete two-sided": complete_two_sided,
    "sparse two-sided": sparse_two_sided,
    "tiny components": tiny_components,
}
