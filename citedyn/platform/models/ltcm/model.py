"""Fitting, simulating and forecasting with the LTCM."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import ClassVar

import numpy as np
import torch
from scipy.optimize import brentq

from citedyn.platform.models.base import Model
from citedyn.platform.models.device import choose_device, own_threads
from citedyn.platform.models.distributions import Draws, Forecast, Predictor
from citedyn.platform.models.histories import Histories, blocks
from citedyn.platform.models.ltcm.grid import Grid
from citedyn.platform.models.ltcm.likelihood import (
    Observed,
    Prior,
    posterior_mode,
    rise,
    standard_ages,
    yearly_rise,
)
from citedyn.platform.models.prediction import Future
from citedyn.platform.models.wiring import (
    EMPTY_NETWORK,
    Year,
    chosen_parameters,
    draw_references,
    raised,
    rewire,
    spread_power,
    wire,
)
from citedyn.platform.network import Network, Volumes
from citedyn.progress import progress

_PROPERTIES = ("ltcm_fitness", "ltcm_mu", "ltcm_sigma")
_GROWN = {"fitness_shape": 2.0, "mu": 1.5, "mu_spread": 0.4, "sigma": 0.9, "sigma_spread": 0.2}
_PRIOR_SAMPLE = 3000
_FORECAST_DRAWS = 200
_BLOCK = {"cpu": 2048, "cuda": 65536}


@dataclass(kw_only=True, eq=False)
class LTCM(Model):
    """Rate = lambda_j * f(age; mu_j, sigma_j) * (c_j + m), with f log-normal.

    Each publication gets its posterior mode, under priors learned from the corpus.
    """

    name: ClassVar[str] = "ltcm"

    m: float = 30.0

    @property
    def prior(self) -> Prior:
        return Prior(*(self.parameters[name] for name in Prior._fields))

    def _fit(self, network: Network) -> None:
        self.fit_histories(Histories.of(network))
        self.parameters["observed_until"] = network.last_complete_year

    def fit_prior(self, histories: Histories) -> Prior:
        """This is all that a forecast needs, since it draws from each publication's posterior."""
        device, rng = choose_device(self.device), np.random.default_rng(self.seed)
        sample = rng.permutation(np.arange(len(histories.ages)))[:_PRIOR_SAMPLE]
        prior = Grid(self._observed(histories, sample, device)).learn_prior()
        self.parameters = {"m": self.m, **prior._asdict()}
        return prior

    def fit_histories(self, histories: Histories) -> None:
        started = perf_counter()
        chosen_parameters(self.name, {"m": 0}, {"m": self.m})
        device, rows = choose_device(self.device), np.arange(len(histories.ages))
        fitted = np.empty((3, len(rows)))

        def fit_block(block: np.ndarray) -> int:
            alike, copies = _representatives(histories, block)
            observed = self._observed(histories, alike, device)
            mode = posterior_mode(observed, Grid(observed).mode(prior), prior)
            fitted[:, block] = mode.cpu().numpy()[copies].T
            return len(block)

        with own_threads(device) as pool, progress("Fitting the LTCM", len(rows)) as advance:
            prior = self.fit_prior(histories)
            for done in pool.map(fit_block, blocks(rows, _BLOCK[device.type])):
                advance(done)
        self._hold(prior, np.exp(fitted[0]), fitted[1], np.exp(fitted[2]))
        self.seconds = {"train": perf_counter() - started}

    def expected(self, network: Network, row: int, history: np.ndarray) -> np.ndarray:
        fitness, mu, sigma = (self.arrays[name][row] for name in _PROPERTIES)
        rises = yearly_rise(*map(torch.as_tensor, (np.arange(len(history)), mu, sigma))).numpy()
        return (history.cumsum() - history + self.m) * _odds(fitness * rises)

    def predictor(self, future: Future) -> Predictor:
        histories = Histories.of(future.past)

        def predict(rows: np.ndarray) -> Forecast:
            drawn = self.draw_futures(histories, rows, future.ahead, _FORECAST_DRAWS, future.seed)
            return Forecast(Draws(drawn), Draws(drawn.cumsum(axis=1)))

        return predict

    def draw_futures(
        self, histories: Histories, rows: np.ndarray, ahead: np.ndarray, runs: int, seed: int = 0
    ) -> np.ndarray:
        """(B, H, runs) draws of new citations, in consecutive years `ahead` of the histories."""
        rng, prior = np.random.default_rng([seed, rows[0]]), self.prior
        grid = Grid(self._observed(histories, rows, choose_device(self.device)))
        chosen = grid.draw(prior, torch.as_tensor(rng.random((len(rows), runs))))
        shape, rate, points = (
            part.cpu().numpy() for part in (*grid.fitness_posterior(prior, chosen), chosen)
        )
        fitness = rng.standard_gamma(shape, rate.shape) / rate
        ages, cohort = np.unique(histories.ages[rows], return_inverse=True)
        stock = np.full_like(fitness, self.m) + grid.citations.cpu().numpy()
        drawn = np.empty((len(rows), len(ahead), runs), dtype=np.int32)
        for step, rises in enumerate(grid.rises(ahead[:, None] + ages).cpu().numpy()):
            rates = rng.standard_gamma(stock) * _odds(fitness * rises[cohort[:, None], points])
            # The predictive mean can be infinite; no year brings more than the corpus holds.
            drawn[:, step] = rng.poisson(rates.clip(max=len(histories.ages)))
            stock += drawn[:, step]
        return drawn

    @property
    def terms(self) -> tuple[str, ...]:
        return ("aging", "fitness")

    def adjustable(self) -> dict[str, float]:
        return {name: self.parameters[name] for name in ("m", *Prior._fields)}

    def _follow_change(
        self, before: Mapping[str, float], values: Mapping[str, float], without: tuple[str, ...]
    ) -> None:
        """Each publication keeps its standing under the changed prior."""
        old, new = Prior(*(before[name] for name in Prior._fields)), self.prior
        fitness, mu, sigma = self._values()
        power = 0 if "fitness" in without else spread_power(old.fitness_shape, new.fitness_shape)
        fitness = raised(fitness, power) * old.fitness_rate / new.fitness_rate
        mu = new.mu + (mu - old.mu) * new.mu_spread / old.mu_spread
        sigma = new.sigma * (sigma / old.sigma) ** (new.sigma_spread / old.sigma_spread)
        self.m = self.parameters["m"]
        self._hold(new, fitness, mu, sigma)
        self.parameters["aging"] = "aging" not in without

    def regrow(self, network: Network, seed: int = 0) -> Network:
        return rewire(network, self._citing(self._values(), np.random.default_rng(seed)))

    def grow(self, volumes: Volumes, seed: int = 0, **parameters: float) -> Network:
        """Parameters: fitness_shape, mu, mu_spread, sigma, sigma_spread.

        Fitness is scaled so that the citations expected equal the references on offer.
        """
        rng = np.random.default_rng(seed)
        prior = Prior(fitness_rate=1, **chosen_parameters(self.name, _GROWN, parameters))
        fitness, mu, sigma = values = _draw_values(prior, len(volumes.years), rng)
        ages, *shape = map(torch.as_tensor, (volumes.years[-1] - volumes.years, mu, sigma))
        lived = rise(standard_ages(0 * ages - 1, *shape), standard_ages(ages, *shape)).numpy()
        reach, total = fitness * lived, max(volumes.references.sum(), 1)
        most = np.log1p(total / self.m) / reach.max()
        scale = brentq(lambda s: self.m * np.expm1(s * reach).sum() - total, 0, 1.01 * most)
        fitness *= scale
        self._hold(prior._replace(fitness_rate=1 / scale), *values)
        return wire(EMPTY_NETWORK, volumes, self._citing(values, rng))

    def _hold(self, prior: Prior, *values: np.ndarray) -> None:
        self.parameters = {"m": self.m, **prior._asdict()}
        self.arrays = dict(zip(_PROPERTIES, values, strict=True))

    def _values(self) -> np.ndarray:
        return np.stack([self.arrays[name] for name in _PROPERTIES])

    def _observed(self, histories: Histories, rows: np.ndarray, device: torch.device) -> Observed:
        counts, seen = (
            torch.as_tensor(part, dtype=torch.float64, device=device)
            for part in histories.dense(rows)
        )
        return Observed(counts, (counts.cumsum(1) - counts + self.m) * seen)

    def _citing(self, values: np.ndarray, rng: np.random.Generator) -> Callable[[Year], np.ndarray]:
        """A negative binomial is a Poisson with a gamma rate; those rates share out the year."""

        def cite(year: Year) -> np.ndarray:
            fitness, mu, sigma = values[:, : len(year.ages)]
            rises = yearly_rise(*map(torch.as_tensor, (year.ages, mu, sigma))).numpy()
            odds = _odds(fitness * rises) if self.parameters.get("aging", True) else fitness
            rates = rng.standard_gamma(year.citations + self.m) * odds
            return draw_references(rates, year.wanted, rng)

        return cite


def _odds(growth: np.ndarray) -> np.ndarray:
    """(1 - p) / p of the negative binomial, kept finite."""
    return np.expm1(np.minimum(growth, 20))


def _draw_values(prior: Prior, size: int, rng: np.random.Generator) -> np.ndarray:
    """(3, size) lambda, mu and sigma."""
    return np.stack(
        [
            rng.gamma(prior.fitness_shape, 1 / prior.fitness_rate, size),
            rng.normal(prior.mu, prior.mu_spread, size),
            rng.lognormal(np.log(prior.sigma), prior.sigma_spread, size),
        ]
    )


def _representatives(histories: Histories, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One publication for each distinct history, and the place of each row's among them."""
    counts, seen = histories.dense(rows)
    cells = np.ascontiguousarray(counts + seen)
    as_bytes = cells.view(f"V{cells.shape[1] * cells.itemsize}")[:, 0]
    _, first, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[first], copies
