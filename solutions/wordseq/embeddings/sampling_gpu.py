"""The draws of `sampling.py`, made by PyTorch on the device that will learn from them."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordseq.corpus import Corpus
from wordseq.embeddings.sampling import NoiseSampler
from wordseq.embeddings.settings import Settings


class GPUSampler:
    def __init__(
        self,
        corpus: Corpus,
        keep: NDArray[np.float64],
        noise: NoiseSampler,
        settings: Settings,
        device: str,
    ) -> None:
        self._settings, self._device = settings, device
        self._generator = torch.Generator(device).manual_seed(settings.seed % 2**64)
        arrays = (
            corpus.ids,
            corpus.line_starts,
            np.float32(keep),
            np.float32(noise.share),
            noise.alias,
        )
        self._ids, self._line_starts, self._keep, self._share, self._alias = (
            torch.as_tensor(array, device=device) for array in arrays
        )

    def draw(self, part: slice) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The `tokens`, `start` and `stop` of a `Windows`, and a row of negatives for each."""
        ids = self._ids[part]
        survivors = torch.nonzero(self._uniform(len(ids)) < self._keep[ids])[:, 0]
        N = len(survivors)
        t = torch.arange(N, dtype=torch.int32, device=self._device)
        radius = 1 + self._below(self._settings.window, N)

        # Lines outside the part shrink to nothing, at 0 or at N.
        ends = torch.searchsorted(survivors, self._line_starts - part.start, out_int32=True)
        line = torch.searchsorted(ends, t, right=True, out_int32=True)
        start = torch.maximum(t - radius, ends[line - 1])
        stop = torch.minimum(t + radius + 1, ends[line])

        K = self._settings.negative
        column = self._below(len(self._alias), N, K)
        is_own = self._uniform(N, K) < self._share[column]
        return ids[survivors], start, stop, torch.where(is_own, column, self._alias[column])

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self._generator, device=self._device)

    def _below(self, high: int, *shape: int) -> Tensor:
        return torch.randint(
            high, shape, generator=self._generator, dtype=torch.int32, device=self._device
        )
