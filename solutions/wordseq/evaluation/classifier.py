"""Extrinsic evaluation: how well a linear classifier does with the vectors as its features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax

from wordseq.embeddings import WordVectors
from wordseq.errors import WordseqError
from wordseq.evaluation.lookup import Result, directions
from wordseq.text import many, tokenise

Floats = NDArray[np.float64]


class Classifier:
    """Softmax regression on dense or sparse rows.

    It minimises the summed cross-entropy plus `l2` / 2 times the squared weights.
    """

    def __init__(self, X: Floats | csr_array, labels: Sequence[str], l2: float = 1.0) -> None:
        N, D = X.shape
        self.classes, y = np.unique(labels, return_inverse=True)
        if len(y) != N or len(self.classes) < 2:
            raise WordseqError("a classifier needs one label for each row, and two kinds of label")

        def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
            theta = flat.reshape(D + 1, -1)
            W, b = theta[:D], theta[D]  # (D, classes), (classes,)
            log_p = log_softmax(X @ W + b, axis=1)  # (N, classes)
            loss = -log_p[np.arange(N), y].sum() + l2 / 2 * (W**2).sum()
            error = np.exp(log_p)
            error[np.arange(N), y] -= 1
            return loss, np.vstack([X.T @ error + l2 * W, error.sum(axis=0)]).ravel()

        start = np.zeros((D + 1) * len(self.classes))
        theta = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x.reshape(D + 1, -1)
        self.W, self.b = theta[:D], theta[D]

    def predict(self, X: Floats | csr_array) -> NDArray[np.str_]:
        return self.classes[(X @ self.W + self.b).argmax(axis=1)]


def mean_vectors(vectors: WordVectors, documents: Sequence[str]) -> Floats:
    """For each document, the mean of its words' unit vectors, or zeros if none has one."""
    tokens = [tokenise(document) for document in many(documents)]
    unit = directions(vectors, (word for words in tokens for word in words))
    means = np.zeros((len(tokens), vectors.matrix.shape[1]))
    for mean, words in zip(means, tokens, strict=True):
        if known := [unit[word] for word in words if word in unit]:
            mean[:] = np.mean(known, axis=0)
    return means


def topic_accuracy(
    vectors: WordVectors,
    documents: Sequence[str],
    labels: Sequence[str],
    *,
    test_share: float = 0.25,
    seed: int = 0,
) -> Result:
    """The accuracy, on a random held-out share, of a classifier on the documents' mean vectors.

    A document with no known word is not covered, but stays in the test: it gets a guess.
    """
    if len(documents) != len(labels):
        raise WordseqError(f"{len(documents)} documents need as many labels, not {len(labels)}")
    held_out = round(test_share * len(documents))
    if not 0 < held_out < len(documents):
        raise WordseqError(f"a test share of {test_share} leaves nothing to test or to train on")
    X, y = mean_vectors(vectors, documents), np.asarray(labels)
    if not X.any():
        return Result(None, 0.0)
    coverage = float(X.any(axis=1).mean())
    test, train = np.split(np.random.default_rng(seed).permutation(len(X)), [held_out])

    # One scale for all features, so that the penalty means the same for any vectors.
    X = X - X[train].mean(axis=0)
    X /= X[train].std() or 1
    predicted = Classifier(X[train], y[train].tolist()).predict(X[test])
    return Result(float(np.mean(predicted == y[test])), coverage)
