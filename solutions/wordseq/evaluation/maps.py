"""Two ways to draw vectors on a page."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.special import entr

from wordseq.errors import WordseqError

Floats = NDArray[np.float64]
MOST_TSNE_POINTS = 2000  # every pair is worked out, so the time grows with the square
_EARLY_STEPS, _STEPS = 250, 1000


def pca(X: ArrayLike, dim: int = 2) -> Floats:
    """The rows, projected on the `dim` directions of most spread. Large distances survive."""
    X = np.asarray(X, dtype=np.float64)
    centred = X - X.mean(axis=0)
    if not 1 <= dim <= min(centred.shape):
        raise WordseqError(f"a map in {dim} dimensions needs at least as many words and dimensions")
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:dim]
    largest = axes[np.arange(dim), np.abs(axes).argmax(axis=1)]
    return centred @ axes.T * np.sign(largest)  # either sign would do, so fix one


def tsne(X: ArrayLike, perplexity: float = 30, *, seed: int = 0) -> Floats:
    """Exact t-SNE (van der Maaten and Hinton 2008), started from PCA, on scikit-learn's schedule.

    Neighbours stay neighbours, but the sizes of clusters and the gaps between them mean little.
    `perplexity` is roughly how many neighbours count; it is lowered to a third of the points.
    """
    X = np.asarray(X, dtype=np.float64)
    if not 4 <= (N := len(X)) <= MOST_TSNE_POINTS:
        raise WordseqError(f"t-SNE takes from 4 to {MOST_TSNE_POINTS} points, not {N}")
    if not perplexity >= 1:
        raise WordseqError(f"perplexity must be a number from 1 up, not {perplexity}")
    P = neighbour_probabilities(X, min(perplexity, (N - 1) / 3))
    Y = pca(X)
    Y = 1e-4 * Y / (Y[:, 0].std() or 1) + np.random.default_rng(seed).normal(0, 1e-6, Y.shape)
    velocity, gain, lr = np.zeros_like(Y), np.ones_like(Y), max(N / 48, 50)
    for step in range(_STEPS):
        # At first the attraction is exaggerated, so that clusters form before they spread.
        exaggeration, momentum = (12, 0.5) if step < _EARLY_STEPS else (1, 0.8)
        gradient = tsne_gradient(exaggeration * P, Y)
        gain = np.where(gradient * velocity < 0, gain + 0.2, np.maximum(0.8 * gain, 0.01))
        velocity = momentum * velocity - lr * gain * gradient
        Y += velocity
    return Y


def neighbour_probabilities(X: Floats, perplexity: float) -> Floats:
    """P[i, j]: a Gaussian around each point, as wide as `perplexity` asks, made symmetric."""
    distance = cdist(X, X, "sqeuclidean")
    distance /= distance.mean() or 1
    np.fill_diagonal(distance, np.inf)
    distance -= distance.min(axis=1, keepdims=True)  # so that no row underflows
    log_precision, stride = np.zeros((len(X), 1)), 16.0
    for _ in range(30):  # a bisection for every point at once
        P = np.exp(-np.exp(log_precision) * distance)
        P /= P.sum(axis=1, keepdims=True)
        too_wide = entr(P).sum(axis=1, keepdims=True) > np.log(perplexity)
        log_precision += np.where(too_wide, stride, -stride)
        stride /= 2
    return (P + P.T) / (2 * len(X))


def tsne_gradient(P: Floats, Y: Floats) -> Floats:
    """The gradient of KL(P ‖ Q), where Q[i, j] is in proportion to 1 / (1 + ‖Y[i] − Y[j]‖²)."""
    closeness = 1 / (1 + cdist(Y, Y, "sqeuclidean"))
    np.fill_diagonal(closeness, 0)
    pull = (P - closeness / closeness.sum()) * closeness
    return 4 * (pull.sum(axis=1, keepdims=True) * Y - pull @ Y)
