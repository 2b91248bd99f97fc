"""Trained vectors, and the questions that they answer."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordseq.errors import UnknownWordError, WordseqError

AnalogyMethod = Literal["3cosadd", "3cosmul"]
ANALOGY_METHODS: tuple[AnalogyMethod, ...] = ("3cosadd", "3cosmul")


class WordVectors:
    """Row i of `matrix` is the vector of `words[i]`. Commoner words come first."""

    def __init__(self, words: Sequence[str], matrix: ArrayLike) -> None:
        self.words = list(words)
        self.matrix: NDArray[np.float32] = np.asarray(matrix, dtype=np.float32)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise WordseqError(
                f"{len(self.words)} words need one row each, not the shape {self.matrix.shape}"
            )
        # Published files do repeat words. The first row stands, as in gensim.
        self._rows = {word: row for row, word in reversed(list(enumerate(self.words)))}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self._rows

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        return self.matrix[self.row(word)]

    def row(self, word: str) -> int:
        if word not in self._rows:
            raise UnknownWordError(word, known_as=self._known_as(word))
        return self._rows[word]

    def direction(self, word: str) -> NDArray[np.float32]:
        """The word's vector, scaled to length 1."""
        return _normalised(self[word])

    @cached_property
    def unit(self) -> NDArray[np.float32]:
        """The rows scaled to length 1, so that a dot product is a cosine."""
        return _normalised(self.matrix)

    def cosine(self, first: str, second: str) -> float:
        return float(self.direction(first) @ self.direction(second))

    def nearest(
        self, vector: ArrayLike, n: int = 10, exclude: Collection[str] = ()
    ) -> list[tuple[str, float]]:
        """The `n` words with the highest cosine to `vector`, each with that cosine."""
        return self._best(self.unit @ _normalised(np.asarray(vector, dtype=np.float32)), n, exclude)

    def neighbours(self, word: str, n: int = 10) -> list[tuple[str, float]]:
        return self.nearest(self[word], n, exclude=[word])

    def analogy(
        self, a: str, b: str, c: str, n: int = 10, method: AnalogyMethod = "3cosadd"
    ) -> list[tuple[str, float]]:
        """`a` is to `b` as `c` is to what? The best words but those three, with their scores."""
        v_a, v_b, v_c = (self.direction(word) for word in (a, b, c))
        return self._best(analogy_scores(self.unit, v_a, v_b, v_c, method), n, exclude=[a, b, c])

    def _best(
        self, scores: NDArray[np.float32], n: int, exclude: Collection[str]
    ) -> list[tuple[str, float]]:
        if n < 1:
            raise WordseqError(f"the number of words must be at least 1, not {n}")
        ranked = ((self.words[i], float(scores[i])) for i in np.argsort(-scores, kind="stable"))
        return list(islice((pair for pair in ranked if pair[0] not in exclude), min(n, len(self))))

    def _known_as(self, word: str) -> str | None:
        return word.lower() if word.lower() in self else None


def analogy_scores(
    unit: NDArray[np.float32],  # (V, D) the candidates
    a: NDArray[np.float32],  # (D,) or (questions, D), of length 1 like the others
    b: NDArray[np.float32],
    c: NDArray[np.float32],
    method: AnalogyMethod,
) -> NDArray[np.float32]:
    """How well each candidate d completes "a is to b as c is to d".

    3CosAdd is the cosine of d with b − a + c. One large term can decide that sum, so 3CosMul
    multiplies and divides instead, with cosines shifted into [0, 1] (Levy and Goldberg 2014). Its ε
    is gensim's; the paper has 0.001.
    """
    if method == "3cosadd":
        return _normalised(b - a + c) @ unit.T
    if method == "3cosmul":
        to_a, to_b, to_c = ((1 + x @ unit.T) / 2 for x in (a, b, c))
        return np.asarray(to_b * to_c / (to_a + 1e-6), np.float32)
    raise WordseqError(f"there is no method {method!r}; try {' or '.join(ANALOGY_METHODS)}")


def _normalised(x: NDArray[np.float32]) -> NDArray[np.float32]:
    length = np.linalg.norm(x, axis=-1, keepdims=True)
    return np.divide(x, length, out=np.zeros_like(x), where=length > 0)
