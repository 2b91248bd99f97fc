"""Scores, with gensim, SciPy and scikit-learn as the oracles."""

from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from scipy import stats
from scipy.spatial.distance import squareform
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.metrics import pairwise_distances

from oracles import as_gensim, finite_differences, random_vectors
from wordseq import WordseqError, datasets
from wordseq.embeddings import WordVectors, load_vectors
from wordseq.embeddings.sparse import TfIdf
from wordseq.evaluation import (
    Classifier,
    Result,
    WEATResult,
    analogy_accuracy,
    analogy_sections,
    evaluate,
    mean_vectors,
    pca,
    similarity,
    similarity_interval,
    topic_accuracy,
    tsne,
    weat,
)
from wordseq.evaluation.maps import neighbour_probabilities, tsne_gradient


def test_similarity_equals_gensims():
    words = sorted({word for pair in datasets.similarity_pairs("wordsim353") for word in pair[:2]})
    vectors = random_vectors([word.title() for word in words[:40]] + words[20:350])
    _, spearman, missing = as_gensim(vectors).evaluate_word_pairs(datapath("wordsim353.tsv"))
    result = evaluate(vectors)["wordsim353"]
    assert result.score == pytest.approx(spearman.statistic, abs=1e-3)
    assert result.coverage == pytest.approx(1 - missing / 100)


def test_fasttext_covers_unseen_words():
    vectors = load_vectors(datapath("lee_fasttext_new.bin"))
    pairs = datasets.similarity_pairs("wordsim353")
    cosines = [vectors.cosine(first, second) for first, second, _ in pairs]
    expected = stats.spearmanr(cosines, [pair.rating for pair in pairs]).statistic
    assert similarity(vectors, pairs) == Result(pytest.approx(expected, abs=0.05), 1)
    assert similarity(WordVectors(vectors.words, vectors.matrix), pairs).coverage < 0.5


def test_the_interval_equals_scipys_bootstrap():
    vectors, rng = random_vectors([f"w{i}" for i in range(120)]), np.random.default_rng(0)
    words = list(zip(vectors.words[:60], vectors.words[60:], strict=True))
    cosines = np.array([vectors.cosine(*pair) for pair in words])
    ratings = np.round(4 * cosines + rng.normal(size=60))  # with ties
    pairs = [(*pair, rating) for pair, rating in zip(words, ratings, strict=True)]
    peer = stats.bootstrap(
        (cosines, ratings),
        lambda x, y: stats.spearmanr(x, y).statistic,
        n_resamples=1500,
        paired=True,
        confidence_level=0.8,
        method="percentile",
        rng=rng,
    )
    assert similarity_interval(vectors, pairs, 0.8) == pytest.approx(
        tuple(peer.confidence_interval), abs=0.01
    )


@pytest.fixture(scope="module")
def analogous():
    """Each pair gets nearly the same offset, so that some answers are right and some are not."""
    lines = Path(datapath("questions-words.txt")).read_text().lower().splitlines()
    questions = [line.split() for line in lines if not line.startswith(":")]
    vectors = random_vectors(list(dict.fromkeys(word for q in questions for word in q)), 12)
    for a, b in dict.fromkeys(tuple(q[:2]) for q in questions):
        vectors[b][:] = vectors[a] + 0.5 + 0.5 * vectors[b]
    return vectors


def test_analogy_accuracy_equals_gensims_in_each_section(analogous):
    questions = datasets.analogies()
    score, (*sections, whole) = as_gensim(analogous).evaluate_word_analogies(
        datapath("questions-words.txt"), restrict_vocab=480
    )
    asked = len(whole["correct"]) + len(whole["incorrect"])
    assert 0.1 < score < 0.9
    assert analogy_accuracy(analogous, questions, 480) == Result(
        pytest.approx(score, abs=1e-3), pytest.approx(asked / len(questions))
    )
    expected = {
        s["section"]: len(s["correct"]) / n if (n := len(s["correct"] + s["incorrect"])) else None
        for s in sections
    }
    ours = {name: r.score for name, r in analogy_sections(analogous, questions, 480).items()}
    assert ours == pytest.approx(expected, abs=2e-3)


def test_3cosmul_equals_gensims_and_the_query_words_can_be_let_in(analogous):
    peer, questions = as_gensim(analogous), datasets.analogies()[::40]
    right = [peer.most_similar_cosmul([b, c], [a], 1)[0][0] == d for _, a, b, c, d in questions]
    assert analogy_accuracy(analogous, questions, method="3cosmul").score == np.mean(right)

    unit = peer.get_normed_vectors()
    targets = [[-1, 1, 1] @ unit[[peer.get_index(w) for w in q[1:4]]] for q in questions]
    right = [
        peer.similar_by_vector(t, 1)[0][0] == q.d for t, q in zip(targets, questions, strict=True)
    ]
    barred, let_in = (
        analogy_accuracy(analogous, questions, exclude_query=x) for x in (True, False)
    )
    assert let_in.score == np.mean(right) < barred.score


def test_no_coverage_gives_no_score():
    vectors = random_vectors(["xa", "xb"])
    assert similarity(vectors, datasets.similarity_pairs("men")) == Result(None, 0)
    assert analogy_accuracy(vectors, datasets.analogies()) == Result(None, 0)
    assert similarity_interval(vectors, datasets.similarity_pairs("men")) is None
    assert topic_accuracy(vectors, ["a", "b", "c", "d"], "ppqq") == Result(None, 0)
    assert weat(vectors, ["xa"], ["xb"], ["xa"], ["b"]) == WEATResult(None, None, 0.75)


@pytest.mark.parametrize(("sizes", "tolerance"), [((5, 5), 0), ((6, 3), 0), ((12, 12), 0.02)])
def test_weat_equals_scipys_permutation_test(sizes, tolerance):
    X, Y, A, B = (
        [f"{kind}{i}" for i in range(n)] for kind, n in zip("xyab", (*sizes, 4, 7), strict=True)
    )
    vectors = random_vectors(X + Y + A + B)
    x, y = (
        np.array(
            [
                np.mean([vectors.cosine(w, a) for a in A])
                - np.mean([vectors.cosine(w, b) for b in B])
                for w in targets
            ]
        )
        for targets in (X, Y)
    )
    peer = stats.permutation_test(
        (x, y), lambda x, y, axis: x.sum(axis) - y.sum(axis), alternative="greater", rng=0
    )
    result = weat(vectors, [w.upper() for w in X], [*Y, "unknown"], A, B)
    assert result.p_value == pytest.approx(peer.pvalue, abs=tolerance + 1e-9)
    assert result.effect_size == pytest.approx(
        (x.mean() - y.mean()) / stats.tstd([*x, *y]), rel=1e-4
    )
    assert result.coverage == len(vectors) / (len(vectors) + 1)


@pytest.mark.parametrize("sparse", [False, True])
def test_the_classifier_equals_scikit_learns(topic_lines, sparse):
    rng = np.random.default_rng(0)
    labels = [line[0] if rng.random() < 0.7 else rng.choice(list("xyz")) for line in topic_lines]
    X = TfIdf(topic_lines).matrix if sparse else TfIdf(topic_lines).matrix.toarray()
    ours, peer = Classifier(X, labels, l2=2), LogisticRegression(C=0.5, tol=1e-8).fit(X, labels)
    np.testing.assert_allclose(ours.W.T, peer.coef_, atol=2e-3)
    assert ours.predict(X).tolist() == peer.predict(X).tolist()


def test_topic_accuracy_is_measured_on_documents_that_were_held_out(topic_corpus, topic_lines):
    vectors = random_vectors(topic_corpus.vocabulary.words, 30)
    assert topic_accuracy(vectors, topic_lines, [line[0] for line in topic_lines]) == Result(1, 1)

    # Each document is a word of its own, so the training labels can be learnt by heart.
    words = [a + b for a in "abcdefghij" for b in "abcdefghij"]
    labels = np.random.default_rng(0).choice(list("pqrs"), 100)
    assert topic_accuracy(random_vectors(words, 200), words, labels).score < 0.5


def test_a_documents_vector_is_the_mean_of_its_known_words_directions():
    vectors = WordVectors(["Dog", "cat"], [[3, 0], [0, 5]])
    np.testing.assert_allclose(
        mean_vectors(vectors, ["dog dog, cat? unicorn", "unicorn"]), [[2 / 3, 1 / 3], [0, 0]]
    )


@pytest.fixture(scope="module")
def clusters():
    rng = np.random.default_rng(0)
    return rng.normal(size=(90, 10)) + 2 * rng.normal(size=(3, 10)).repeat(30, axis=0)


def test_pca_equals_scikit_learns(clusters):
    np.testing.assert_allclose(pca(clusters, 3), PCA(3).fit_transform(clusters), atol=1e-9)


def divergence(P, Y):
    Q = 1 / (1 + squareform(pairwise_distances(Y, metric="sqeuclidean"), checks=False))
    return stats.entropy(squareform(P), Q)


def test_tsne_has_scikit_learns_target_and_comes_as_close(clusters):
    P = neighbour_probabilities(clusters, 15)
    distances = pairwise_distances(clusters, metric="sqeuclidean")
    np.testing.assert_allclose(squareform(P), _joint_probabilities(distances, 15, 0), atol=1e-6)
    ours = tsne(clusters, 15)
    peer = TSNE(perplexity=15, method="exact", random_state=0).fit_transform(clusters)
    assert divergence(P, ours) < 1.1 * divergence(P, peer)
    assert trustworthiness(clusters, ours) > trustworthiness(clusters, pca(clusters))
    assert np.array_equal(ours, tsne(clusters, 15))


def test_the_gradient_of_tsne_equals_finite_differences(clusters):
    P, Y = neighbour_probabilities(clusters[::10], 3), clusters[::10, :2].copy()
    expected = finite_differences(lambda: divergence(P, Y), Y)
    np.testing.assert_allclose(tsne_gradient(P, Y), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mean_vectors(random_vectors("a"), "a cat"), "list of strings"),
        (lambda: pca([[1, 2]]), "at least as many words"),
        (lambda: tsne(np.eye(3)), "from 4 to"),
        (lambda: Classifier(np.eye(2), ["a", "a"]), "two kinds of label"),
        (lambda: topic_accuracy(random_vectors("a"), ["a"], []), "as many labels"),
        (lambda: similarity_interval(random_vectors("a"), [], 95), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(WordseqError, match=cause):
        call()
