import os

import numpy as np
import pytest
import torch

from wordseq.corpus import Corpus

TOPICS = [[f"{topic}{letter}" for letter in "abcdefgh"] for topic in ("x", "y", "z")]

if not torch.cuda.is_available():  # Triton reads this when a kernel is defined
    os.environ["TRITON_INTERPRET"] = "1"


@pytest.fixture(params=["cpu", *["cuda"] * torch.cuda.is_available()])
def device(request):
    return request.param


@pytest.fixture(scope="session")
def topic_lines():
    """Each line keeps to one of three topics, which a word's first letter names."""
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(TOPICS[i % 3], 8)) for i in range(300)]


@pytest.fixture(scope="session")
def topic_corpus(topic_lines):
    return Corpus.from_lines(topic_lines)
