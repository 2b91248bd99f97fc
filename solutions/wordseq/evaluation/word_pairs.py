"""Agreement between cosines and people's ratings of word pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from wordseq.datasets.readers import RatedPair
from wordseq.embeddings import WordVectors
from wordseq.errors import WordseqError
from wordseq.evaluation.lookup import Result, directions

Floats = NDArray[np.float64]


def similarity(vectors: WordVectors, pairs: Sequence[RatedPair]) -> Result:
    """Spearman's correlation between the pairs' ratings and their cosines."""
    cosines, ratings = _cosines_and_ratings(vectors, pairs)
    return Result(_spearman(cosines, ratings), len(ratings) / max(len(pairs), 1))


def similarity_interval(
    vectors: WordVectors,
    pairs: Sequence[RatedPair],
    confidence: float = 0.95,
    *,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[float, float] | None:
    """The percentile bootstrap interval of `similarity`'s score, or None where it has no score.

    It shows how much the score owes to the choice of pairs, not to the training run's seed.
    """
    if not 0 < confidence < 1:
        raise WordseqError(f"confidence must be between 0 and 1, not {confidence}")
    cosines, ratings = _cosines_and_ratings(vectors, pairs)
    rng, N = np.random.default_rng(seed), len(ratings)
    draws = (rng.integers(N, size=N) for _ in range(resamples))
    scores = [score for i in draws if (score := _spearman(cosines[i], ratings[i])) is not None]
    if not scores:
        return None
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def _cosines_and_ratings(vectors: WordVectors, pairs: Sequence[RatedPair]) -> tuple[Floats, Floats]:
    unit = directions(vectors, (word for first, second, _ in pairs for word in (first, second)))
    covered = [(unit[a] @ unit[b], rating) for a, b, rating in pairs if a in unit and b in unit]
    cosines, ratings = np.array(covered, dtype=np.float64).reshape(-1, 2).T
    return cosines, ratings


def _spearman(x: Floats, y: Floats) -> float | None:
    """Pearson's correlation of the ranks. Tied values share the mean of their ranks."""
    if len(x) < 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return None
    return float(np.corrcoef(rankdata(x), rankdata(y))[0, 1])
