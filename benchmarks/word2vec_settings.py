"""What each of word2vec's settings is worth on `english`: one change at a time, three seeds.

Runs use one thread, so they can be repeated exactly. It takes about half an hour.
"""

import time
from dataclasses import asdict, replace
from typing import Any

from recording import compile_kernels, record, scores

from wordseq.corpus import Corpus
from wordseq.embeddings import Settings, train_word2vec

SEEDS = [0, 1, 2]
BASELINE = Settings(epochs=5)
CHANGES: list[dict[str, Any]] = [
    {},
    {"architecture": "cbow"},
    *({"dim": dim} for dim in (25, 300)),
    *({"window": window} for window in (2, 10)),
    *({"negative": negative} for negative in (1, 15)),
    *({"noise_power": power} for power in (0.0, 1.0)),
    *({"sample": sample} for sample in (0.0, 1e-5)),
    *({"epochs": epochs} for epochs in (1, 10)),
]


def measure(corpus: Corpus, change: dict[str, Any], seed: int) -> dict[str, Any]:
    settings = {**change, "seed": seed}
    architecture = settings.pop("architecture", "skipgram")
    compile_kernels(settings.get("dim", BASELINE.dim))
    began = time.process_time()
    trained = train_word2vec(corpus, architecture, replace(BASELINE, **settings), threads=1)
    seconds = round(time.process_time() - began, 1)
    run = {"change": change, "seed": seed, "cpu_seconds": seconds, **scores(trained.vectors)}
    print(run, flush=True)
    return run


def main() -> None:
    corpus = Corpus.load("english")
    runs = [measure(corpus, change, seed) for change in CHANGES for seed in SEEDS]
    baseline = {name: value for name, value in asdict(BASELINE).items() if name != "seed"}
    record("word2vec_settings", SEEDS, corpus="english", baseline=baseline, runs=runs)


if __name__ == "__main__":
    main()
