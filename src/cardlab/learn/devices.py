"""Where PyTorch fits the network."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import torch

from cardlab.core.errors import UserError


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@contextlib.contextmanager
def gpu_faults_explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if "CUDA" not in str(error):
            raise
        raise UserError(
            f"the GPU failed: {str(error).splitlines()[0]}; the same command goes on from here,"
            " and uses the CPU if CUDA_VISIBLE_DEVICES is set to nothing"
        ) from error


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Sums then round alike however many cores there are, and the others are left to self-play.

    The moments of a rare feature fade to subnormal numbers, which are slow, so those count as 0.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(before)
