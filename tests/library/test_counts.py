"""Sparse vectors, co-occurrence counts, PPMI and the SVD, against scikit-learn and plain loops."""

import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from wordseq import WordseqError
from wordseq.corpus import Corpus
from wordseq.embeddings import cooccurrence
from wordseq.embeddings.cooccurrence import cooccurrence_counts, ppmi
from wordseq.embeddings.sparse import TfIdf, bag_of_words, one_hot
from wordseq.embeddings.svd import truncated_svd
from wordseq.text import Vocabulary

DOCUMENTS = ["The dog, the DOG and a cat.", "", "A café for the cat", "кот и the dog", "the puppy"]
OTHERS = ["dog dog unicorn", "unicorn", "кот café"]
LETTERS = r"[^\W\d_]+"


def test_one_hot_rows_are_orthogonal_unless_they_are_one_word():
    rows = one_hot(["puppy", "dog", "puppy"], Vocabulary(["dog", "cat", "puppy"], [3, 2, 1]))
    assert rows.toarray().tolist() == [[0, 0, 1], [1, 0, 0], [0, 0, 1]]
    with pytest.raises(WordseqError, match="'cat' is not in"):
        one_hot(["cat"], Vocabulary(["dog"], [1]))


def test_bags_of_words_equal_scikit_learns():
    vocabulary = TfIdf(DOCUMENTS).vocabulary
    peer = CountVectorizer(token_pattern=LETTERS, vocabulary=vocabulary.words)
    ours = bag_of_words(DOCUMENTS + OTHERS, vocabulary)
    assert np.array_equal(ours.toarray(), peer.transform(DOCUMENTS + OTHERS).toarray())
    assert bag_of_words([], vocabulary).shape == (0, len(vocabulary))


@pytest.mark.parametrize("normalise", [True, False])
@pytest.mark.parametrize("sublinear", [True, False])
def test_tf_idf_equals_scikit_learns(sublinear, normalise):
    ours = TfIdf(DOCUMENTS, sublinear=sublinear, normalise=normalise)
    peer = TfidfVectorizer(
        token_pattern=LETTERS, sublinear_tf=sublinear, norm="l2" if normalise else None
    ).fit(DOCUMENTS)
    assert sorted(ours.vocabulary.words) == sorted(peer.vocabulary_)
    columns = [peer.vocabulary_[word] for word in ours.vocabulary.words]
    for rows, documents in [(ours.matrix, DOCUMENTS), (ours.transform(OTHERS), OTHERS)]:
        np.testing.assert_allclose(rows.toarray(), peer.transform(documents).toarray()[:, columns])


def test_the_textbooks_idf_ignores_a_word_that_is_everywhere():
    model = TfIdf(["the dog dog", "the cat", "the cat"], smooth=False, normalise=False)
    weights = dict(zip(model.vocabulary.words, model.matrix.toarray()[0], strict=True))
    assert weights == pytest.approx({"the": 0, "dog": 2 * math.log(3), "cat": 0})


def test_a_search_finds_the_word_and_misses_its_synonym():
    model = TfIdf(DOCUMENTS)
    assert [number for number, _ in model.search("dog")] == [0, 3]
    assert model.search("the puppy", n=1) == [(4, pytest.approx(1))]
    assert model.search("hound") == []


def test_one_string_is_not_taken_for_a_list_of_documents():
    with pytest.raises(WordseqError, match="list of strings"):
        TfIdf("the dog")


@pytest.mark.parametrize("part_tokens", [2, 7, 1000])
@pytest.mark.parametrize(
    ("weighting", "weight"),
    [("flat", lambda d: 1), ("linear", lambda d: (4 - d) / 3), ("harmonic", lambda d: 1 / d)],
)
def test_counts_equal_a_loop_over_pairs(weighting, weight, part_tokens, monkeypatch):
    monkeypatch.setattr(cooccurrence, "PART_TOKENS", part_tokens)
    rng = np.random.default_rng(part_tokens)
    lines = [list(rng.choice(list("abcdef"), rng.integers(0, 9))) for _ in range(12)]
    corpus = Corpus.from_lines(map(" ".join, lines), min_count=1)
    expected = np.zeros((6, 6))
    for line in map(corpus.vocabulary.encode, lines):
        for i, j in np.ndindex(len(line), len(line)):
            if 1 <= abs(i - j) <= 3:
                expected[line[i], line[j]] += weight(abs(i - j))
    np.testing.assert_allclose(cooccurrence_counts(corpus, 3, weighting).toarray(), expected)


def test_subsampling_lets_rare_words_meet_across_common_ones():
    corpus = Corpus.from_lines(["dog the bone"] * 20 + ["the " * 50] * 200)
    dog, bone = corpus.vocabulary["dog"], corpus.vocabulary["bone"]
    assert cooccurrence_counts(corpus, 1)[dog, bone] == 0
    assert cooccurrence_counts(corpus, 1, sample=0.002)[dog, bone] >= 16


@pytest.mark.parametrize(("power", "shift"), [(1, 1), (0.75, 1), (1, 1.5)])
def test_ppmi_follows_its_formula(power, shift):
    X = np.random.default_rng(0).poisson(1.0, (7, 9))
    X[2], X[:, 4] = 0, 0
    p_c, expected = X.sum(0) ** power / (X.sum(0) ** power).sum(), np.zeros(X.shape)
    for w, c in zip(*np.nonzero(X), strict=True):
        p_wc, p_w = X[w, c] / X.sum(), X[w].sum() / X.sum()
        expected[w, c] = max(0, math.log(p_wc / (p_w * p_c[c])) - math.log(shift))
    M = ppmi(csr_array(X), power, shift)
    np.testing.assert_allclose(M.toarray(), expected)
    assert 0 < M.nnz == np.count_nonzero(expected) < np.count_nonzero(X)


@pytest.mark.parametrize("shape", [(200, 120), (120, 200), (9, 30)])
def test_the_svd_equals_scikit_learns(shape, device):
    rng = np.random.default_rng(0)
    rates = 3 * np.outer(*(np.arange(1, n + 1) ** -0.5 for n in shape))  # falling, as words' do
    M = csr_array(rng.poisson(rates) * rng.random(shape))
    U, S, V_T = truncated_svd(M, 6, iterations=10, device=device)
    peer = TruncatedSVD(6, algorithm="arpack", random_state=0).fit(M)
    np.testing.assert_allclose(S, peer.singular_values_, rtol=1e-4)
    np.testing.assert_allclose(V_T, peer.components_, atol=2e-3)
    np.testing.assert_allclose(U * S, peer.transform(M), atol=2e-3 * S[0])
