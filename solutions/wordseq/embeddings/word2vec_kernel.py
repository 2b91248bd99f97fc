"""The CPU fast path of skip-gram, CBOW and FastText: the gradient by hand, compiled by Numba.

As in word2vec.c, each context word's input vector predicts the centre. All the pairs of a window
then have one target, and unlike word2vec.c they share one set of negatives (Ji et al. 2016): the
expected gradient is the same, and far fewer rows are fetched from memory.

Where an input vector is a mean, as in CBOW and FastText, each of its rows gets the whole step and
not a share of it. That is what word2vec.c, fastText and gensim do.

The kernel releases the GIL. Threads update the tables without locks, since they seldom collide.
"""

import numpy as np
from numpy.typing import NDArray

from wordseq.embeddings.rows import Table, as_matrix, as_table, compiled, fetch, load, store, total
from wordseq.embeddings.sampling import Windows
from wordseq.embeddings.subwords import Bags

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Positions = NDArray[np.int64]
AHEAD = 3  # windows between asking for a row and using it


class KernelLearner:
    def __init__(self, v: Floats, u: Floats, cbow: bool, bags: Bags | None = None) -> None:
        self._v, self._u, self._dim = as_table(v), as_table(u), v.shape[1]
        self._cbow, self._bags = cbow, bags

    def learn(self, windows: Windows, negatives: Ids, lr: float) -> float:
        """Take one ascent step on each window in turn. Returns the summed loss."""
        where = windows.tokens, windows.start, windows.stop
        H, U = (
            as_table(np.zeros((rows, self._dim), np.float32))
            for rows in (windows.sizes.max(initial=0), negatives.shape[1] + 1)
        )
        return _learn(self._v, self._u, H, U, self._bags, *where, negatives, lr, self._cbow)

    def tables(self) -> tuple[Floats, Floats]:
        return as_matrix(self._v, self._dim), as_matrix(self._u, self._dim)


def train_windows(
    v: Floats,
    u: Floats,
    tokens: Ids,
    start: Positions,
    stop: Positions,
    negatives: Ids,
    lr: float,
    cbow: bool,
) -> float:
    """`KernelLearner.learn` in place on plain matrices, at the cost of copying them."""
    learner = KernelLearner(v, u, cbow)
    loss = learner.learn(Windows(tokens, start, stop), negatives, lr)
    v[:], u[:] = learner.tables()
    return loss


@compiled
def _learn(
    v: Table,
    u: Table,
    H: Table,  # room for a window's examples
    U: Table,  # room for its output vectors
    bags: Bags | None,
    tokens: Ids,
    start: Positions,
    stop: Positions,
    negatives: Ids,
    lr: float,
    cbow: bool,
) -> float:
    N, C, K = len(tokens), len(H), negatives.shape[1]
    context, words = np.empty(C, np.int32), np.empty(K + 1, np.int32)
    score, error = np.empty((C, K + 1), np.float32), np.empty((C, K + 1), np.float32)
    loss, likelihood, one, eta = 0.0, 1.0, np.float32(1), np.float32(lr)
    for t in range(N):
        # A later window's rows travel from memory while this one is worked on.
        ahead, entering = min(t + AHEAD, N - 1), tokens[min(t + AHEAD + C // 2, N - 1)]
        fetch(u, tokens[ahead])
        for k in range(K):
            fetch(u, negatives[ahead, k])
        fetch(v, entering)
        if bags is not None:
            for r in range(bags.starts[entering] + 1, bags.starts[entering + 1]):
                fetch(v, bags.rows[r])

        n = stop[t] - start[t] - 1
        if n == 0:
            continue
        for i in range(n):
            context[i] = tokens[start[t] + i + (start[t] + i >= t)]
        for k in range(K + 1):
            words[k] = tokens[t] if k == 0 else negatives[t, k - 1]

        # Copy out the rows, so that the whole gradient is taken at the old values.
        examples = 1 if cbow else n
        for k in range(K + 1):
            store(U, k, load(u, words[k]))
        for i in range(examples):
            h = load(v, context[i])
            if bags is not None:  # a bag begins with the word's own row
                first, last = bags.starts[context[i]], bags.starts[context[i] + 1]
                for r in range(first + 1, last):
                    h += load(v, bags.rows[r])
                h = h * (1 / (last - first))
            elif cbow:
                for j in range(1, n):
                    h += load(v, context[j])
                h = h * (1 / n)
            store(H, i, h)

            for k in range(K + 1):
                score[i, k] = total(h * load(U, k))

        # error = label − σ(score). A negative that equals the target is skipped.
        for i in range(examples):
            for k in range(K + 1):
                sigma = one / (one + np.exp(-score[i, k]))
                error[i, k] = one - sigma if k == 0 else -sigma * np.float32(words[k] != words[0])
                likelihood *= one - abs(error[i, k])
            if likelihood < 1e-100:  # logarithms are slow, so take one only before it underflows
                loss, likelihood = loss - np.log(likelihood + 1e-300), 1.0

        # Each output vector moves along the examples.
        for k in range(K + 1):
            u_k = load(u, words[k])
            for i in range(examples):
                u_k += eta * error[i, k] * load(H, i)
            store(u, words[k], u_k)

        # Each example gets one pull and K pushes.
        for i in range(examples):
            step = eta * error[i, 0] * load(U, 0)
            for k in range(1, K + 1):
                step += eta * error[i, k] * load(U, k)

            # The step goes, undivided, to every row that the example was made from.
            if bags is not None:
                for r in range(bags.starts[context[i]], bags.starts[context[i] + 1]):
                    store(v, bags.rows[r], load(v, bags.rows[r]) + step)
            else:
                for j in range(i, n if cbow else i + 1):
                    store(v, context[j], load(v, context[j]) + step)
    return loss - np.log(likelihood)


# For kernels that readers write on plain matrices.
@compiled
def add(Y: Floats, i: int, a: float, X: Floats, j: int) -> None:
    Y[i] += np.float32(a) * X[j]


@compiled
def copy(Y: Floats, i: int, X: Floats, j: int) -> None:
    Y[i] = X[j]


@compiled
def dot(Y: Floats, i: int, X: Floats, j: int) -> np.float32:
    return (Y[i] * X[j]).sum()
