"""A stand-in for CUDA: it computes on the CPU, tags tensors as the GPU's, and fails on a mix.

It finds misplaced tensors, and says nothing of kernels, memory or speed.
"""

import threading
from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from citedyn.platform.models import device

GPU = torch.device("cuda")


def on_gpu(value):
    return getattr(value, "tagged", False)


class TaggedGenerator(torch.Generator):
    def __new__(cls, device="cpu"):
        return super().__new__(cls)

    def __init__(self, device="cpu"):
        self.tagged = torch.device(device).type == "cuda"


class Tagging(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), function.__name__
        if name == "__get__" and function.__self__.__name__ in ("device", "is_cuda"):
            where = GPU if on_gpu(args[0]) else device.CPU
            return where if function.__self__.__name__ == "device" else where == GPU
        if name in ("numpy", "__array__") and on_gpu(args[0]):
            raise TypeError("A tensor on the GPU cannot become an array.")
        if name == "sparse_csr_tensor":
            assert not any(map(on_gpu, args)), "cuSPARSE does not allow repeated columns"

        target = device.CPU if name == "cpu" else kwargs.pop("device", None)
        if name == "to" and len(args) > 1 and not isinstance(args[1], torch.dtype):
            if isinstance(args[1], Tensor):
                target = GPU if on_gpu(args[1]) else device.CPU
            else:
                target, args = args[1], (args[0], "cpu", *args[2:])
        inputs = [x for x in tree_leaves((args, kwargs)) if isinstance(x, Tensor | TaggedGenerator)]
        if target is None:
            tagged = _place_of_result(name, args, inputs)
        else:
            tagged = torch.device(target).type == "cuda"
            if "generator" in kwargs and on_gpu(kwargs["generator"]) != tagged:
                raise RuntimeError(f"{name} mixes devices: its generator is on the other.")

        result = function(*args, **kwargs)
        if (
            target is not None
            and args
            and isinstance(args[0], Tensor)
            and on_gpu(args[0]) != tagged
        ):
            result = result.clone()  # a move makes a copy
        for part in result if isinstance(result, tuple | list) else [result]:
            if isinstance(part, Tensor):
                part.tagged = tagged
        return result


def _place_of_result(name, args, inputs):
    """True for the GPU, which takes only scalars, indices and plain copies from the host."""
    if name in ("copy_", "view_as", "expand_as", "new_tensor"):
        return on_gpu(args[0])
    if name in ("__getitem__", "__setitem__"):
        if not any(isinstance(index, Tensor) for index in tree_leaves(args[1])):
            return on_gpu(args[0])
        if on_gpu(args[0]):
            inputs = [args[0], *(x for x in args[2:] if isinstance(x, Tensor))]
    tagged = any(map(on_gpu, inputs))
    changed = inputs[:1] if name.endswith("_") and not name.startswith("__") else []
    bound = changed + [x for x in inputs if isinstance(x, TaggedGenerator) or x.dim() > 0]
    if tagged and not all(map(on_gpu, bound)):
        raise RuntimeError(f"{name} mixes devices: some of its tensors are on the host.")
    return tagged


@contextmanager
def pretend_gpu():
    """Within this block there is one GPU, with 80 GB free, whatever the machine has."""
    run = threading.Thread.run

    def run_tagging(thread):  # a mode belongs to one thread
        with Tagging():
            run(thread)

    with (
        patch.multiple(
            torch.cuda,
            device_count=lambda: 1,
            is_bf16_supported=lambda including_emulation: False,
            mem_get_info=lambda device: (80e9, 80e9),
            memory_reserved=lambda device: 0,
            memory_allocated=lambda device: 0,
        ),
        patch.object(torch, "Generator", TaggedGenerator),
        patch.object(threading.Thread, "run", run_tagging),
        patch.object(device, "_best_device", device._best_device.__wrapped__),
        Tagging(),
    ):
        yield
