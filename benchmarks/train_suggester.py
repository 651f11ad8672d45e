"""Fit the weights that `citedyn suggest` ships with. It takes about ten minutes on one core.

python -m benchmarks.train_suggester

Each corpus is cut at the cutoff at which benchmarks/suggesting.py scores it, or earlier, so no
weight has seen a scored year. An example hides part of a publication's references, and shows the
corpus as it stood up to three years before.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array

from benchmarks.corpora import read_real
from citedyn.archives import write_archive
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.ranker import MEMBERS, SHIPPED, layer_shapes, member_scores
from citedyn.platform.suggesting.snapshot import Snapshot
from citedyn.platform.suggesting.tuning import Example, hide_references


class Source(NamedTuple):
    """The years of the publications that make examples, and their share of the examples."""

    first: int
    last: int
    longest_lead: int
    share: float


SOURCES = {
    "scotus": Source(1945, 1985, 3, 0.42),
    "hepth": Source(1995, 1998, 1, 0.32),
    "vis": Source(1998, 2012, 3, 0.13),
    "archaeology": Source(1995, 2010, 2, 0.13),
}
QUESTIONS, BATCH = 40_000, 8
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.05
UNTITLED_SHARE = 0.15


class Links(NamedTuple):
    """A sparse matrix that multiplies tensors. SciPy is faster at this size than torch."""

    matrix: csr_array

    @property
    def T(self) -> "Links":
        return Links(self.matrix.T)

    def __matmul__(self, values: torch.Tensor) -> torch.Tensor:
        return _Product.apply(self.matrix, values)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: csr_array, values: torch.Tensor) -> torch.Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ values.detach().numpy())

    @staticmethod
    def backward(context: Any, slope: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.matrix.T @ slope.numpy())


def examples(name: str, rng: np.random.Generator) -> Iterator[Example]:
    source = SOURCES[name]
    titled = CitationIndex.of(corpus_until(read_real(name), source.last))
    untitled = replace(titled, titles=pa.nulls(len(titled), pa.string()))
    while True:
        index = untitled if rng.random() < UNTITLED_SHARE else titled
        work = rng.integers(index.published_by(source.first - 1), index.publications)
        cutoff = index.years[work] - 1 - rng.integers(source.longest_lead)
        if example := hide_references(Snapshot(index, source.last, cutoff), work, rng):
            yield example


def mixed(rng: np.random.Generator) -> Iterator[Example]:
    streams = [examples(name, rng) for name in SOURCES]
    while True:
        yield next(streams[rng.choice(len(streams), p=[s.share for s in SOURCES.values()])])


def train(count: int = QUESTIONS) -> dict[str, np.ndarray]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    stream = mixed(np.random.default_rng(0))
    sample = np.vstack([example.features for example in islice(stream, 300)])
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    weights = {
        f"{member}.{name}": ((2 * torch.rand(rows + 1, columns) - 1) / rows**0.5).requires_grad_()
        for member in range(MEMBERS)
        for name, (rows, columns) in layer_shapes(len(mean)).items()
    }
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = count // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    for _ in range(steps):
        for near, features, hidden in islice(stream, BATCH):
            standard, others = torch.from_numpy((features - mean) / spread), ~near.is_given
            for member in range(MEMBERS):
                scores, _ = member_scores(weights, member, standard, Links(near.cites), torch)
                (-scores[others].log_softmax(0) @ torch.from_numpy(hidden[others])).backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    fitted = {name: matrix.detach().numpy() for name, matrix in weights.items()}
    return fitted | {"mean": mean, "spread": spread}


if __name__ == "__main__":
    last_years = {name: source.last for name, source in SOURCES.items()}
    write_archive(SHIPPED, {"trained_through": last_years}, train(), compress=True)
