"""Forecasting from within an unfinished year, whose first citations are known."""

import numpy as np

from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.volumes import by_year, extrapolate
from citedyn.platform.models.distributions import (
    BLOCK,
    Forecast,
    NegativeBinomial,
    PartlySeen,
    Predictor,
    uncertain_rates,
)

# A year that has outrun its extrapolation is still unfinished.
MOST_SEEN = 0.9
_TINY = 1e-9


def seen_so_far(task: Task) -> np.ndarray:
    """(N,) the citations that the unfinished year has brought to each known publication."""
    return np.bincount(task.known.cited[task.past.citation_count :], minlength=task.known.size)


def with_seen(yearly: NegativeBinomial, total: NegativeBinomial, seen: np.ndarray) -> Forecast:
    """From the citations still to come, and the (B,) that the first year has brought already."""
    always = np.broadcast_to(seen[:, None], total.mean.shape)
    at_first = always * (np.arange(always.shape[1]) == 0)
    return Forecast(
        PartlySeen(yearly.mean + at_first, yearly.size, at_first),
        PartlySeen(total.mean + always, total.size, always),
    )


def updated(predict: Predictor, task: Task) -> Predictor:
    """A forecast from the cutoff, brought up to date by Bayes' rule for a gamma-distributed rate.

    A publication of the unfinished year starts as any one of the latest cohort did.
    """
    if not task.unfinished:
        return predict
    past, seen = task.past, seen_so_far(task)
    published = by_year(past.years, past, task.cutoff) + 0.5
    share = min((task.known.size - past.size) / extrapolate(published, 1)[0], MOST_SEEN)
    latest = np.arange(past.size_by(past.last_year - 1), past.size)
    latest = latest[:: 1 + len(latest) // BLOCK]
    means, variations = _moments(predict(latest))
    usual = np.append(past.citations[latest].mean(), means.mean(axis=0)[:-1]) + _TINY
    totals = means.sum(axis=1) + _TINY
    usual_variation = np.mean(totals**2 * (1 + variations)) / totals.mean() ** 2 - 1

    def update(rows: np.ndarray) -> Forecast:
        is_old = rows < past.size
        mean, variation = np.tile(usual, (len(rows), 1)), np.full(len(rows), usual_variation)
        if is_old.any():
            mean[is_old], variation[is_old] = _moments(predict(rows[is_old]))
        shape = 1 / np.maximum(variation, _TINY)
        mean *= ((shape + seen[rows]) / (shape + share * mean[:, 0]))[:, None]
        mean[:, 0] *= 1 - share
        size = np.broadcast_to((shape + seen[rows])[:, None], mean.shape)
        rest = NegativeBinomial(mean, size), NegativeBinomial(mean.cumsum(axis=1), size)
        return with_seen(*rest, seen[rows])

    return update


def _moments(forecast: Forecast) -> tuple[np.ndarray, np.ndarray]:
    """(B, H) means, and (B,) the squared coefficient of variation of their common factor."""
    return forecast.yearly.mean, uncertain_rates(forecast.total.last())[1]
