"""A baseline: De Bie and Cristianini's SDP relaxation of the normalized cut, with labels.

For sides q of ±1 the normalized cut is q'Lq / q'(D - dd'/vol)q. The labelled nodes share one
variable, and the relaxation puts any positive semidefinite matrix with a unit diagonal in place of
qq'. Here that matrix is VV' for a thin V with unit rows, and a dual bound shows what that loses.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import splu

Floats = NDArray[np.float64]

RANK = 8
DIRECTIONS = 20


@dataclass(frozen=True)
class Relaxation:
    projections: Floats  #: Of the nodes' rows: on the labels' own row, then on random directions.
    value: float  #: Of a feasible matrix.
    lower_bound: float  #: On the SDP, and so on every labelling that keeps the labels.


def _merging(signs: Floats) -> sparse.csr_array:
    """The map from variables to nodes. Variable 0 carries every label."""
    free = signs == 0
    entries = np.where(free, 1.0, signs), (np.arange(len(signs)), np.cumsum(free) * free)
    return sparse.csr_array(entries)


def relax(weights: sparse.csr_array, signs: Floats) -> Relaxation:
    """signs: ±1 for a label and 0 for none. Both must occur, and every node needs an edge."""
    degrees = weights.sum(axis=1)
    volume = degrees.sum()
    merging = _merging(signs)
    laplacian = sparse.csr_array(merging.T @ (sparse.diags(degrees) - weights) @ merging)
    signed, own = merging.T @ degrees, abs(merging).T @ degrees

    def ratio(rows: Floats) -> tuple[float, Floats, float]:
        """The value, the rows' pull on each other at that value, and the denominator."""
        pull, mean = laplacian @ rows, signed @ rows / volume
        spread = volume * (1 - mean @ mean)
        value = np.vdot(rows, pull) / spread
        return float(value), pull + value * np.outer(signed, mean), spread

    def unit_rows(flat: Floats) -> tuple[Floats, Floats]:
        rows = flat.reshape(-1, RANK)
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        return rows / lengths, lengths

    def value_and_gradient(flat: Floats) -> tuple[float, Floats]:
        rows, lengths = unit_rows(flat)
        value, pull, spread = ratio(rows)
        tangent = pull - np.einsum("ij,ij->i", pull, rows)[:, None] * rows
        return value, (2 / spread * tangent / lengths).ravel()

    random = np.random.default_rng(0)
    # Smoothed noise, which starts out near the low eigenvectors.
    smoothing = splu(sparse.csc_array(laplacian + sparse.diags(1e-4 * own)))
    start = unit_rows(smoothing.solve(random.normal(size=(len(own), RANK))).ravel())[0].ravel()
    limits = {"maxiter": 1000, "maxcor": 5, "ftol": 1e-13, "gtol": 1e-10}
    found = optimize.minimize(
        value_and_gradient, start, jac=True, method="L-BFGS-B", options=limits
    )
    rows = unit_rows(found.x)[0]
    relaxed, pull, _ = ratio(rows)

    # Any diagonal with a zero sum can be taken from the numerator without changing a feasible
    # value. The least eigenvalue of what is left is a bound, and at an optimum this one is tight.
    shift = np.einsum("ij,ij->i", pull, rows) - relaxed * own
    numerator = laplacian.toarray() - np.diag(shift - shift.mean())
    denominator = np.diag(own) - np.outer(signed, signed) / volume
    bound = linalg.eigh(numerator, denominator, eigvals_only=True, subset_by_index=(0, 0))[0]

    directions = np.vstack([rows[0], random.normal(size=(DIRECTIONS, RANK))])
    directions *= np.sign(directions @ rows[0])[:, None]
    return Relaxation(directions @ (merging @ rows).T, relaxed, float(bound))


def best_level_set(
    weights: sparse.csr_array, signs: Floats, relaxation: Relaxation, size: int | None = None
) -> NDArray[np.bool_]:
    """The positive nodes: the projections' level set of least normalized cut that keeps the labels.

    size: their number, if it is known.
    """
    edges, nodes = weights.tocoo(), len(signs)
    sizes = np.arange(np.sum(signs > 0), nodes - np.sum(signs < 0) + 1)
    last = (sizes if size is None else np.array([size])) - 1

    def sweep(scores: Floats) -> tuple[float, NDArray[np.bool_]]:
        rank = np.argsort(np.lexsort((-scores, -signs)))
        change = edges.data * np.sign(rank[edges.col] - rank[edges.row])
        cuts = np.cumsum(np.bincount(rank[edges.row], change, nodes))
        volumes = np.cumsum(np.bincount(rank[edges.row], edges.data, nodes))
        values = cuts[last] * (1 / volumes[last] + 1 / (volumes[-1] - volumes[last]))
        return float(values.min()), rank <= last[values.argmin()]

    return min(map(sweep, relaxation.projections), key=lambda found: found[0])[1]
