"""The same steps as `glove_kernel.py`'s, taken by autograd in batches on any device."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordseq.embeddings.glove import GloVe
from wordseq.embeddings.settings import GloVeSettings

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
MOST_STEPS = 16


class GloVeAutogradLearner:
    def __init__(
        self,
        v: Floats,
        u: Floats,
        b: Floats,
        c: Floats,
        settings: GloVeSettings,
        device: torch.device,
    ) -> None:
        V, D = v.shape
        self.model = GloVe(V, D, settings.x_max, settings.alpha, sparse=True).to(device)
        tables = {"v.weight": v, "u.weight": u, "b.weight": b[:, None], "c.weight": c[:, None]}
        self.model.load_state_dict({name: torch.tensor(X) for name, X in tables.items()})
        self.squares = [torch.ones_like(table) for table in self.model.parameters()]
        self.lr, self.device = settings.lr, device
        self.batch_size = int(np.clip(V // 16, 1, 4096))  # so that no word fills a batch

    def learn(self, words: Ids, contexts: Ids, X: Floats) -> float:
        """Take one descent step on each batch of entries. Returns the summed loss."""
        tensors = [torch.tensor(a, device=self.device) for a in (words, contexts, X)]
        total = torch.zeros((), device=self.device)
        for batch in zip(*(tensor.split(self.batch_size) for tensor in tensors), strict=True):
            loss = self.model(*batch).sum()
            self.model.zero_grad()
            (loss / 2).backward()
            self._adagrad(*batch[:2])
            total += loss.detach()
        return total.item()

    def tables(self) -> list[Floats]:
        v, u, b, c = (table.numpy(force=True) for table in self.model.parameters())
        return [v, u, b[:, 0], c[:, 0]]

    @torch.no_grad()
    def _adagrad(self, words: Tensor, contexts: Tensor) -> None:
        """The C program's variant, which `torch.optim.Adagrad` cannot express."""
        tables = self.model.parameters()  # v, u, b, c
        # A word that is in the batch n times could overshoot on the sum of its steps. So a bias,
        # whose steps are large, takes their mean, and a vector at most MOST_STEPS of them.
        n_w, n_c = (ids.unique(return_counts=True)[1][:, None] for ids in (words, contexts))
        rates = [*(self.lr * (MOST_STEPS / n).clamp(max=1) for n in (n_w, n_c)), 1 / n_w, 1 / n_c]
        for table, squares, lr in zip(tables, self.squares, rates, strict=True):
            assert table.grad is not None
            gradient = table.grad.coalesce()
            rows, step = gradient.indices()[0], lr * gradient.values()
            table[rows] -= step / squares[rows].sqrt()
            squares[rows] += step**2
