"""Each model's citations drawn several times, so that a difference can be told from chance."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from citedyn.platform.network import Network
from citedyn.platform.stats.comparison import Comparison

Draw = Callable[[int], Network]  # from a seed

NEW_PLACES = "CCM, new places"
RUNS = 3  # the fewest that give a usable spread; each costs two simulations of the CCM
_UPPER_TAIL = 0.975  # of a 95% interval


@dataclass(frozen=True, eq=False)
class Simulations:
    """Each way's runs. They are drawn by other threads, and reading a result waits for them."""

    network: Network
    drawn: dict[str, list[Future[Network]]]

    @classmethod
    def begin(cls, network: Network, ways: Mapping[str, Draw], seed: int, pool: Executor) -> Self:
        seeds = range(seed, seed + RUNS)
        return cls(network, {n: [pool.submit(way, s) for s in seeds] for n, way in ways.items()})

    @cached_property
    def comparison(self) -> Comparison:
        """Of the first run."""
        return self._compared(0)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The scores by run and network."""
        compared = [self.comparison, *map(self._compared, range(1, RUNS))]
        scores = (comparison.scores() for comparison in compared)
        return pd.concat(scores, keys=range(RUNS), names=["run", "network"]).astype(float)

    @property
    def scores(self) -> pd.DataFrame:
        """By network, the means over the runs."""
        return self.runs.groupby("network", sort=False).mean()

    def _compared(self, run: int) -> Comparison:
        return Comparison.of(self.network, {n: own[run].result() for n, own in self.drawn.items()})


def interval(runs: pd.Series) -> tuple[float, float, float]:
    """The mean of some runs' distances or counts, and the ends of Student's 95% interval for it."""
    margin = stdtrit(runs.count() - 1, _UPPER_TAIL) * runs.sem()
    return runs.mean(), np.maximum(runs.mean() - margin, 0), runs.mean() + margin


def within_chance(first: pd.Series, second: pd.Series) -> bool:
    """Whether Student's 95% interval for the difference of two sets of runs holds 0."""
    margin = stdtrit(first.count() + second.count() - 2, _UPPER_TAIL) * np.hypot(
        first.sem(), second.sem()
    )
    return not abs(first.mean() - second.mean()) > margin
