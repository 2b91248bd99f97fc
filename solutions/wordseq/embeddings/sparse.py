"""Vectors with one dimension for each word: one-hot, bag of words and TF-IDF."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from wordseq.corpus import Corpus
from wordseq.errors import WordseqError
from wordseq.text import Vocabulary, many, tokenise


def one_hot(words: Sequence[str], vocabulary: Vocabulary) -> csr_array:
    """One row for each word, with a 1 in the column of its id."""
    ids = np.array([vocabulary[word] for word in many(words)], dtype=np.int32)
    return _count(ids, np.arange(len(ids) + 1), vocabulary)


def bag_of_words(documents: Iterable[str], vocabulary: Vocabulary) -> csr_array:
    """One row for each document: the sum of its words' one-hot rows. Unknown words are left out."""
    ids = [np.empty(0, np.int32), *(vocabulary.encode(tokenise(d)) for d in many(documents))]
    return _count(np.concatenate(ids), np.cumsum([len(row) for row in ids]), vocabulary)


class TfIdf:
    """Weights a word's count in a document by how few of the N documents hold it.

    With `smooth`, idf = 1 + ln((1 + N) / (1 + df)), which is scikit-learn's default. Without it,
    idf = ln(N / df), as most textbooks have it: a word that is in every document counts for
    nothing. `sublinear` puts 1 + ln(count) for the count. `normalise` scales rows to length 1.
    """

    def __init__(
        self,
        documents: Iterable[str],
        *,
        min_count: int = 1,
        smooth: bool = True,
        sublinear: bool = False,
        normalise: bool = True,
    ) -> None:
        corpus = Corpus.from_lines(many(documents), min_count)
        self.vocabulary, self.sublinear, self.normalise = corpus.vocabulary, sublinear, normalise
        counts = _count(corpus.ids, corpus.line_starts, self.vocabulary)  # (N, V)
        N, df = counts.shape[0], (counts > 0).sum(axis=0)
        self.idf = 1 + np.log((1 + N) / (1 + df)) if smooth else np.log(N / df)  # (V,)
        self.matrix = self._weigh(counts)  # (N, V)

    def transform(self, documents: Iterable[str]) -> csr_array:
        """Rows for other documents, with the vocabulary and the idf of the first ones."""
        return self._weigh(bag_of_words(documents, self.vocabulary))

    def search(self, query: str, n: int = 10) -> list[tuple[int, float]]:
        """The numbers of the `n` documents with the highest cosine to `query`, if it is above 0."""
        if n < 1:
            raise WordseqError(f"the number of documents must be at least 1, not {n}")
        q = _unit_rows(self.transform([query]))
        cosines = (_unit_rows(self.matrix) @ q.T).toarray()[:, 0]
        best = np.argsort(-cosines, kind="stable")[:n]
        return [(int(i), float(cosines[i])) for i in best if cosines[i] > 0]

    def _weigh(self, counts: csr_array) -> csr_array:
        tf = counts.copy()
        if self.sublinear:
            tf.data = 1 + np.log(tf.data)
        weights = tf @ diags_array(self.idf)
        return _unit_rows(weights) if self.normalise else weights


def _count(ids: np.ndarray, row_starts: np.ndarray, vocabulary: Vocabulary) -> csr_array:
    shape = len(row_starts) - 1, len(vocabulary)
    counts = csr_array((np.ones(len(ids)), ids, row_starts), shape, copy=True)
    counts.sum_duplicates()
    return counts


def _unit_rows(X: csr_array) -> csr_array:
    length = np.sqrt((X * X).sum(axis=1))
    return csr_array(diags_array(1 / np.where(length > 0, length, 1)) @ X)
