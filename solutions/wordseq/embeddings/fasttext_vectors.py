"""FastText's vectors, which reach beyond the vocabulary."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordseq.embeddings.subwords import Subwords
from wordseq.embeddings.vectors import WordVectors
from wordseq.errors import UnknownWordError, WordseqError


class FastTextVectors(WordVectors):
    """`word in vectors` asks about the vocabulary, but `vectors[word]` takes unseen words too.

    As in the tool, an n-gram that was never seen may share a bucket with one that was. So most
    strings get a vector, even those that are like no word of the corpus.

    `v` is the input table, laid out as `subwords` says. `matrix` spares working out the words'
    vectors from it. `u` and `counts` serve no query; they are kept for the saved model.
    """

    def __init__(
        self,
        words: Sequence[str],
        v: NDArray[np.float32],  # (V + buckets, D)
        subwords: Subwords,
        *,
        matrix: NDArray[np.float32] | None = None,  # (V, D)
        u: NDArray[np.float32] | None = None,  # (V, D)
        counts: NDArray[np.int64] | None = None,  # (V,)
    ) -> None:
        if len(v) != len(words) + subwords.buckets:
            raise WordseqError(
                f"{len(words)} words and {subwords.buckets} buckets need a row each, not {len(v)}"
            )
        super().__init__(words, subwords.bags(words).means(v) if matrix is None else matrix)
        self.v, self.subwords, self.u, self.counts = v, subwords, u, counts

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        """An unseen word has no row of its own, so its vector is the mean of its n-grams'."""
        if word in self:
            return super().__getitem__(word)
        rows = self.v[len(self) + self.subwords.bucket(self.subwords.of(word))]
        if not rows.any():
            raise UnknownWordError(word, known_as=self._known_as(word), nor="any of its n-grams")
        return rows.mean(axis=0)
