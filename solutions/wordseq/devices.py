"""Choosing where PyTorch computes."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from wordseq.errors import WordseqError


def choose_device(name: str = "auto") -> torch.device:
    """The device called `name`, if it works. "auto" is a CUDA GPU where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        raise WordseqError(f"{name!r} is not a device; try cpu, cuda or auto") from None
    try:
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:  # each back end has its own way
        cause = str(error).splitlines()[0].split(". ")[0]
        raise WordseqError(f"the device {name!r} is not available here: {cause}") from None
    return device


@contextmanager
def cpu_threads(threads: int) -> Iterator[None]:
    """Hold PyTorch to `threads` threads for a while."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)
