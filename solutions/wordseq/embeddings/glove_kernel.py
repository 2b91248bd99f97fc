"""GloVe's CPU fast path: its gradient and AdaGrad by hand, compiled by Numba.

The steps are those of the authors' C program, which differ from textbook AdaGrad. They descend half
the loss. The accumulators start at 1, gather the squares of η times the gradient, and gather them
after the step. For the biases η is 1, so they soon take up the words' frequencies and leave the
vectors to the rest. Threads update the tables without locks.
"""

import numpy as np
from numpy.typing import NDArray

from wordseq.embeddings.rows import (
    Table,
    as_matrix,
    as_table,
    compiled,
    fetch,
    load,
    sqrt,
    store,
    total,
)
from wordseq.embeddings.settings import GloVeSettings

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
AHEAD = 4  # entries between asking for a row and using it


class GloVeKernelLearner:
    def __init__(self, v: Floats, u: Floats, b: Floats, c: Floats, settings: GloVeSettings) -> None:
        # Contexts follow words in one table, so that one piece of code steps both.
        self._W, self._bias = as_table(np.concatenate([v, u])), np.concatenate([b, c])
        self._W_squares = as_table(np.zeros((len(self._W), v.shape[1]), np.float32))
        self._bias_squares = np.zeros_like(self._bias)
        self._dim, self._settings = v.shape[1], settings

    def learn(self, words: Ids, contexts: Ids, X: Floats) -> float:
        """Take one descent step on each entry in turn. Returns the summed loss."""
        weight = np.minimum(X / self._settings.x_max, 1) ** self._settings.alpha
        entries = words, contexts + len(self._W) // 2, np.log(X), weight
        tables = self._W, self._W_squares, self._bias, self._bias_squares
        return _learn(*tables, *entries, np.float32(self._settings.lr))

    def tables(self) -> list[Floats]:
        return [*np.split(as_matrix(self._W, self._dim), 2), *np.split(self._bias, 2)]


@compiled
def _learn(
    W: Table,
    W_squares: Table,
    bias: Floats,
    bias_squares: Floats,
    words: Ids,
    contexts: Ids,
    log_X: Floats,
    weight: Floats,
    eta: np.float32,
) -> float:
    loss, one = 0.0, np.float32(1)
    for t in range(len(words)):
        ahead = min(t + AHEAD, len(words) - 1)
        for row in (words[ahead], contexts[ahead]):
            fetch(W, row)
            fetch(W_squares, row)

        i, j = words[t], contexts[t]
        v_i, u_j = load(W, i), load(W, j)
        error = total(v_i * u_j) + bias[i] + bias[j] - log_X[t]
        loss += weight[t] * error**2

        # Each vector's gradient lies along the other vector.
        slope = weight[t] * error
        for row, other in ((i, u_j), (j, v_i)):
            step, squares = eta * slope * other, load(W_squares, row)
            store(W, row, load(W, row) - step / sqrt(one + squares))
            store(W_squares, row, squares + step * step)
            bias[row] -= slope / np.sqrt(one + bias_squares[row])
            bias_squares[row] += slope * slope
    return loss
