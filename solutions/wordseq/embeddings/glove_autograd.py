"""The same steps as `glove_kernel.py`'s, taken by autograd in batches on any device."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordseq.embeddings.glove import GloVe
from wordseq.embeddings.settings import GloVeSettings

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]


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
        self.batch_size = int(np.clip(V // 32, 1, 4096))  # so that few words repeat in a batch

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
        rates, ids = [self.lr, self.lr, 1, 1], [words, contexts] * 2
        for table, squares, lr, used in zip(tables, self.squares, rates, ids, strict=True):
            assert table.grad is not None
            # A word that is in the batch many times would overshoot on the sum of its steps.
            rows, times = used.unique(return_counts=True)
            step = lr * table.grad.coalesce().values() / times[:, None]
            table[rows] -= step / squares[rows].sqrt()
            squares[rows] += step**2
