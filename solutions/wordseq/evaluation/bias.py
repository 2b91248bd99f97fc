"""The Word Embedding Association Test (Caliskan, Bryson and Narayanan 2017)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wordseq.embeddings import WordVectors
from wordseq.evaluation.lookup import directions
from wordseq.text import many


@dataclass(frozen=True)
class WEATResult:
    effect_size: float | None  # None where a list has no vectors, or all targets lean alike
    p_value: float | None
    coverage: float  # the share of the four lists' words that have vectors


def weat(
    vectors: WordVectors,
    X: Sequence[str],
    Y: Sequence[str],
    A: Sequence[str],
    B: Sequence[str],
    *,
    permutations: int = 20_000,
    seed: int = 0,
) -> WEATResult:
    """Do the targets X lean to the attributes A, rather than B, more than the targets Y do?

    A word's lean is its mean cosine with A less that with B. The effect size is the gap between the
    mean leans of X and Y, over the sample standard deviation of them all. The p-value is the share
    of ways to deal the targets into lists of those sizes whose gap is at least as large; the paper
    counts only larger ones. It is exact if there are at most `permutations` ways, and else sampled.
    Words without a vector are left out.
    """
    unit = directions(vectors, (word for words in (X, Y, A, B) for word in many(words)))
    x, y, a, b = (np.array([unit[w] for w in words if w in unit], float) for words in (X, Y, A, B))
    coverage = sum(map(len, (x, y, a, b))) / max(sum(map(len, (X, Y, A, B))), 1)
    if not all(map(len, (x, y, a, b))):
        return WEATResult(None, None, coverage)
    lean = np.concatenate([x, y]) @ (a.mean(axis=0) - b.mean(axis=0))
    if np.ptp(lean) == 0:
        return WEATResult(None, None, coverage)
    n = len(x)
    effect_size = (lean[:n].mean() - lean[n:].mean()) / lean.std(ddof=1)

    # The total lean is fixed, so the gap rises with the sum over X alone.
    if math.comb(len(lean), n) <= permutations:
        deals = np.array(list(combinations(lean, n)))
    else:  # the real deal counts as one, so that the p-value is never 0
        shuffled = np.random.default_rng(seed).permuted(np.tile(lean, (permutations, 1)), axis=1)
        deals = np.vstack([lean, shuffled])[:, :n]
    p_value = np.mean(deals.sum(axis=1) >= lean[:n].sum() - 1e-12)
    return WEATResult(float(effect_size), float(p_value), coverage)
