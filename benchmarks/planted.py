"""Growing corpora in which some subjects and some works are made to rise or fade."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from citedyn.platform.building import conformed, simulated_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.metadata import STANDARD
from citedyn.platform.network import Network

FIRST_YEAR, GROWTH = 1990, 0.05
CHANGING_YEARS = 10  # the last ones, before which nothing changes
BURST_SIZE = 3  # times the usual, in a special issue


@dataclass(frozen=True)
class Planting:
    """A corpus has its true subjects in `field`. Works age, and differ in fitness.

    changes: of each subject's log output in a year. noise: the s.d. of that about its line.
    bursts: the chance of one in a year, for a subject's output and for a work's citations.
    memory: the mean age of a citation, about. loyalty: the share that stay in their subject.
    changing_works: the share of works whose appeal rises by `work_change` a year, and that fade so.
    """

    changes: tuple[float, ...] = (0.1, 0.1, -0.1, -0.1, 0, 0, 0, 0, 0, 0, 0, 0)
    publications: int = 12_000
    years: int = 25
    references: int = 8
    noise: float = 0.0
    bursts: float = 0.0
    memory: float = 6.0
    loyalty: float = 0.85
    changing_works: float = 0.0
    work_change: float = 0.25

    def grow(self, seed: int) -> tuple[Corpus, np.ndarray]:
        """The corpus, and the (N,) change that was planted in each work."""
        rng, time, subjects = np.random.default_rng(seed), np.arange(self.years), len(self.changes)
        # Changes are centred, so that what fades was once large and what rises was small.
        elapsed = np.maximum(time - (self.years - CHANGING_YEARS), 0) - CHANGING_YEARS / 2
        output = np.exp(GROWTH * time + np.outer(self.changes, elapsed))
        output *= rng.uniform(0.5, 1.5, (subjects, 1)) * self._shocks(rng, output.shape)
        sizes = rng.poisson(output.T * self.publications / output.sum()).ravel()
        year, subject = np.divmod(np.repeat(np.arange(len(sizes)), sizes), subjects)

        fitness, share = rng.lognormal(0, 1, len(year)), self.changing_works
        change = self.work_change * rng.choice(
            [1, -1, 0], len(year), p=[share, share, 1 - 2 * share]
        )
        links = []
        for now in time:
            age = now - year[year <= now]
            appeal = (fitness * np.exp(change * elapsed[now]))[: len(age)]
            appeal *= (age + 0.2) * np.exp(-2 * age / self.memory) * self._shocks(rng, len(age))
            for own in range(subjects):
                citing = np.repeat(
                    np.flatnonzero((year == now) & (subject == own)), self.references
                )
                inner = appeal * (subject[: len(age)] == own)
                if len(citing):
                    chance = self.loyalty * inner / inner.sum()
                    chance += (1 - self.loyalty) * appeal / appeal.sum()
                    links.append([citing, rng.choice(len(age), len(citing), p=chance)])
        network = Network.from_edges(FIRST_YEAR + year, *np.hstack(links))
        ids = np.char.zfill(np.arange(len(year)).astype(str), 7)
        columns = {"id": ids, "year": network.years, "field": subject.astype(str)}
        return simulated_corpus(network, conformed(pa.table(columns), STANDARD)), change

    def _shocks(self, rng: np.random.Generator, shape: int | tuple[int, ...]) -> np.ndarray:
        bursts = np.where(rng.random(shape) < self.bursts, BURST_SIZE, 1)
        return rng.lognormal(0, self.noise, shape) * bursts
