"""Skip-gram on `english` as `wordseq train` runs it: the defaults, on every core."""

import time

from recording import compile_kernels, record, scores

from wordseq.corpus import Corpus
from wordseq.embeddings import Settings, train_word2vec

SEEDS = [0, 1, 2, 3, 4]


def main() -> None:
    corpus = Corpus.load("english")
    compile_kernels()
    runs = []
    for seed in SEEDS:
        began = time.perf_counter()
        vectors = train_word2vec(corpus, settings=Settings(seed=seed)).vectors
        seconds = round(time.perf_counter() - began, 1)
        answer = vectors.analogy("man", "king", "woman")[0][0]
        runs.append(
            {"seed": seed, "seconds": seconds, **scores(vectors), "king - man + woman": answer}
        )
        print(runs[-1], flush=True)
    record("word2vec_english", SEEDS, corpus="english", tokens=len(corpus), runs=runs)


if __name__ == "__main__":
    main()
