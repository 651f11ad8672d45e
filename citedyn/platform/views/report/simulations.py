"""Each model's citations drawn several times, so that a difference can be told from chance."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self, cast

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from citedyn.platform.models.base import Model
from citedyn.platform.network import Network, Volumes
from citedyn.platform.stats.comparison import Comparison

if TYPE_CHECKING:
    from citedyn.platform.models.ccm import CCM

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
    def of(cls, network: Network, models: Mapping[str, Model], seed: int) -> Self:
        """`models` are fitted to `network`, and one is named CCM."""

        def draw(run: int) -> dict[str, Network]:
            drawn = {name: model.regrow(network, seed + run) for name, model in models.items()}
            ccm = cast("CCM", models["CCM"])
            return drawn | {NEW_PLACES: with_new_places(ccm, network, seed + run)}

        first = draw(0)
        comparison = Comparison.of(network, first)
        later = (Comparison.of(network, draw(run)).scores() for run in range(1, RUNS))
        runs = pd.concat([comparison.scores(), *later], keys=range(RUNS), names=["run", "network"])
        return cls(first, comparison, runs.astype(float))

    @property
    def scores(self) -> pd.DataFrame:
        """By network, the means over the runs."""
        return self.runs.groupby("network", sort=False).mean()


def with_new_places(fitted: "CCM", network: Network, seed: int) -> Network:
    """From the global parameters alone: nothing of one publication's own history reaches it."""
    grown = replace(fitted).grow(Volumes.of(network), seed, **fitted.growth_parameters())
    return replace(network, citing=grown.citing, cited=grown.cited)


def within_chance(first: pd.Series, second: pd.Series) -> bool:
    """Whether Student's 95% interval for the difference of two sets of runs holds 0."""
    margin = stdtrit(first.count() + second.count() - 2, _UPPER_TAIL) * np.hypot(
        first.sem(), second.sem()
    )
    return not abs(first.mean() - second.mean()) > margin
