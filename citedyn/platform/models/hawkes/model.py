"""Fitting and forecasting with Golosovsky's model."""

from dataclasses import dataclass, replace
from time import perf_counter
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.platform.models.distributions import Forecast, Predictor
from citedyn.platform.models.hawkes import curves, outcomes
from citedyn.platform.models.hawkes.drift import fit_drift
from citedyn.platform.models.hawkes.dynamics import Dynamics
from citedyn.platform.models.hawkes.fitness import (
    EARLY_YEARS,
    AveragePublication,
    early_fitness,
    lifetime_fitness,
)
from citedyn.platform.models.hawkes.graphs import CopyingModel
from citedyn.platform.models.hawkes.indirect import fit_indirect
from citedyn.platform.models.hawkes.process import Moments, Process
from citedyn.platform.models.hawkes.sample import Sample
from citedyn.platform.models.hawkes.triangles import find_triangles
from citedyn.platform.models.histories import Histories
from citedyn.platform.models.prediction import Future
from citedyn.platform.network import Network


@dataclass(kw_only=True, eq=False)
class Hawkes(CopyingModel):
    """Rate = eta_j V(year) A(age) + W(year) B(age) (1 + nu ln K_j) sum of kernel(lag) k_j(earlier).

    Besides `hawkes_fitness` (eta), the arrays hold, for each publication, its `direct` citations
    and `early_direct` ones by age, the `exposure` that a fitness of 1 would have earned, and the
    `fitness_shape` of its gamma posterior; by year, `volume` (V, in place of the paper's R),
    `same_year` and `indirect_volume` (W); and by age, `aging` (A), `indirect_aging` (B), the
    `kernel` (m T / R) and `copying` (T / R). `bounds` has the most citations of a publication, and
    the most publications of a year.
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
        cohort = network.years - network.first_year
        cited = seen.cited[~triangles.indirect]
        year = cohort[seen.citing[~triangles.indirect]]
        age, published = year - cohort[cited], np.bincount(cohort[ages >= 0])
        average = AveragePublication.of(published, year, age)
        fitness, posterior_shape, shape = early_fitness(average, cohort, cited, age)
        early = [np.bincount(cited[age == n], minlength=network.size) for n in range(EARLY_YEARS)]
        sample = Sample.of(seen, triangles.indirect, self.seed)
        indirect = fit_indirect(sample)
        copying = curves.pooled_rate(triangles.copies, triangles.paths)
        made = np.bincount(cohort[seen.citing], minlength=len(copying))
        known_ages = curves.known_ages(published, EARLY_YEARS)
        known_lags = until - int(network.citation_years[0]) + 1
        self.arrays = {
            "hawkes_fitness": fitness,
            "fitness_shape": posterior_shape,
            "direct": np.bincount(cited, minlength=network.size),
            "early_direct": np.stack(early, axis=1, dtype=np.int32),
            "exposure": average.earned(cohort),
            "volume": average.volume,
            "same_year": average.same_year,
            "indirect_volume": indirect.volume,
            "aging": average.aging[:known_ages],
            "indirect_aging": indirect.aging[:known_ages],
            "kernel": indirect.kernel[:known_lags],
            "copying": copying[:known_lags],
            "bounds": np.array([seen.citations.max(), published.max()]),
        }
        self.parameters = {
            "indirect_share": float(triangles.indirect.mean()),
            "branching": float(curves.pooled_rate(triangles.copies, curves.reaching(made)).sum()),
            "copying": float(copying[1:2].sum()),
            "obsolescence": curves.decay_rate(copying, triangles.copies),
            "nonlinearity": indirect.nonlinearity,
            "burstiness": indirect.burstiness,
            "burst_power": indirect.burst_power,
            "fitness_shape": shape,
            "observed_until": until,
        }
        self.parameters["drift"] = fit_drift(self.dynamics, sample, shape, self.seed)
        self.seconds = {"train": perf_counter() - started}

    @property
    def dynamics(self) -> Dynamics:
        arrays = self.arrays
        shape = (self.parameters[name] for name in ("nonlinearity", "burstiness", "burst_power"))
        return Dynamics(
            AveragePublication(arrays["aging"], arrays["volume"], arrays["same_year"]),
            arrays["indirect_aging"],
            arrays["indirect_volume"],
            Process(arrays["kernel"], *shape, *arrays["bounds"]),
        )

    def dispersion(self, years: int) -> np.ndarray:
        """(years,) variance over mean of the citations up to each age, from snowballing alone."""
        dynamics = self.dynamics
        known = replace(dynamics.process, burstiness=0).moments(
            dynamics.from_birth(np.ones(1), years)
        )
        return known.total_variance[0] / known.mean[0].cumsum()

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        dynamics, years = self.dynamics, len(history)
        fitness, cohort = self.arrays["hawkes_fitness"][[row]], network.years[[row]]
        rates = dynamics.from_birth(fitness, years, cohort - network.first_year)
        kernel = curves.at_ages(dynamics.process.kernel, np.arange(years))
        excitation = rates.gain[0] * np.convolve(history, kernel)[:years]
        return rates.direct[0] + dynamics.process.indirect(excitation, history.cumsum() - history)

    def predictor(self, future: Future) -> Predictor:
        histories, ahead = Histories.of(future.past), future.ahead
        return lambda rows: Forecast.from_moments(*self.future_moments(histories, rows, ahead))

    def future_moments(self, histories: Histories, rows: np.ndarray, ahead: np.ndarray) -> Moments:
        """The moments of new citations, in consecutive years `ahead` of the histories."""
        past, ages, dynamics = histories.counts[rows].tocoo(), histories.ages[rows], self.dynamics
        by_lag = csr_array((past.data, (past.row, ages[past.row] - past.col)), shape=past.shape)
        direct, exposure = (self.arrays[name][rows] for name in ("direct", "exposure"))
        fitness, shape = lifetime_fitness(direct, exposure, self.parameters["fitness_shape"])
        rates = dynamics.after(dynamics.last_year, ahead, fitness, ages, by_lag)
        return dynamics.process.moments(rates, shape).drifting(self.parameters["drift"])

    def spread_of_outcomes(self, years: int = outcomes.CAREER_YEARS, seed: int = 0) -> pd.DataFrame:
        """It covers no more years than the corpus does. All have the latest volumes."""
        years = min(years, len(self.arrays["aging"]))
        return outcomes.spread_of_outcomes(self.dynamics, years, seed)
