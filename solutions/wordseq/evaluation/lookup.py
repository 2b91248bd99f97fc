"""Finding a benchmark's words among the vectors, and saying how many were found."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordseq.embeddings import WordVectors
from wordseq.errors import UnknownWordError


@dataclass(frozen=True)
class Result:
    score: float | None  # None where too little is covered to say
    coverage: float  # the share of items whose words all have vectors


def rows_by_lower_case(words: Sequence[str]) -> dict[str, int]:
    """Of "Paris" and "paris", the commoner stands for both."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(word.lower(), row)
    return rows


def directions(vectors: WordVectors, words: Iterable[str]) -> dict[str, NDArray[np.float32]]:
    """The unit vector of each word that has one, which for FastText includes unseen words."""
    rows, found = rows_by_lower_case(vectors.words), {}
    for word in dict.fromkeys(words):
        row = rows.get(word.lower())
        with suppress(UnknownWordError):
            found[word] = vectors.direction(word.lower() if row is None else vectors.words[row])
    return found
