"""How a job is laid out on its device: blocks, precision and memory."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Self

import psutil
import torch

from citedyn.errors import CitedynError
from citedyn.platform.models.device import product_type
from citedyn.platform.models.ranks import neighbours

GB = 1e9
PRECISIONS = ("auto", "float32", "bfloat16")
LEAST_DIMENSIONS = 3
MOST_BACKUP_BYTES = 256 << 20  # in the host's memory; a larger copy of the table goes to a file

_LEAST_BLOCKS = 8  # each block sees the moves of those before it, which speeds up convergence
_MOST_BLOCK_ROWS = {"cpu": 2**12, "cuda": 2**18}  # within the cache; enough to fill a GPU
_GROUP_ROWS = (8, 256)

# Bytes, from the tensors that training holds at its peak.
_PER_PUBLICATION = 48
_PER_CITATION = 12
_PER_OWN_CITATION = 48  # while the blocks are sorted; a third of it stays
_PER_BLOCK_CITATION = 40
_BLOCK_TABLES = 6
_SCRATCH = 0.2 * GB


def free_memory(device: torch.device, limit: float | None = None) -> float:
    """The bytes that this process may take on a device; `limit` is in GB."""
    if limit is not None:
        return limit * GB
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + cached
    return psutil.virtual_memory().available / neighbours()


@dataclass(frozen=True)
class Job:
    """The size of a fit, from which its layout and its memory follow."""

    publications: int
    citations: int
    dimensions: int
    processes: int = 1
    device_type: str = "cpu"
    block_limit: int | None = None

    @property
    def group_rows(self) -> int:
        """How many publications, adjacent in time, share their noise samples."""
        rows = 1 << (self.publications // self.processes // 32).bit_length()
        return min(max(rows, _GROUP_ROWS[0]), _GROUP_ROWS[1])

    @property
    def own_rows(self) -> int:
        """Rows of the table in each process, padded to whole groups."""
        return self._whole_groups(self.publications / self.processes)

    @property
    def block_rows(self) -> int:
        most = _MOST_BLOCK_ROWS[self.device_type]
        if self.device_type == "cuda":
            most //= self.processes  # the rows fetched from other GPUs take memory too
        usual = min(self.own_rows / _LEAST_BLOCKS, most)
        return self._whole_groups(min(self.block_limit or usual, self.own_rows))

    def device_bytes(self, streamed: bool) -> float:
        """The peak in each process. A streamed fit keeps `stored_bytes` on the host."""
        row = 4 * self.dimensions
        # Early publications have several times the mean number of citations.
        ends = 2 * self.citations * min(4 * self.block_rows / self.publications, 1)
        fetched = min(ends, self.publications) * 2 * row if self.processes > 1 else 0
        block = self.block_rows * row * _BLOCK_TABLES + ends * _PER_BLOCK_CITATION + fetched
        held = self.own_rows * row + self.publications * _PER_PUBLICATION
        stored = 0 if streamed else self.stored_bytes(on_host=self.device_type == "cpu")
        return held + block + _SCRATCH + stored

    def stored_bytes(self, on_host: bool) -> float:
        """The citations, and the copy of the best table so far."""
        sorting = self.citations / self.processes * _PER_OWN_CITATION
        backup = self.own_rows * 4 * self.dimensions
        training = sorting / 3 + (min(backup, MOST_BACKUP_BYTES) if on_host else backup)
        return self.citations * _PER_CITATION + max(sorting, training)

    @property
    def least_bytes(self) -> float:
        if self.device_type != "cpu":
            return self.device_bytes(streamed=True)
        return self.device_bytes(streamed=True) + self.host_bytes(streamed=True)

    def host_bytes(self, streamed: bool) -> float:
        """What is stored while training, or the whole table that the leader ends with."""
        stored = self.stored_bytes(on_host=True) * streamed
        return max(stored, self.publications * 4 * self.dimensions)

    def _whole_groups(self, rows: float) -> int:
        return ceil(rows / self.group_rows) * self.group_rows


@dataclass(frozen=True)
class Plan:
    """device: holds the table and computes. store: holds the citations and the best table."""

    job: Job
    device: torch.device
    store: torch.device
    products: torch.dtype

    @classmethod
    def of(
        cls, job: Job, device: torch.device, precision: str, free: float, host_free: float
    ) -> Self:
        """Refuses a job that cannot fit in the bytes that are free on the device and the host."""
        if job.least_bytes > free:
            raise CitedynError(
                f"Fitting ccm to {job.publications:,} publications and {job.citations:,} citations "
                f"needs {job.least_bytes / GB:.2f} GB on {device}, and {free / GB:.2f} GB is free. "
                f"{_remedy(job, free)}"
            )
        store = device if job.device_bytes(streamed=False) <= free else torch.device("cpu")
        if device.type != "cpu" and (needed := job.host_bytes(store != device)) > host_free:
            raise CitedynError(
                f"Fitting ccm needs {needed / GB:.2f} GB of the host's memory beside the GPU's, "
                f"and {host_free / GB:.2f} GB is free. Use fewer --dimensions, or --until."
            )
        return cls(job, device, store, product_type(precision, device))


def check_simulation(job: Job, device: torch.device, free: float) -> None:
    """Refuse a simulation that cannot fit: it holds the whole table, and a rounded copy."""
    needed = job.publications * (6 * job.dimensions + 2 * _PER_PUBLICATION) + 2 * _SCRATCH
    needed += job.citations * _PER_CITATION * (device.type == "cpu")
    if needed > free:
        raise CitedynError(
            f"Simulating {job.publications:,} publications with ccm needs {needed / GB:.2f} GB on "
            f"{device}, and {free / GB:.2f} GB is free. Use fewer publications or --dimensions."
        )


def _remedy(job: Job, free: float) -> str:
    def fits(**change: Any) -> bool:
        return replace(job, **change).least_bytes <= free

    smaller = (k for k in range(job.dimensions, LEAST_DIMENSIONS - 1, -1) if fits(dimensions=k))
    more = (count for count in range(job.processes, 257) if fits(processes=count))
    remedies = []
    if dimensions := next(smaller, None):
        remedies.append(f"--dimensions {dimensions}")
    if processes := next(more, None):
        remedies.append(f"{processes} processes under torchrun, each with that much memory")
    if not remedies:
        return "Free some memory or raise --memory, or fit less of the corpus with --until."
    return f"It would fit with {', or with '.join(remedies)}."
