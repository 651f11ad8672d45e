"""The processes that `torchrun` starts. A process on its own is a group of one."""

from __future__ import annotations

import atexit
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from citedyn.errors import CitedynError

if TYPE_CHECKING:
    import torch
    from torch import Tensor

# The others wait while the leader works alone. A death is noticed at once, whatever this is.
_PATIENCE = timedelta(hours=12)


@dataclass(frozen=True)
class Ranks:
    """This process is number `rank` of `count`. All of them must make the same calls."""

    rank: int = 0
    count: int = 1

    @classmethod
    def join(cls) -> Ranks:
        """Meet the other processes, if `torchrun` started this one."""
        count = int(os.environ.get("WORLD_SIZE", 1))
        if count == 1 or "MASTER_ADDR" not in os.environ:
            return ALONE
        import torch.distributed as dist

        if not dist.is_initialized():
            if sys.platform == "linux" and neighbours() == count:
                os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
            dist.init_process_group("gloo", timeout=_PATIENCE)
            atexit.register(dist.destroy_process_group)
        return cls(dist.get_rank(), count)

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def sum(self, values: Tensor) -> Tensor:
        """Replace `values` by their sum over all processes."""
        if self.count > 1:
            with self._talking(values.is_cuda) as dist:
                dist.all_reduce(values, group=_gpu_group() if values.is_cuda else None)
        return values

    def exchange(self, values: Tensor, sent: list[int], received: list[int]) -> Tensor:
        """Send `sent[r]` rows of `values` to each rank r, and take `received[r]` rows from it."""
        answer = values.new_empty((sum(received), *values.shape[1:]))
        with self._talking(values.is_cuda) as dist:
            group = _gpu_group() if values.is_cuda else None
            dist.all_to_all_single(answer, values.contiguous(), received, sent, group)
        return answer

    def least(self, value: float) -> float:
        """The smallest of the values of all processes."""
        import torch

        values = torch.zeros(self.count, dtype=torch.float64)
        values[self.rank] = value
        return float(self.sum(values).min())

    def common(self, device: torch.device) -> torch.device:
        """This process's GPU if every process has one, and otherwise the CPU."""
        import torch

        return device if self.least(device.type == "cuda") else torch.device("cpu")

    def send(self, rank: int, header: Any, arrays: Mapping[str, np.ndarray] | None = None) -> None:
        """Give a JSON value and some arrays to one process, which calls `receive`."""
        import torch

        arrays = arrays or {}
        layout = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
        text = json.dumps([header, layout], default=str).encode()
        with self._talking() as dist:
            for part in (np.array([len(text)]), np.frombuffer(text, np.uint8), *arrays.values()):
                dist.send(torch.from_numpy(np.require(part, requirements=("C", "W"))), rank)

    def receive(self, rank: int) -> tuple[Any, dict[str, np.ndarray]]:
        import torch

        def part(dtype: Any, shape: Any) -> np.ndarray:
            array = np.empty(shape, dtype)
            with self._talking() as dist:
                dist.recv(torch.from_numpy(array), rank)
            return array

        header, layout = json.loads(part(np.uint8, part(np.int64, 1)).tobytes())
        return header, {name: part(dtype, shape) for name, dtype, shape in layout}

    @contextmanager
    def _talking(self, between_gpus: bool = False) -> Iterator[Any]:
        import torch.distributed as dist

        try:
            yield dist
        except RuntimeError as error:
            if between_gpus:
                raise CitedynError(
                    f"Process {self.rank} of {self.count} cannot reach the other GPUs through "
                    f"NCCL: {' '.join(str(error).split())} Run the same command again with "
                    "NCCL_DEBUG=INFO to see more, or use --device cpu."
                ) from error
            raise CitedynError(
                f"Process {self.rank} of {self.count} lost contact with another, which has "
                "stopped or was killed. Run the same command again: a fit resumes from its "
                "last checkpoint."
            ) from error


ALONE = Ranks()


@cache
def _gpu_group() -> Any:
    """Made on first use, so that work on CPUs needs neither a sound GPU nor NCCL."""
    import torch.distributed as dist

    return dist.new_group(backend="nccl", timeout=_PATIENCE)


def neighbours() -> int:
    """How many of the processes share this machine."""
    return int(os.environ.get("LOCAL_WORLD_SIZE", 1))
