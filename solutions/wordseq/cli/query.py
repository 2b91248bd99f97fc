"""`wordseq neighbours`, `analogy` and `map`."""

import sys
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from wordseq.embeddings import WordVectors, load_vectors
from wordseq.embeddings.vectors import ANALOGY_METHODS

MAPPED_WORDS = 300


def add_commands(add_parser: Callable[..., ArgumentParser]) -> None:
    def add(name: str, run: Callable[[Namespace], None], meaning: str) -> ArgumentParser:
        command = add_parser(name, help=meaning, description=meaning)
        command.set_defaults(run=run)
        command.add_argument("vectors")
        return command

    neighbours = add("neighbours", _neighbours, "list the words nearest to a word")
    analogy = add("analogy", _analogy, "A is to B as C is to what? Try: man king woman")
    for command, words in [(neighbours, ["word"]), (analogy, ["a", "b", "c"])]:
        for word in words:
            command.add_argument(word, type=as_word)
        command.add_argument("-n", type=int, default=10, help="words to list (default 10)")
    analogy.add_argument(
        "--method", choices=ANALOGY_METHODS, default="3cosadd", help="(default 3cosadd)"
    )

    word_map = add("map", _map, "list the places of words on a two-dimensional map")
    word_map.add_argument(
        "words", nargs="*", type=as_word, default=[], help=f"(default the {MAPPED_WORDS} commonest)"
    )
    word_map.add_argument("--method", choices=["pca", "tsne"], default="pca", help="(default pca)")


def _neighbours(args: Namespace) -> None:
    _print_words(_load(args.vectors, args.word).neighbours(args.word, args.n))


def _analogy(args: Namespace) -> None:
    words = args.a, args.b, args.c
    _print_words(_load(args.vectors, *words).analogy(*words, args.n, args.method))


def _map(args: Namespace) -> None:
    from wordseq.evaluation import pca, tsne  # SciPy is slow to import

    vectors = _load(args.vectors, *args.words)
    words = args.words or vectors.words[:MAPPED_WORDS]
    X = [vectors.direction(word) for word in words]
    for word, (x, y) in zip(words, pca(X) if args.method == "pca" else tsne(X), strict=True):
        print(f"{word}\t{x:.4f}\t{y:.4f}")


def _load(path: str, *words: str) -> WordVectors:
    vectors = load_vectors(path, progress=True)
    for word, vector in {word: vectors[word] for word in words}.items():
        if not vector.any():
            print(f"the vector of {word!r} is zero, so it is near no word", file=sys.stderr)
        if word not in vectors:
            known = f"; {word.lower()!r} is known" * (word.lower() in vectors)
            print(f"{word!r} is unseen, so its vector is from n-grams{known}", file=sys.stderr)
    return vectors


def _print_words(words: list[tuple[str, float]]) -> None:
    for word, score in words:
        print(f"{word}\t{score:.4f}")


def as_word(typed: str) -> str:
    # Where the locale is ASCII, Python leaves the other bytes of an argument undecoded.
    decoded = typed.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", decoded)
