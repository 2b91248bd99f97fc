"""Word embeddings: training them, asking them questions, and keeping them in files.

The models themselves are in `sparse`, `cooccurrence`, `svd`, `word2vec`, `glove` and `fasttext`.
They are not imported here, since PyTorch and SciPy are slow to import.
"""

from wordseq.embeddings.count_training import TrainedGloVe, TrainedSVD, train_glove, train_svd
from wordseq.embeddings.fasttext_vectors import FastTextVectors
from wordseq.embeddings.settings import FastTextSettings, GloVeSettings, Settings, SVDSettings
from wordseq.embeddings.training import (
    TrainedFastText,
    TrainedWord2Vec,
    train_fasttext,
    train_word2vec,
)
from wordseq.embeddings.vector_files import load_vectors, save_vectors
from wordseq.embeddings.vectors import WordVectors

__all__ = [
    "FastTextSettings",
    "FastTextVectors",
    "GloVeSettings",
    "SVDSettings",
    "Settings",
    "TrainedFastText",
    "TrainedGloVe",
    "TrainedSVD",
    "TrainedWord2Vec",
    "WordVectors",
    "load_vectors",
    "save_vectors",
    "train_fasttext",
    "train_glove",
    "train_svd",
    "train_word2vec",
]
