"""Choosing where torch computes."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import threadpool_limits

from citedyn.errors import CitedynError
from citedyn.progress import notify

CPU = torch.device("cpu")
_MOST_THREADS = 8


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is the GPU if torch can compute on it, and otherwise the CPU."""
    if name == "cpu":
        return CPU
    if name == "auto":
        return _best_device()
    visible = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if ("cuda:0" if name == "cuda" else name) not in visible:
        names = " or ".join(["cpu", *visible])
        raise CitedynError(f"The device {name!r} is not available here. Use --device {names}.")
    if fault := _fault(torch.device(name)):
        raise CitedynError(f"{fault} Install a torch that suits it, or use --device cpu.")
    return torch.device(name)


@cache
def _best_device() -> torch.device:
    if torch.cuda.device_count() == 0:
        return CPU
    if fault := _fault(torch.device("cuda")):
        notify(f"{fault} Using the CPU.")
        return CPU
    return torch.device("cuda")


def _fault(gpu: torch.device) -> str | None:
    """A GPU can be visible to a torch that has no kernels for it, or needs a newer driver."""
    try:
        if gpu.index is None and "LOCAL_RANK" in os.environ:  # torchrun: a GPU for each process
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
        torch.ones(1, device=gpu).add_(1).item()
    except RuntimeError as error:
        reason = str(error).splitlines()[0].rstrip(".")
        return f"torch {torch.__version__} cannot compute on the GPU: {reason}."
    return None


@contextmanager
def own_threads(device: torch.device) -> Iterator[ThreadPoolExecutor]:
    """A thread for each core, with torch and BLAS on one.

    The operations are small. Threads that share one wait for each other, which on a busy machine
    makes a fit twenty times slower.
    """
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(min(cores, _MOST_THREADS) if device.type == "cpu" else 1)
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"):
            yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def product_type(precision: str, device: torch.device) -> torch.dtype:
    """The type of the dense products: bfloat16 where the hardware multiplies it directly."""
    if precision != "auto":
        return torch.bfloat16 if precision == "bfloat16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
