"""The peer's whole command: `gensim_train.py METHOD CORPUS OUTPUT SETTINGS_AS_JSON`.

It prints the seconds of training alone.
"""

import json
import sys
import time

from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model


def main(method: str, corpus: str, output: str, settings: str) -> None:
    model = (FastText if method == "fasttext" else Word2Vec)(**json.loads(settings))
    model.build_vocab(corpus_file=corpus)
    began = time.perf_counter()
    model.train(corpus_file=corpus, total_words=model.corpus_total_words, epochs=model.epochs)
    print(round(time.perf_counter() - began, 2))
    if method == "fasttext":
        save_facebook_model(model, output)
    else:
        model.wv.save_word2vec_format(output, binary=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
