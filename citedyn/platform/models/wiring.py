"""Building a citation graph year by year, for models that weigh each publication alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import polygamma

from citedyn.errors import CitedynError
from citedyn.platform.network import Network, Volumes, distinct, pair, unpair

NO_PAIRS = np.empty(0, dtype=np.int64)
EMPTY_NETWORK = Network.from_edges([], [], [])
_REDRAWS = 40
# Zero is a case worth simulating for these: no topics, no copying, no spread.
_MAY_BE_ZERO = (
    *("kappa", "copying", "obsolescence", "nonlinearity"),
    *("fitness_sigma", "mu_spread", "sigma_spread"),
)
_LEAST_WEIGHT = 1e-30


@dataclass(frozen=True, eq=False)
class Year:
    """One year of a simulation.

    past: the graph of the years before. ages: (N,) of all publications, the new ones last.
    citations: (N,) received before this year. wanted: (M,) references of the new ones.
    """

    past: Network
    ages: np.ndarray
    citations: np.ndarray
    wanted: np.ndarray


def wire(start: Network, volumes: Volumes, cite: Callable[[Year], np.ndarray]) -> Network:
    """Add the publications of `volumes` to `start`; `cite` gives each year's sorted pairs."""
    years = np.concatenate([start.years, volumes.years]).astype(np.int32)
    count = start.citation_count
    citing, cited = np.empty((2, count + int(volumes.references.sum())), dtype=np.int32)
    citing[:count], cited[:count] = start.citing, start.cited
    citations = np.bincount(start.cited, minlength=len(years))
    first = start.size
    for year, new in zip(*np.unique(volumes.years, return_counts=True), strict=True):
        size = first + new
        wanted = volumes.references[first - start.size : size - start.size]
        past = Network(years[:first], citing[:count], cited[:count])
        pairs = cite(Year(past, year - years[:size], citations[:size], wanted.clip(max=size - 1)))
        added = slice(count, count + len(pairs))
        citing[added], cited[added] = unpair(pairs)
        citations[:size] += np.bincount(cited[added], minlength=size)
        first, count = size, added.stop
    return Network(years, citing[:count], cited[:count])


def rewire(network: Network, cite: Callable[[Year], np.ndarray]) -> Network:
    """The publications and reference counts of `network`, with every citation drawn again."""
    drawn = wire(EMPTY_NETWORK, Volumes.of(network), cite)
    return Network(drawn.years, drawn.citing, drawn.cited, network.partial_year)


def draw_weighted(cumulative: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Positions drawn with replacement, given the running sum of their weights."""
    # Searching in order keeps the table in cache.
    drawn = np.searchsorted(cumulative, np.sort(rng.random(count)) * cumulative[-1])
    rng.shuffle(drawn)
    return drawn


def draw_references(
    weights: np.ndarray, wanted: np.ndarray, rng: np.random.Generator, made: np.ndarray = NO_PAIRS
) -> np.ndarray:
    """Sorted pairs in which the last M of N publications cite others, without replacement.

    weights: (N,). wanted: (M,) the length of each list, which starts from its pairs in `made`.
    """
    weights = np.maximum(weights, _LEAST_WEIGHT, dtype=np.float64)
    cumulative, first = np.cumsum(weights), len(weights) - len(wanted)
    finished, open_rows = [], np.ones(len(wanted), dtype=bool)
    # Keeping the first distinct draws of a sequence is exactly sampling without replacement.
    for attempt in range(_REDRAWS + 1):
        citing, cited = unpair(made := distinct(made))
        made, rows = made[citing != cited], citing[citing != cited] - first
        missing = (wanted - np.bincount(rows, minlength=len(wanted))) * open_rows
        open_rows = missing > 0
        finished.append(made[~open_rows[rows]])
        made = made[open_rows[rows]]
        if attempt == _REDRAWS or not open_rows.any():
            break
        citing = first + np.repeat(np.arange(len(wanted)), missing)
        made = np.concatenate([made, pair(citing, draw_weighted(cumulative, len(citing), rng))])
    # These lists already hold nearly all the weight, so a race among the rest finishes them.
    citing, cited = unpair(made)
    for row in np.flatnonzero(open_rows):
        arrival = rng.exponential(size=len(weights)) / weights
        arrival[cited[citing == first + row]], arrival[first + row] = -1, np.inf
        chosen = np.argpartition(arrival, wanted[row] - 1)[: wanted[row]]
        finished.append(pair(np.asarray(first + row), chosen))
    return np.sort(np.concatenate(finished))


def chosen_parameters(
    model: str, defaults: Mapping[str, float], given: Mapping[str, float]
) -> dict[str, float]:
    """The defaults with the given values in place. Only mu, a logarithm, may be negative."""
    for name, value in given.items():
        if name not in defaults:
            raise CitedynError(
                f"{model} has no parameter {name!r}. Choose from {', '.join(defaults)}."
            )
        is_allowed = value > 0 or name == "mu" or (value == 0 and name in _MAY_BE_ZERO)
        if not (np.isfinite(value) and is_allowed):
            kind = "finite" if name == "mu" else "positive"
            raise CitedynError(f"{name} of {model} must be a {kind} number, not {value}.")
    return {name: float(value) for name, value in {**defaults, **given}.items()}


def spread_power(shape: float, new_shape: float) -> float:
    """The power that gives a gamma variable's logarithm the variance of another shape."""
    return float(np.sqrt(polygamma(1, new_shape) / polygamma(1, shape)))


def raised(fitness: np.ndarray, power: float) -> np.ndarray:
    """Fitness in the same order and with the same mean, and `power` times the spread of its log."""
    relative = (fitness / fitness.max()) ** power
    return np.maximum(relative * (fitness.mean() / relative.mean()), _LEAST_WEIGHT)
