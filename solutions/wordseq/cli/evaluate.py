"""`wordseq evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from wordseq import datasets
from wordseq.datasets.readers import SIMILARITY_FILES
from wordseq.embeddings import WordVectors, load_vectors
from wordseq.embeddings.vectors import ANALOGY_METHODS

UNLABELLED = "Uncategorized"  # the summaries that have no topic


def add_commands(add_parser: Callable[..., ArgumentParser]) -> None:
    evaluate = add_parser("evaluate", help="score vectors on the benchmarks")
    evaluate.set_defaults(run=_evaluate)
    evaluate.add_argument("vectors")
    evaluate.add_argument("--json", action="store_true", help="print JSON")
    evaluate.add_argument(
        "--full",
        action="store_true",
        help="add bootstrap intervals, analogies by section, a topic classifier and WEAT",
    )


def _evaluate(args: Namespace) -> None:
    from wordseq.evaluation import evaluate  # SciPy is slow to import

    vectors = load_vectors(args.vectors, progress=True)
    results = {name: asdict(result) for name, result in evaluate(vectors).items()}
    details = _details(vectors) if args.full else {}
    if args.json:
        print(json.dumps(results | details, indent=2))
    else:
        _print_scores(results, details)
        if details:
            _print_sections(details["analogy_sections"])
            _print_weat(details["weat"])


def _details(vectors: WordVectors) -> dict[str, Any]:
    from wordseq.evaluation import analogy_sections, similarity_interval, topic_accuracy, weat

    labelled = [summary for summary in datasets.summaries() if summary.topic != UNLABELLED]
    _, topics, texts = zip(*labelled, strict=True)
    questions = datasets.analogies()
    sections = {m: analogy_sections(vectors, questions, method=m) for m in ANALOGY_METHODS}
    return {
        "topics": asdict(topic_accuracy(vectors, texts, topics)),
        "intervals": {
            name: similarity_interval(vectors, datasets.similarity_pairs(name))
            for name in SIMILARITY_FILES
        },
        "analogy_sections": {
            name: {m: sections[m][name].score for m in sections} | {"coverage": result.coverage}
            for name, result in sections["3cosadd"].items()
        },
        "weat": [
            {"lists": list(test), **asdict(weat(vectors, *test.values()))}
            for test in datasets.weat()
        ],
    }


def _print_scores(results: dict[str, Any], details: dict[str, Any]) -> None:
    print(f"{'benchmark':<12}{'score':>7}{'coverage':>10}" + "  95% interval" * bool(details))
    for name, result in (results | ({"topics": details["topics"]} if details else {})).items():
        interval = details.get("intervals", {}).get(name)
        span = "  {:.3f} to {:.3f}".format(*interval) if interval else ""
        print(f"{name:<12}{_number(result['score']):>7}{result['coverage']:>10.0%}{span}")


def _print_sections(sections: dict[str, Any]) -> None:
    print(f"\n{'analogies':<28}{'3CosAdd':>9}{'3CosMul':>9}{'coverage':>10}")
    for name, row in sections.items():
        scores = "".join(f"{_number(row[method]):>9}" for method in ANALOGY_METHODS)
        print(f"{name:<28}{scores}{row['coverage']:>10.0%}")


def _print_weat(tests: list[dict[str, Any]]) -> None:
    print(f"\n{'effect':>6}{'p':>9}{'coverage':>10}  WEAT")
    for test in tests:
        figures = f"{_number(test['effect_size'], 2):>6}{_number(test['p_value'], 5):>9}"
        print(f"{figures}{test['coverage']:>10.0%}  " + "{} / {}: {} / {}".format(*test["lists"]))


def _number(value: float | None, places: int = 3) -> str:
    return "none" if value is None else f"{value:.{places}f}"
