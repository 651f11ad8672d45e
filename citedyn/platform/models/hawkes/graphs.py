"""The model as a maker of citation graphs: growing, regrowing and counterfactuals."""

from abc import ABC
from collections.abc import Callable, Mapping

import numpy as np
from scipy.stats import lognorm

from citedyn.platform.models.base import Model
from citedyn.platform.models.hawkes.cascades import cite_in_cascades
from citedyn.platform.models.hawkes.curves import TINY, at_ages
from citedyn.platform.models.hawkes.process import nonlinear_term
from citedyn.platform.models.wiring import (
    EMPTY_NETWORK,
    Year,
    chosen_parameters,
    raised,
    rewire,
    spread_power,
    wire,
)
from citedyn.platform.network import Network, Volumes

_ADJUSTABLE = {"fitness_shape": 2.0, "copying": 0.08, "obsolescence": 0.3, "nonlinearity": 0.0}
_GROWN = {**_ADJUSTABLE, "mu": 1.3, "sigma": 0.9}


class CopyingModel(Model, ABC):
    """Works are cited directly by fitness and age, and their references are then copied."""

    @property
    def terms(self) -> tuple[str, ...]:
        return ("aging", "fitness")

    def adjustable(self) -> dict[str, float]:
        return {n: self.parameters[n] for n in _ADJUSTABLE}

    def _follow_change(
        self, before: Mapping[str, float], values: Mapping[str, float], without: tuple[str, ...]
    ) -> None:
        now, copying = self.parameters, self.arrays["copying"]
        lags = np.arange(len(copying))
        if "copying" in values and before["copying"] == 0:  # the fit has no curve to scale
            copying = now["copying"] * np.exp(-before["obsolescence"] * (lags - 1)) * (lags > 0)
        elif "copying" in values:
            copying = copying * now["copying"] / before["copying"]
        faster = now["obsolescence"] - before["obsolescence"]
        self.arrays["copying"] = copying * np.exp(-faster * (lags - 1).clip(min=0))
        power = spread_power(before["fitness_shape"], now["fitness_shape"])
        now["fitness_power"] = 0 if "fitness" in without else power
        now["aging"] = "aging" not in without

    def regrow(self, network: Network, seed: int = 0) -> Network:
        rng = np.random.default_rng(seed)
        return rewire(network, self._citing(self._drawn_fitness(rng), rng))

    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """Parameters: fitness_shape; mu and sigma of log-normal aging; the chance of `copying`
        a reference of a work one year old, its yearly rate of `obsolescence`, and the
        `nonlinearity` with which it favours the much cited.

        Each year's references are shared out in full, so only ratios of fitness matter.
        """
        self.parameters = true = chosen_parameters(self.name, _GROWN, parameters)
        rng, size = np.random.default_rng(seed), len(volumes.years)
        ages = np.arange(volumes.years[-1] - volumes.years[0] + 1)
        lived = lognorm.cdf(ages + 0.5, true["sigma"], scale=np.exp(true["mu"]))
        aging = np.diff(lived, prepend=0) + TINY
        aging /= aging.sum()
        copying = true["copying"] * np.exp(-true["obsolescence"] * (ages - 1)) * (ages > 0)
        self.arrays = {
            "hawkes_fitness": rng.gamma(true["fitness_shape"], 1 / true["fitness_shape"], size),
            "fitness_shape": np.full(size, 1 / TINY),
            "aging": aging,
            "indirect_aging": np.ones(len(ages)),
            "copying": copying,
        }
        return wire(EMPTY_NETWORK, volumes, self._citing(self.arrays["hawkes_fitness"], rng))

    def _drawn_fitness(self, rng: np.random.Generator) -> np.ndarray:
        """Posterior means alone would understate the spread of fitness."""
        shape = self.arrays["fitness_shape"]
        fitness = rng.gamma(shape, self.arrays["hawkes_fitness"] / shape)
        power = self.parameters.get("fitness_power")
        return fitness if power is None else raised(fitness, power)

    def _citing(
        self, fitness: np.ndarray, rng: np.random.Generator
    ) -> Callable[[Year], np.ndarray]:
        def cite(year: Year) -> np.ndarray:
            def by_age(curve: str) -> np.ndarray:
                return at_ages(self.arrays[curve], np.arange(year.ages[0] + 1))[year.ages]

            direct = fitness[: len(year.ages)]
            appeal = nonlinear_term(self.parameters["nonlinearity"], year.citations)
            if self.parameters.get("aging", True):
                direct, appeal = direct * by_age("aging"), appeal * by_age("indirect_aging")
            return cite_in_cascades(year, direct, by_age("copying"), appeal, rng)

        return cite
