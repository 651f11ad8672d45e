"""Fitting, simulating and forecasting with Golosovsky's model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import lognorm

from citedyn.platform.models.base import Model
from citedyn.platform.models.distributions import Forecast, Predictor
from citedyn.platform.models.hawkes import curves
from citedyn.platform.models.hawkes.cascades import cite_in_cascades
from citedyn.platform.models.hawkes.curves import at_ages, pooled_rate, reaching
from citedyn.platform.models.hawkes.fitness import EARLY_YEARS, AveragePublication, early_fitness
from citedyn.platform.models.hawkes.process import Moments, draw_counts, moments, response
from citedyn.platform.models.hawkes.triangles import find_triangles
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.prediction import Future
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

_GROWN = {"fitness_shape": 2.0, "mu": 1.3, "sigma": 0.9, "copying": 0.08, "obsolescence": 0.3}
_EXPECTED = (3, 10, 30, 100, 300, 1000)
# Coming years have the mean volume of two, so that a biennial conference is in it once.
_RECENT_YEARS = 2


@dataclass(kw_only=True, eq=False)
class Hawkes(Model):
    """Rate = eta_j * V(year) * A(age) + sum over past years of m(lag) * T(lag) / R * k_j(year).

    Besides `hawkes_fitness` (eta), the arrays hold, for each publication, its `direct` citations,
    the `exposure` that a fitness of 1 would have earned, and the `fitness_shape` of its gamma
    posterior; by year, the `volume` (V, in place of the paper's R); and by age, `aging` (A), the
    `kernel` (m T / R) and `copying` (T / R).
    """

    name: ClassVar[str] = "hawkes"

    def _fit(self, network: Network) -> None:
        started = perf_counter()
        if self.device not in ("auto", "cpu"):
            # The fit only counts, on the CPU, but naming an absent device is still an error.
            from citedyn.platform.models.device import choose_device

            choose_device(self.device)
        until, ages = network.last_complete_year, Histories.of(network).ages
        seen = network.until(until)
        triangles = find_triangles(seen)
        span, cohort = len(triangles.paths), network.years - network.first_year
        cited = seen.cited[~triangles.indirect]
        year = cohort[seen.citing[~triangles.indirect]]
        age, published = year - cohort[cited], np.bincount(cohort[ages >= 0])
        average = AveragePublication.of(published, year, age)
        fitness, posterior_shape, shape = early_fitness(average, cohort, cited, age)
        copying = pooled_rate(triangles.copies, triangles.paths)
        references = np.bincount(cohort[seen.citing], minlength=span)
        kernel = pooled_rate(triangles.copies, reaching(references))
        known_lags = until - int(network.citation_years[0]) + 1
        self.arrays = {
            "hawkes_fitness": fitness,
            "fitness_shape": posterior_shape,
            "direct": np.bincount(cited, minlength=network.size),
            "exposure": average.earned(cohort),
            "volume": average.volume,
            "aging": average.aging[: curves.known_ages(published, EARLY_YEARS)],
            "kernel": kernel[:known_lags],
            "copying": copying[:known_lags],
        }
        self.parameters = {
            "indirect_share": float(triangles.indirect.mean()),
            "branching": float(kernel.sum()),
            "copying": float(copying[1:2].sum()),
            "obsolescence": curves.decay_rate(copying, triangles.copies),
            "fitness_shape": shape,
            "observed_until": until,
        }
        self.seconds = {"train": perf_counter() - started}

    def kernel(self, years: int) -> np.ndarray:
        return at_ages(self.arrays["kernel"], np.arange(years))

    def dispersion(self, years: int) -> np.ndarray:
        """(years,) variance over mean of the citations up to each age, at a known fitness."""
        direct = self._aging(np.arange(years))[None]
        known = moments(self.kernel(years), direct, np.zeros_like(direct), np.array([np.inf]))
        return known.total_variance[0] / known.mean[0].cumsum()

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        ages, cohort = np.arange(len(history)), network.years[row] - network.first_year
        direct = self.arrays["volume"][cohort + ages] * self._aging(ages)
        direct[0] = max(self.arrays["exposure"][row] - direct[1:].sum(), 0)  # the cohort's own
        indirect = np.convolve(history, self.kernel(len(ages)) * (ages > 0))[: len(ages)]
        return self.arrays["hawkes_fitness"][row] * direct + indirect

    def predictor(self, future: Future) -> Predictor:
        histories, ahead = Histories.of(future.past), future.ahead
        return lambda rows: Forecast.from_moments(*self.future_moments(histories, rows, ahead))

    def future_moments(self, histories: Histories, rows: np.ndarray, ahead: np.ndarray) -> Moments:
        """The moments of new citations, in consecutive years `ahead` of the histories."""
        past, ages = histories.counts[rows].tocoo(), histories.ages[rows]
        by_lag = csr_array((past.data, (past.row, ages[past.row] - past.col)), shape=past.shape)
        lags = np.arange(past.shape[1])[:, None] + ahead
        inherited = by_lag @ at_ages(self.arrays["kernel"], lags)
        direct = self.arrays["hawkes_fitness"][rows, None] * self._drive(ages[:, None] + ahead)
        shape = self.arrays["fitness_shape"][rows]
        return moments(self.kernel(len(ahead)), direct, inherited, shape)

    def spread_of_outcomes(self, years: int = 25, runs: int = 4000, seed: int = 0) -> pd.DataFrame:
        """What publications of equal fitness collect (figures 1 and 2); low to high holds 80%.

        It covers no more years than the corpus does. All have the latest volume.
        """
        years, rng = min(years, len(self.arrays["aging"])), np.random.default_rng(seed)
        kernel = self.kernel(years)
        drive = self._drive(np.arange(years))
        rows = []
        for expected in _EXPECTED:
            fitness = expected / (drive @ response(kernel)).sum()
            totals = draw_counts(kernel, np.tile(fitness * drive, (runs, 1)), rng).sum(1)
            margins = np.quantile(totals, [0.1, 0.5, 0.9])
            rows.append((expected, fitness, totals.mean(), totals.std(), *margins, years))
        columns = ["expected", "fitness", "mean", "std", "low", "median", "high", "years"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def terms(self) -> tuple[str, ...]:
        return ("aging", "fitness")

    def adjustable(self) -> dict[str, float]:
        return {n: self.parameters[n] for n in ("fitness_shape", "copying", "obsolescence")}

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
        a reference of a work one year old, and its yearly rate of `obsolescence`.

        Each year's references are shared out in full, so only ratios of fitness matter.
        """
        self.parameters = true = chosen_parameters(self.name, _GROWN, parameters)
        rng, size = np.random.default_rng(seed), len(volumes.years)
        ages = np.arange(volumes.years[-1] - volumes.years[0] + 1)
        lived = lognorm.cdf(ages + 0.5, true["sigma"], scale=np.exp(true["mu"]))
        aging = np.diff(lived, prepend=0) + curves.TINY
        aging /= aging.sum()
        copying = true["copying"] * np.exp(-true["obsolescence"] * (ages - 1)) * (ages > 0)
        self.arrays = {
            "hawkes_fitness": rng.gamma(true["fitness_shape"], 1 / true["fitness_shape"], size),
            "fitness_shape": np.full(size, 1 / curves.TINY),
            "volume": np.array([max(volumes.references.mean(), curves.TINY)]),
            "aging": aging,
            "copying": copying,
        }
        return wire(EMPTY_NETWORK, volumes, self._citing(self.arrays["hawkes_fitness"], rng))

    def _aging(self, ages: np.ndarray) -> np.ndarray:
        return at_ages(self.arrays["aging"], np.arange(ages.max() + 1))[ages]

    def _drive(self, ages: np.ndarray) -> np.ndarray:
        """The direct rate of a fitness of 1 in the years to come."""
        return self.arrays["volume"][-_RECENT_YEARS:].mean() * self._aging(ages)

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
            aging = self._aging(year.ages) if self.parameters.get("aging", True) else 1
            direct = fitness[: len(year.ages)] * aging
            copying = at_ages(self.arrays["copying"], np.arange(year.ages[0] + 1))[year.ages]
            return cite_in_cascades(year, direct, copying, rng)

        return cite
