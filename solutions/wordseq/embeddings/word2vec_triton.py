"""The GPU fast path of skip-gram, CBOW and FastText: one fused Triton kernel.

The steps are those of `word2vec_kernel.py`. Each program is one warp, which walks its own slice of
the corpus. It keeps a window's output rows in registers, and writes with atomic adds, so that no
step is lost however many programs meet on a row. A context word's step is written at once, so a
later word of the window that shares its row reads the new value.

Shapes: K negatives in R rows, and D dimensions in W columns. R and W are powers of two.
"""

from contextlib import nullcontext

import numpy as np
import torch
import triton
import triton.language as tl
from numpy.typing import NDArray
from torch import Tensor

from wordseq.embeddings.settings import Settings
from wordseq.embeddings.subwords import Bags

MOST_PROGRAMS = 4096  # about as many warps as a large GPU runs at once
MOST_SUMMED_RATE = 3.0
WORDS_PER_PROGRAM = 24


def safe_programs(
    counts: NDArray[np.int64], keep: NDArray[np.float64], settings: Settings, bags: Bags | None
) -> int:
    """How many programs may run at once without harm to the vectors.

    No program sees the steps that the others are in the middle of. On the busiest row those add up
    to one large step, which overshoots. So bound the sum of their learning rates there, and run few
    programs on a small vocabulary, where they would all meet.
    """
    share = counts * keep / (counts @ keep)  # of the tokens that survive
    by_row = share if bags is None else np.bincount(bags.rows, share.repeat(np.diff(bags.starts)))
    rate = settings.lr * (settings.window + 1) * by_row.max()
    return max(int(min(MOST_SUMMED_RATE / rate, len(counts) / WORDS_PER_PROGRAM, MOST_PROGRAMS)), 1)


class TritonLearner:
    def __init__(
        self,
        v: NDArray[np.float32],
        u: NDArray[np.float32],
        cbow: bool,
        device: str,
        bags: Bags | None = None,
        programs: int = 1,
    ) -> None:
        self._dim, self._cbow, self._programs = v.shape[1], cbow, programs
        # Rows of whole 32-byte sectors, which can be read and added to four floats at a time.
        self._v, self._u = (
            torch.nn.functional.pad(
                torch.tensor(X, device=device), (0, -self._dim % 8)
            ).contiguous()
            for X in (v, u)
        )
        self._bags = [torch.tensor(a, device=device) for a in bags] if bags else [None, None]

    def learn(
        self,
        tokens: Tensor,
        start: Tensor,
        stop: Tensor,
        negatives: Tensor,
        first_lr: float,
        last_lr: float,
    ) -> tuple[float, int]:
        """One step on each window, at a falling rate. Returns the summed loss and the examples."""
        (N, K), D = negatives.shape, self._v.shape[1]
        if N == 0:
            return 0.0, 0
        length = triton.cdiv(N, self._programs)
        losses = self._v.new_zeros(triton.cdiv(N, length))
        R, W = triton.next_power_of_2(K + 1), triton.next_power_of_2(D)
        with torch.cuda.device(losses.device) if losses.is_cuda else nullcontext():
            learn_slices[(len(losses),)](
                *(self._v, self._u, *self._bags, tokens, start, stop, negatives, losses),
                *(N, length, float(first_lr), (first_lr - last_lr) / length),
                **{"K": K, "D": D, "R": R, "W": W, "CBOW": self._cbow},
                num_warps=min(max(R * W // 1024, 1), 8),  # 32 floats of U for each thread
            )
        sizes = stop - start - 1
        return losses.sum().item(), int((sizes > 0 if self._cbow else sizes).sum())

    def tables(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        v, u = (X[:, : self._dim].contiguous().numpy(force=True) for X in (self._v, self._u))
        return v, u


@triton.jit(do_not_specialize=["N", "length"])
def learn_slices(
    v: tl.tensor,
    u: tl.tensor,
    bag_rows: tl.tensor,
    bag_starts: tl.tensor,
    tokens: tl.tensor,
    start: tl.tensor,
    stop: tl.tensor,
    negatives: tl.tensor,
    losses: tl.tensor,
    N: tl.int32,
    length: tl.int32,
    first_lr: tl.float32,
    decay: tl.float32,
    K: tl.constexpr,
    D: tl.constexpr,
    R: tl.constexpr,
    W: tl.constexpr,
    CBOW: tl.constexpr,
) -> None:
    first = tl.program_id(0) * length
    k, d = tl.arange(0, R), tl.arange(0, W)
    loss = 0.0
    for t in range(first, tl.minimum(first + length, N)):
        eta = first_lr - decay * (t - first)
        left, right, centre = tl.load(start + t), tl.load(stop + t), tl.load(tokens + t)
        n = right - left - 1
        if n > 0:
            noise = negatives + tl.cast(t, tl.int64) * K + k - 1
            words = tl.load(noise, mask=(k >= 1) & (k <= K), other=centre)  # (R,)
            counted = (k == 0) | (words != centre)  # which also rules out the rows past K
            places = u + words.to(tl.int64)[:, None] * D + d[None, :]  # (R, W)
            inside = counted[:, None] & (d < D)[None, :]
            U = tl.load(places, mask=inside, other=0.0, cache_modifier=".cg")
            dU = tl.zeros((R, W), tl.float32)

            for i in range(1 if CBOW else n):
                j = left + i + (left + i >= t)  # step over the centre
                if CBOW:
                    h = _sum_rows(v, tokens, left, right, t, D, W) / n
                elif bag_rows is not None:
                    w = tl.load(tokens + j)
                    a, b = tl.load(bag_starts + w), tl.load(bag_starts + w + 1)
                    h = _sum_rows(v, bag_rows, a, b, -1, D, W) / (b - a)
                else:
                    row = _row(v, tokens, j, D, W)
                    h = tl.load(row, mask=d < D, other=0.0, cache_modifier=".cg")

                sigma = tl.sigmoid(tl.sum(U * h[None, :], axis=1))  # (R,)
                error = tl.where(counted, (k == 0).to(tl.float32) - sigma, 0.0)
                loss -= tl.log(tl.reduce(1 - tl.abs(error), 0, _multiply) + 1e-37)
                dU += (eta * error)[:, None] * h[None, :]
                step = tl.sum((eta * error)[:, None] * U, axis=0)  # (W,)

                if CBOW:
                    _add_to_rows(v, tokens, left, right, t, step, D, W)
                elif bag_rows is not None:
                    _add_to_rows(v, bag_rows, a, b, -1, step, D, W)
                else:
                    tl.atomic_add(row, step, mask=d < D, sem="relaxed")
            tl.atomic_add(places, dU, mask=inside, sem="relaxed")
    tl.store(losses + tl.program_id(0), loss)


@triton.jit
def _row(v: tl.tensor, ids: tl.tensor, j: tl.int32, D: tl.constexpr, W: tl.constexpr) -> tl.tensor:
    """The addresses of v[ids[j]]."""
    return v + tl.load(ids + j).to(tl.int64) * D + tl.arange(0, W)


@triton.jit
def _sum_rows(
    v: tl.tensor,
    ids: tl.tensor,
    first: tl.tensor,
    last: tl.tensor,
    skip: tl.tensor,
    D: tl.constexpr,
    W: tl.constexpr,
) -> tl.tensor:
    """The sum of v[ids[j]] from j = first up to last, less j = skip."""
    h = tl.zeros((W,), tl.float32)
    for j in range(first, last):
        wanted = (tl.arange(0, W) < D) & (j != skip)
        h += tl.load(_row(v, ids, j, D, W), mask=wanted, other=0.0, cache_modifier=".cg")
    return h


@triton.jit
def _add_to_rows(
    v: tl.tensor,
    ids: tl.tensor,
    first: tl.tensor,
    last: tl.tensor,
    skip: tl.tensor,
    step: tl.tensor,
    D: tl.constexpr,
    W: tl.constexpr,
) -> None:
    for j in range(first, last):
        wanted = (tl.arange(0, W) < D) & (j != skip)
        tl.atomic_add(_row(v, ids, j, D, W), step, mask=wanted, sem="relaxed")


@triton.jit
def _multiply(a: tl.tensor, b: tl.tensor) -> tl.tensor:
    return a * b
