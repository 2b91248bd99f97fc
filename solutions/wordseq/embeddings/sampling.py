"""All that is random in word2vec's data: subsampling, the dynamic window and the noise words.

Each follows word2vec.c and gensim where those differ from the papers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordseq.corpus import Corpus

PAD = -1  # fills out the row of a short window


def keep_probability(counts: ArrayLike, threshold: float) -> NDArray[np.float64]:
    """Each word's chance to survive subsampling. The paper has the first term alone."""
    f = np.asarray(counts) / np.sum(counts)
    if threshold == 0:
        return np.ones_like(f)
    return np.minimum(1, np.sqrt(threshold / f) + threshold / f)


def noise_distribution(counts: ArrayLike, power: float = 0.75) -> NDArray[np.float64]:
    weights = np.asarray(counts, dtype=np.float64) ** power
    return weights / weights.sum()


class NoiseSampler:
    """Draws words from the noise distribution in constant time, by the alias method.

    The distribution is cut and restacked into |V| columns of equal height. Column i holds word i
    up to `share[i]` and word `alias[i]` above that, so one uniform number picks a word.
    """

    def __init__(self, counts: ArrayLike, power: float = 0.75) -> None:
        height = (noise_distribution(counts, power) * np.size(counts)).tolist()
        alias = list(range(len(height)))
        short = [i for i, h in enumerate(height) if h < 1]
        tall = [i for i, h in enumerate(height) if h >= 1]
        while short and tall:
            filled, donor = short.pop(), tall.pop()
            alias[filled] = donor
            height[donor] -= 1 - height[filled]
            (short if height[donor] < 1 else tall).append(donor)
        self.share, self.alias = np.array(height), np.array(alias, dtype=np.int32)

    def draw(self, shape: int | tuple[int, ...], rng: np.random.Generator) -> NDArray[np.int32]:
        x = rng.random(shape) * len(self.alias)
        column = x.astype(np.int32)
        return np.where(x - column < self.share[column], column, self.alias[column])


@dataclass(frozen=True, eq=False)
class Windows:
    """The context of `tokens[t]` is `tokens[start[t] : stop[t]]`, less position t itself."""

    tokens: NDArray[np.int32]  # (N,)
    start: NDArray[np.int64]  # (N,)
    stop: NDArray[np.int64]  # (N,)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self.stop - self.start - 1

    def contexts(self) -> NDArray[np.int32]:
        """One row of context words for each token, filled out with PAD."""
        t = np.arange(len(self.tokens))[:, None]  # (N, 1)
        positions = self.start[:, None] + np.arange(self.sizes.max(initial=0))  # (N, C)
        positions += positions >= t  # step over the centre
        return np.where(
            positions < self.stop[:, None], self.tokens.take(positions, mode="clip"), PAD
        )

    def pairs(self) -> NDArray[np.int32]:
        """Every (centre, context) pair, one a row."""
        contexts = self.contexts()
        return np.column_stack([self.tokens.repeat(self.sizes), contexts[contexts != PAD]])


def draw_windows(
    corpus: Corpus,
    keep: NDArray[np.float64],
    window: int,
    rng: np.random.Generator,
    part: slice = slice(None),
) -> Windows:
    """Subsample `part` of the corpus, then give each survivor a radius from 1 to `window`."""
    first, last, _ = part.indices(len(corpus))
    ids = corpus.ids[first:last]
    survivors = np.flatnonzero(rng.random(len(ids)) < keep[ids])
    t = np.arange(len(survivors))
    radius = rng.integers(1, window + 1, size=len(t))

    # A window stops at the ends of its line, found again among the survivors.
    inside = slice(*np.searchsorted(corpus.line_starts, [first, last]))
    ends = np.r_[0, np.searchsorted(survivors, corpus.line_starts[inside] - first), len(t)]
    line_start, line_stop = ends[:-1].repeat(np.diff(ends)), ends[1:].repeat(np.diff(ends))
    return Windows(
        ids[survivors], np.maximum(t - radius, line_start), np.minimum(t + radius + 1, line_stop)
    )
