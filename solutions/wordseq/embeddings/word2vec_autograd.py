"""The same training steps as the kernels', taken by autograd in batches on any device."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordseq.embeddings.fasttext import FastText
from wordseq.embeddings.sampling import PAD, Windows
from wordseq.embeddings.subwords import Bags
from wordseq.embeddings.word2vec import CBOW, SkipGram, Word2Vec


class AutogradLearner:
    def __init__(
        self,
        v: NDArray[np.float32],
        u: NDArray[np.float32],
        cbow: bool,
        device: torch.device,
        bags: Bags | None = None,
    ) -> None:
        V, D = u.shape
        self.model: Word2Vec = (
            (CBOW if cbow else SkipGram)(V, D, sparse=True)
            if bags is None
            else FastText(V, D, buckets=len(v) - V, sparse=True)
        ).to(device)
        self.model.load_state_dict({"v.weight": torch.tensor(v), "u.weight": torch.tensor(u)})
        self.cbow, self.device, self.bags = cbow, device, bags
        # A batch's steps on one word add up, and overshoot if that word fills much of the batch.
        self.batch_size = int(np.clip(V // 32, 1, 64))

    def learn(self, windows: Windows, negatives: NDArray[np.int32], lr: float) -> float:
        """Take one descent step on each batch of windows. Returns the summed loss."""
        arrays = [a[windows.sizes > 0] for a in (windows.tokens, windows.contexts(), negatives)]
        optimiser = torch.optim.SGD(self.model.parameters(), lr=lr)
        total = torch.zeros((), device=self.device)
        for first in range(0, len(arrays[0]), self.batch_size):
            loss = self._losses(*(a[first : first + self.batch_size] for a in arrays)).sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            total += loss.detach()
        return total.item()

    def tables(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.model.v.weight.numpy(force=True), self.model.u.weight.numpy(force=True)

    def _losses(self, centres: np.ndarray, contexts: np.ndarray, negatives: np.ndarray) -> Tensor:
        if not self.cbow:  # the kernels' direction: each context word predicts its window's centre
            window, slot = np.nonzero(contexts != PAD)
            contexts, centres, negatives = (
                contexts[window, slot],
                centres[window],
                negatives[window],
            )
        rows = contexts if self.bags is None else self.bags.padded(contexts)
        inputs, targets, noise = (
            torch.tensor(ids, device=self.device).long() for ids in (rows, centres, negatives)
        )
        if not isinstance(self.model, CBOW | FastText):
            return self.model(inputs, targets, noise)

        # As in the tools, each row in a mean gets the mean's whole gradient, not 1/n of it.
        h, n = self.model.mean(inputs), (inputs != PAD).sum(1, keepdim=True)
        h.register_hook(lambda gradient: gradient * n)
        return self.model.loss(h, targets, noise)
