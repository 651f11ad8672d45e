"""Every forecaster by name: the default, the naive rules and the published models."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.forecast.distributions import (
    POISSON_SIZE,
    Draws,
    Forecast,
    NegativeBinomial,
    Predictor,
    Rule,
)
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volumes import future_volumes
from citedyn.platform.models.histories import Histories
from citedyn.platform.network import Network, Volumes
from citedyn.progress import progress

if TYPE_CHECKING:
    from citedyn.platform.models.hawkes import Hawkes
    from citedyn.platform.models.ltcm import LTCM

FALLBACK = "ltcm"
LEAST_HISTORY = 5
LEAST_CITATIONS = 600
LEAST_EARLY_CITATIONS = 50
_RECENT_YEARS = 2
_LTCM_RUNS = 200
_CCM_RUNS, _LARGE_CCM_RUNS, _LARGE = 10, 3, 200_000


def check_forecaster(name: str) -> None:
    if name not in FORECASTERS:
        raise CitedynError(
            f"There is no forecaster {name!r}. Choose from {', '.join(FORECASTERS)}."
        )


def default_caveat(task: Task) -> str | None:
    """What a user of the default forecaster should know about this history."""
    if not _can_learn(task):
        return (
            f"Too little history to learn from, so the default falls back to {FALLBACK}. It needs "
            f"{LEAST_HISTORY} years and {LEAST_CITATIONS} citations, {LEAST_EARLY_CITATIONS} of "
            f"them before the last {LEAST_HISTORY - 2} years. Take the intervals as rough."
        )
    if task.horizon > task.history - 2:
        return (
            f"Earlier cutoffs show only {task.history - 2} years ahead. "
            "Later years and their intervals are extrapolated."
        )
    return None


def new_citations(network: Network, cutoff: int, horizon: int) -> csr_array:
    """(N, H) what the publications up to the cutoff received in each year after it."""
    later = slice(network.citation_count_by(cutoff), network.citation_count_by(cutoff + horizon))
    cited, ahead = network.cited[later], network.citation_years[later] - cutoff - 1
    counts = csr_array((np.ones(len(cited)), (cited, ahead)), shape=(network.size, horizon))
    return counts[: network.size_by(cutoff)]


def _can_learn(task: Task) -> bool:
    # A corpus that began with a trickle has no earlier cutoff worth learning from.
    earlier = task.past.citation_count_by(task.cutoff - LEAST_HISTORY + 2)
    enough = task.past.citation_count >= LEAST_CITATIONS and earlier >= LEAST_EARLY_CITATIONS
    return enough and task.history >= LEAST_HISTORY


def _default(task: Task) -> Predictor:
    if not _can_learn(task):
        return FORECASTERS[FALLBACK](task)
    from citedyn.platform.forecast.learned import learn  # LightGBM takes a second to import

    return learn(task)


def _constant(rates: np.ndarray, horizon: int) -> Predictor:
    def predict(rows: np.ndarray) -> Forecast:
        yearly = np.repeat(rates[rows, None], horizon, axis=1)
        return Forecast(Rule.of(yearly), Rule.of(yearly.cumsum(axis=1)))

    return predict


def _zero(task: Task) -> Predictor:
    return _constant(np.zeros(task.past.size), task.horizon)


def _recent(task: Task) -> Predictor:
    """The last two years' rate; one year's for a publication that has had only one."""
    past = task.past
    cited = past.cited[past.citation_count_by(task.cutoff - _RECENT_YEARS) :]
    years = np.minimum(task.cutoff - past.years + 1, _RECENT_YEARS)
    return _constant(np.bincount(cited, minlength=past.size) / years, task.horizon)


def _from_moments(mean: np.ndarray, variance: np.ndarray, total_variance: np.ndarray) -> Forecast:
    return Forecast(
        NegativeBinomial.from_moments(mean, variance),
        NegativeBinomial.from_moments(mean.cumsum(axis=1), total_variance),
    )


def _volumes(task: Task, rng: np.random.Generator) -> Volumes:
    return task.true_volumes or future_volumes(task.past, task.cutoff, task.horizon, rng)


def _pam(task: Task) -> Predictor:
    """The weight c + c0 is a branching process, so its moments follow year by year."""
    c0, volumes = (
        task.model("pam").parameters["c0"],
        _volumes(task, np.random.default_rng(task.seed)),
    )
    ahead = volumes.years - task.cutoff - 1
    made = np.bincount(ahead, volumes.references, task.horizon)
    candidates = task.past.size + np.bincount(ahead, minlength=task.horizon).cumsum()
    shares = made / (task.past.citation_count + made.cumsum() - made + c0 * candidates)
    weight, spread, per_weight = 1.0, 0.0, []
    for share in shares:
        mean, variance = share * weight, share * weight + share**2 * spread
        weight, spread = weight + mean, (1 + share) ** 2 * spread + mean
        per_weight.append((mean, variance, spread))
    moments = np.transpose(per_weight)[:, None]
    return lambda rows: _from_moments(*moments * (task.past.citations[rows, None] + c0))


def _ltcm(task: Task) -> Predictor:
    model, histories = cast("LTCM", task.model("ltcm")), Histories.of(task.past)
    ahead = task.years - task.past.last_year

    def predict(rows: np.ndarray) -> Forecast:
        drawn = model.futures(histories, rows, ahead, _LTCM_RUNS, task.seed)
        return Forecast(Draws(drawn), Draws(drawn.cumsum(axis=1)))

    return predict


def _hawkes(task: Task) -> Predictor:
    model, histories = cast("Hawkes", task.model("hawkes")), Histories.of(task.past)
    ahead = task.years - task.past.last_year
    return lambda rows: _from_moments(*model.outlook(histories, rows, ahead))


def _ccm(task: Task) -> Predictor:
    """The mean of a few simulations. They are too few for one publication's variance, so the
    excess over Poisson is pooled over all publications."""
    model, rng = task.model("ccm"), np.random.default_rng(task.seed)
    runs = _CCM_RUNS if task.past.size <= _LARGE else _LARGE_CCM_RUNS
    sums, squares = np.zeros((2, task.past.size, task.horizon)), np.zeros((2, task.horizon))
    with progress("Simulating the CCM", runs) as advance:
        for seed in rng.integers(2**31, size=runs):
            grown = model.extend(task.past, _volumes(task, rng), int(seed))
            yearly = new_citations(grown, task.cutoff, task.horizon).toarray()
            for kind, counts in enumerate((yearly, yearly.cumsum(axis=1))):
                sums[kind] += counts
                squares[kind] += (counts**2).sum(axis=0)
            advance(1)
    means = sums / runs
    mean_squares = (means**2).sum(axis=1)
    variance = (squares - runs * mean_squares) / (runs - 1)
    excess = (variance - means.sum(axis=1)) / np.maximum(mean_squares, 1e-9)
    sizes = 1 / np.maximum(excess, 1 / POISSON_SIZE)

    def predict(rows: np.ndarray) -> Forecast:
        parts = zip(means[:, rows], sizes, strict=True)
        return Forecast(*(NegativeBinomial(*np.broadcast_arrays(*part)) for part in parts))

    return predict


FORECASTERS: dict[str, Callable[[Task], Predictor]] = {
    "default": _default,
    "zero": _zero,
    "recent": _recent,
    "pam": _pam,
    "ltcm": _ltcm,
    "hawkes": _hawkes,
    "ccm": _ccm,
}
