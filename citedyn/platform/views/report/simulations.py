"""Each model's citations drawn several times, so that a difference can be told from chance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self, cast

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from citedyn.platform.analysis.radius_matching import drawn_again
from citedyn.platform.models.base import Model
from citedyn.platform.models.ccm import CCM
from citedyn.platform.network import Network
from citedyn.platform.stats.comparison import Comparison

Draw = Callable[[int], Network]  # from a seed

NEW_PLACES = "CCM, new places"
RUNS = 3  # the fewest that give a usable spread; each costs two simulations of the CCM
_UPPER_TAIL = 0.975  # of a 95% interval


@dataclass(frozen=True, eq=False)
class Simulations:
    """`drawn` and `comparison` are of the first run. `runs` has the scores by run and network."""

    drawn: dict[str, Network]
    comparison: Comparison
    runs: pd.DataFrame

    @classmethod
    def of(cls, network: Network, models: Mapping[str, Model], kappa: float, seed: int) -> Self:
        """`models` are fitted to `network`. The one named CCM also draws new places, at `kappa`."""
        ways: dict[str, Draw] = {name: partial(m.regrow, network) for name, m in models.items()}
        ways[NEW_PLACES] = partial(drawn_again, cast(CCM, models["CCM"]), network, kappa)
        return cls.by(network, ways, seed)

    @classmethod
    def by(cls, network: Network, ways: Mapping[str, Draw], seed: int) -> Self:
        def draw(run: int) -> dict[str, Network]:
            return {name: way(seed + run) for name, way in ways.items()}

        first = draw(0)
        comparison = Comparison.of(network, first)
        later = (Comparison.of(network, draw(run)).scores() for run in range(1, RUNS))
        runs = pd.concat([comparison.scores(), *later], keys=range(RUNS), names=["run", "network"])
        return cls(first, comparison, runs.astype(float))

    @property
    def scores(self) -> pd.DataFrame:
        """By network, the means over the runs."""
        return self.runs.groupby("network", sort=False).mean()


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
