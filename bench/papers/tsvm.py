"""A baseline: the transductive SVM, by Chapelle and Zien's gradient method.

It minimises |w|²/2 + C Σ max(0, 1 - y f)² + C* Σ exp(-3 f²), over the labelled and the unlabelled
points in turn, in the feature space of a Gaussian kernel. C* rises to its full value in steps. The
mean of f on the unlabelled points is held at the mean of their true classes.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import optimize
from scipy.spatial import distance

Floats = NDArray[np.float64]

# The best of four widths and four costs, on yin-yang draws that the experiments do not use.
WIDTH = 0.2
COST = 100.0
STEPS = 10


def kernel_features(points: Floats, width: float) -> Floats:
    """Rows whose inner products are the Gaussian kernel to 1e-6, by pivoted Cholesky."""
    columns = np.zeros((len(points), len(points)))
    left = np.ones(len(points))
    rank = 0
    while left.max() > 1e-6:
        pivot = left.argmax()
        kernel = np.exp(distance.cdist(points[[pivot]], points, "sqeuclidean")[0] / (-2 * width**2))
        columns[rank] = (kernel - columns[:rank, pivot] @ columns[:rank]) / np.sqrt(left[pivot])
        left -= columns[rank] ** 2
        rank += 1
    return columns[:rank].T


def objective(
    w: Floats, features: Floats, offset: float, signs: Floats, costs: Floats
) -> tuple[float, Floats]:
    """The value and its gradient. `costs` holds each point's C or C*."""
    f = features @ w + offset
    short, bump = np.maximum(1 - signs * f, 0), np.exp(-3 * f**2)
    loss = np.where(signs == 0, bump, short**2)
    slope = np.where(signs == 0, -6 * f * bump, -2 * signs * short)
    return float(w @ w / 2 + costs @ loss), w + (costs * slope) @ features


def solve(
    points: Floats, signs: Floats, share: float, width: float = WIDTH, cost: float = COST
) -> NDArray[np.bool_]:
    """Which points are positive.

    signs: ±1 for a label and 0 for none.
    share: the positive share of the unlabelled points.
    """
    free = signs == 0
    features = kernel_features(points, width)
    features = features - features[free].mean(axis=0)
    offset = 2 * share - 1
    w = np.zeros(features.shape[1])
    # In the end the unlabelled points together weigh as much as the labelled ones.
    full = cost * np.sum(~free) / np.sum(free)
    for unlabelled_cost in [0, *(full * 0.5 ** np.arange(STEPS))[::-1]]:
        problem = features, offset, signs, np.where(free, unlabelled_cost, cost)
        w = optimize.minimize(objective, w, problem, jac=True, method="L-BFGS-B").x
    return np.where(free, features @ w + offset > 0, signs > 0)
