"""The settings of a CCM, and what they ask of the device."""

from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path
from typing import ClassVar

import psutil
import torch

from citedyn.errors import CitedynError
from citedyn.platform.models.base import Model
from citedyn.platform.models.ccm.plan import (
    LEAST_DIMENSIONS,
    PRECISIONS,
    Job,
    Plan,
    free_memory,
)
from citedyn.platform.models.device import choose_device
from citedyn.platform.models.ranks import ALONE, Ranks, neighbours

PLACEMENTS = ("recent", "uniform")
MOST_DIMENSIONS = 2048  # of a vector index
_RUNTIME = {"runtime": True}


@dataclass(kw_only=True, eq=False)
class CCMSettings(Model):
    """Settings of the model, and of its fit:

    dimensions: K. c0: the offset that lets an uncited publication be cited.
    aging: multiply by one log-normal curve (eq. 28). fitness: False holds eta at 1 (eq. 29).
    steps: passes over the citations.
    step_length: how far the first pass moves a vector; None shrinks it as the corpus grows.

    Settings of a run, which are not saved:

    precision: of the dense products. memory: the GB to use on the device; None is all that is free.
    block_rows: publications in a block; None adapts to the device and the corpus.
    checkpoints: a folder in which a fit saves itself every `checkpoint_seconds`, and resumes from.
    ranks: the processes that share the table, from `Ranks.join()`; all of them call `fit`.
    placement: `recent` or `uniform` parents for new publications.
    pool: candidates in a pool. Simulation is exact up to twice this size, and always with None.
    """

    name: ClassVar[str] = "ccm"
    placing: ClassVar[tuple[str, ...]] = ("lambda", "recency")

    dimensions: int = 128
    c0: float = 20.0
    aging: bool = False
    fitness: bool = True
    steps: int = 9
    step_length: float | None = None

    precision: str = field(default="auto", metadata=_RUNTIME)
    memory: float | None = field(default=None, metadata=_RUNTIME)
    block_rows: int | None = field(default=None, metadata=_RUNTIME)
    checkpoints: Path | None = field(default=None, metadata=_RUNTIME)
    checkpoint_seconds: float = field(default=30.0, metadata=_RUNTIME)
    ranks: Ranks = field(default=ALONE, metadata=_RUNTIME)
    placement: str = field(default="recent", metadata=_RUNTIME)
    pool: int | None = field(default=2**15, metadata=_RUNTIME)

    def __post_init__(self) -> None:
        for name in ("c0", "step_length", "memory", "block_rows", "pool"):
            if (value := getattr(self, name)) is not None:
                require(name, value, value > 0 and isfinite(value), "a positive number")
        usable = LEAST_DIMENSIONS <= self.dimensions <= MOST_DIMENSIONS
        require("dimensions", self.dimensions, usable, f"{LEAST_DIMENSIONS} to {MOST_DIMENSIONS}")
        require("steps", self.steps, self.steps >= 0, "0 or more")
        require("precision", self.precision, self.precision in PRECISIONS, " or ".join(PRECISIONS))
        require("placement", self.placement, self.placement in PLACEMENTS, " or ".join(PLACEMENTS))

    def plan(self, publications: int, citations: int) -> Plan:
        """How a fit of this size would use the device. Refuses one that cannot fit."""
        device, count = self.ranks.common(choose_device(self.device)), self.ranks.count
        if device.type == "cuda" and count > 1:
            usable = neighbours() <= torch.cuda.device_count() and device.index is None
            require("device", self.device, usable, "cpu, or auto with a GPU for each process")
        job = Job(publications, citations, self.dimensions, count, device.type, self.block_rows)
        free = self.ranks.least(free_memory(device, self.memory))
        return Plan.of(job, device, self.precision, free, psutil.virtual_memory().available)


def require(name: str, value: object, holds: bool, what: str) -> None:
    if not holds:
        raise CitedynError(f"{name} of ccm must be {what}, not {value}.")
