"""Yearly counts of a nonlinear self-exciting process: their moments, and draws.

A year's rate is direct + gain * (1 + nonlinearity * ln K) * sum of kernel[lag] * earlier counts,
where K is the citations so far. Its count is negative binomial about that rate.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from citedyn.platform.models.hawkes.curves import TINY, at_ages


def nonlinear_term(nonlinearity: float, citations: np.ndarray) -> np.ndarray:
    """The factor on indirect citations. Measured freely, it rises about evenly in log K."""
    return 1 + nonlinearity * np.log(np.maximum(citations, 1))


class Rates(NamedTuple):
    """What is known in advance of B publications in H consecutive years.

    direct: (B, H) mean direct rates. gain: (B, H) the factor of age and year on indirect rates.
    inherited: (B, H) the kernel's sum over the (B,) `citations` from before these years.
    """

    direct: np.ndarray
    gain: np.ndarray
    inherited: np.ndarray
    citations: np.ndarray


class Moments(NamedTuple):
    """(B, H): each year's mean and variance, and the variance of the running total."""

    mean: np.ndarray
    variance: np.ndarray
    total_variance: np.ndarray

    def drifting(self, drift: float) -> "Moments":
        """With every rate times a random walk, whose yearly steps have the variance `drift`."""
        steps = np.arange(1, self.mean.shape[1] + 1)
        weighted = steps * self.mean
        # The sum over pairs of years of their means times the steps that they share.
        shared = (self.mean * (2 * weighted.cumsum(axis=1) - weighted)).cumsum(axis=1)
        variance = self.variance + drift * weighted * self.mean
        return Moments(self.mean, variance, self.total_variance + drift * shared)


@dataclass(frozen=True, eq=False)
class Process:
    """kernel: (A,) by lag. A count's variance is rate + burstiness * rate ** burst_power.

    Two bounds keep it from exploding: the nonlinear term stops rising at `most_cited`, and no
    indirect rate passes `most_citing`, the publications of the corpus's largest year.
    """

    kernel: np.ndarray
    nonlinearity: float = 0.0
    burstiness: float = 0.0
    burst_power: float = 1.0
    most_cited: float = np.inf
    most_citing: float = np.inf

    def boost(self, citations: np.ndarray) -> np.ndarray:
        return nonlinear_term(self.nonlinearity, np.minimum(citations, self.most_cited))

    def indirect(self, excitation: np.ndarray, citations: np.ndarray) -> np.ndarray:
        """The indirect rate, given the gain times the kernel's sum."""
        return np.minimum(excitation * self.boost(citations), self.most_citing)

    def moments(self, rates: Rates, shape: np.ndarray | float = np.inf) -> Moments:
        """The direct rates are known up to a gamma factor of (B,) `shape`.

        The process is linearised about its mean path, which is exact for a linear one.
        """
        size, horizon = rates.direct.shape
        kernel = at_ages(self.kernel, np.arange(horizon))
        mean, variance, total_variance = np.zeros((3, horizon, size))
        # The sources of variance are the fitness, in row 0, and then each year's noise. `effect`
        # is what a unit of each adds to each year's count, and `reach` its sum so far.
        sources, reach = np.zeros((2, horizon + 1, size))
        effect = np.zeros((horizon, horizon + 1, size))
        sources[0], citations = 1 / shape, rates.citations.astype(float)
        for year in range(horizon):
            direct, gain = rates.direct[:, year], rates.gain[:, year]
            lags, seen = kernel[year:0:-1], slice(year + 2)
            excitation = gain * (rates.inherited[:, year] + lags @ mean[:year])
            # The lucky histories cause more than their share of what follows, so K is theirs.
            typical = citations + total_variance[year - 1] / np.maximum(citations, TINY)
            indirect = self.indirect(excitation, typical)
            mean[year] = direct + indirect
            earlier = np.einsum("y,ysb->sb", lags, effect[:year, seen])
            passed_on = gain * self.boost(typical) * earlier
            # One more citation also raises the nonlinear term, by its derivative.
            rising = self.nonlinearity * (typical < self.most_cited) / np.maximum(typical, 1)
            now = (passed_on + excitation * rising * reach[seen]) * (indirect < self.most_citing)
            now[0] += direct
            square = mean[year] ** 2 + (now**2 * sources[seen]).sum(axis=0)
            # The mean of rate ** power, between those of the rate and of its square.
            bursts = mean[year] ** (2 - self.burst_power) * square ** (self.burst_power - 1)
            now[-1], sources[year + 1] = 1, mean[year] + self.burstiness * bursts
            effect[year, seen] = now
            reach[seen] += now
            variance[year] = (now**2 * sources[seen]).sum(axis=0)
            total_variance[year] = (reach[seen] ** 2 * sources[seen]).sum(axis=0)
            citations = citations + mean[year]
        return Moments(mean.T, variance.T, total_variance.T)

    def draw(
        self, rates: Rates, rng: np.random.Generator, known_direct: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """(B, H) direct and (B, H) all citations. known_direct: (B, Y) those of the first years."""
        size, horizon = rates.direct.shape
        kernel, citations = at_ages(self.kernel, np.arange(horizon)), rates.citations
        direct, counts = np.zeros((2, horizon, size))
        for year in range(horizon):
            excitation = rates.inherited[:, year] + kernel[year:0:-1] @ counts[:year]
            indirect = self.indirect(rates.gain[:, year] * excitation, citations)
            rate = np.maximum(rates.direct[:, year] + indirect, TINY)
            spread = np.maximum(self.burstiness * rate ** (self.burst_power - 2), TINY)
            burst = rng.gamma(1 / spread, spread)
            if known_direct is not None and year < known_direct.shape[1]:
                direct[year] = known_direct[:, year]
            else:
                direct[year] = rng.poisson(burst * rates.direct[:, year])
            counts[year] = direct[year] + rng.poisson(burst * indirect)
            citations = citations + counts[year]
        return direct.T, counts.T
