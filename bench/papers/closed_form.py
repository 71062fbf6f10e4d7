"""Huang's methods by dense linear algebra: one inverse for a graph, then little for each draw."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]


def _inverse(matrix: Floats) -> Floats:
    inverse: Floats = linalg.inv(matrix, overwrite_a=True)
    return inverse


class ClosedForm:
    """For a connected graph. Each method gives a row of class scores for every node."""

    def __init__(self, weights: Floats, alpha: float) -> None:
        degrees = weights.sum(axis=1)
        self._root = np.sqrt(degrees)
        self._spreading = _inverse(np.diag(degrees) - alpha * weights)
        # The rank-one term makes L invertible, and only adds a constant to a solution.
        self._green = _inverse(
            np.diag(degrees) - weights + np.outer(degrees, degrees / degrees.sum())
        )

    def spreading(self, nodes: Integers, targets: Floats) -> Floats:
        """The normalized Laplacian with soft labels, up to a factor in each row."""
        scores: Floats = self._spreading[:, nodes] @ (self._root[nodes, None] * targets)
        return scores

    def harmonic(self, nodes: Integers, targets: Floats) -> Floats:
        """A constant, and currents into `nodes` that sum to zero and hold them at `targets`."""
        basis = np.column_stack([self._green[:, nodes], np.ones(len(self._green))])
        system = np.vstack([basis[nodes], np.append(np.ones(len(nodes)), 0)])
        scores: Floats = basis @ np.linalg.solve(system, np.pad(targets, ((0, 1), (0, 0))))
        return scores


def class_mass(harmonic: Floats, nodes: Integers, shares: Floats) -> Floats:
    """Zhu's heuristic: scales each column so that its sum on the other nodes is its share."""
    mass: Floats = np.delete(harmonic, nodes, axis=0).sum(axis=0)
    return harmonic * (shares / mass)
