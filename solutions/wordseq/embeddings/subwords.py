"""A word's character n-grams, and the rows of the input table that stand for them.

This follows the fastText tool, so that its models and ours can be exchanged. N-grams run over code
points, and are hashed into a fixed number of buckets; n-grams that collide share a row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordseq.embeddings.sampling import PAD

END_OF_LINE = "</s>"  # fastText lists it as a word, but does not take it apart
_FNV_START, _FNV_PRIME = np.uint32(2166136261), np.uint32(16777619)
_WORDS_AT_ONCE = 20_000


def ngrams(word: str, min_n: int = 3, max_n: int = 6) -> list[str]:
    """The runs of `min_n` to `max_n` characters in "<word>". A mark alone is not one."""
    marked = f"<{word}>"
    return [
        marked[i : i + n]
        for n in range(max(min_n, 1), min(max_n, len(marked)) + 1)
        for i in (range(len(marked) - n + 1) if n > 1 else range(1, len(marked) - 1))
    ]


def fnv1a(texts: Sequence[str]) -> NDArray[np.uint32]:
    """The 32-bit FNV-1a hash of each text's UTF-8 bytes.

    fastText reads a byte as a signed number, so those from 128 up carry ones into the high bits.
    That departs from the standard hash, but every published model depends on it.
    """
    encoded = [text.encode(errors="replace") for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    data = np.frombuffer(b"".join(encoded), np.int8).astype(np.uint32)
    first = np.cumsum(lengths) - lengths
    h = np.full(len(texts), _FNV_START)
    for i in range(lengths.max(initial=0)):  # byte i of every text that is long enough
        live = lengths > i
        h[live] = (h[live] ^ data[first[live] + i]) * _FNV_PRIME
    return h


class Bags(NamedTuple):
    """The input vector of word w is the mean of the table's `rows[starts[w] : starts[w + 1]]`."""

    rows: NDArray[np.int32]
    starts: NDArray[np.int64]  # (V + 1,)

    def padded(self, ids: NDArray[np.int32]) -> NDArray[np.int32]:
        """The bags of the words `ids`, one a row, filled out with PAD."""
        start, stop = self.starts[ids, None], self.starts[ids + 1, None]
        places = start + np.arange((stop - start).max(initial=0))
        return np.where(places < stop, self.rows.take(places, mode="clip"), PAD)

    def means(self, table: NDArray[np.float32]) -> NDArray[np.float32]:
        """Every word's vector."""
        from scipy.sparse import csr_array  # SciPy is slow to import

        sizes = np.diff(self.starts)
        weights = (1 / sizes).astype(np.float32).repeat(sizes)
        return csr_array((weights, self.rows, self.starts), (len(sizes), len(table))) @ table


@dataclass(frozen=True)
class Subwords:
    """The layout of an input table: a row for each of V words, then one for each bucket."""

    min_n: int = 3
    max_n: int = 6
    buckets: int = 2_000_000

    def of(self, word: str) -> list[str]:
        return ngrams(word, self.min_n, self.max_n) if self.buckets and word != END_OF_LINE else []

    def bucket(self, grams: Sequence[str]) -> NDArray[np.int32]:
        return (fnv1a(grams) % max(self.buckets, 1)).astype(np.int32)

    def bags(self, words: Sequence[str]) -> Bags:
        """For each word of a vocabulary, its own row and then those of its n-grams."""
        V, buckets, sizes = len(words), [], [0]
        for first in range(0, V, _WORDS_AT_ONCE):
            grams = [self.of(word) for word in words[first : first + _WORDS_AT_ONCE]]
            buckets.append(self.bucket(list(chain.from_iterable(grams))))
            sizes += map(len, grams)
        ends = np.cumsum(sizes)
        rows = np.insert(V + np.concatenate(buckets), ends[:-1], np.arange(V))
        return Bags(rows, ends + np.arange(V + 1))
