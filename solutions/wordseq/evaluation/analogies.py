"""Accuracy on questions of the form "a is to b as c is to d"."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordseq.datasets.readers import Analogy
from wordseq.embeddings.vectors import AnalogyMethod, WordVectors, analogy_scores
from wordseq.evaluation.lookup import Result, rows_by_lower_case

ANALOGY_CANDIDATES = 30_000  # the commonest words, as in the original tool's demonstration
_QUESTIONS_AT_ONCE = 1000


def analogy_accuracy(
    vectors: WordVectors,
    questions: Sequence[Analogy],
    candidates: int = ANALOGY_CANDIDATES,
    *,
    method: AnalogyMethod = "3cosadd",
    exclude_query: bool = True,
) -> Result:
    """How often d scores best among the commonest words, on the questions that use only those.

    By convention a, b and c may not be the answer. Without `exclude_query`, one of them often is.
    """
    return _result(*_answer(vectors, questions, candidates, method, exclude_query))


def analogy_sections(
    vectors: WordVectors,
    questions: Sequence[Analogy],
    candidates: int = ANALOGY_CANDIDATES,
    *,
    method: AnalogyMethod = "3cosadd",
    exclude_query: bool = True,
) -> dict[str, Result]:
    """`analogy_accuracy` for each section of the questions."""
    covered, right = _answer(vectors, questions, candidates, method, exclude_query)
    sections = np.array([question.section for question in questions])
    return {
        name: _result(covered[sections == name], right[sections == name])
        for name in dict.fromkeys(sections.tolist())
    }


def _answer(
    vectors: WordVectors,
    questions: Sequence[Analogy],
    candidates: int,
    method: AnalogyMethod,
    exclude_query: bool,
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each question, whether it is covered and whether it is answered right."""
    row = rows_by_lower_case(vectors.words[:candidates])
    unit = vectors.unit[list(row.values())]
    place = {word: i for i, word in enumerate(row)}
    ids = np.array([[place.get(w.lower(), -1) for w in q[1:]] for q in questions]).reshape(-1, 4)
    covered, right = ids.min(axis=1) >= 0, np.zeros(len(ids), bool)
    asked = np.flatnonzero(covered)
    for first in range(0, len(asked), _QUESTIONS_AT_ONCE):
        batch = asked[first : first + _QUESTIONS_AT_ONCE]
        a, b, c, d = ids[batch].T
        scores = analogy_scores(unit, unit[a], unit[b], unit[c], method)
        if exclude_query:
            scores[np.arange(len(a)), [a, b, c]] = -np.inf
        right[batch] = scores.argmax(axis=1) == d
    return covered, right


def _result(covered: NDArray[np.bool_], right: NDArray[np.bool_]) -> Result:
    asked = int(covered.sum())
    return Result(int(right.sum()) / asked if asked else None, asked / max(len(covered), 1))
