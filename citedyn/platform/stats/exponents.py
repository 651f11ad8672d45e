"""Power laws fitted to the degree distribution and to the attachment curve."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import erfc, log_ndtr, log_softmax, stdtrit, zeta

_SMALLEST_TAIL, _FEWEST_VALUES, _MOST_STARTS = 50, 4, 300
_SIGNIFICANCE = 0.1
# The ranges searched. A fit that ends on the edge of one has found no exponent.
_TAIL_EXPONENTS, _ATTACHMENT_EXPONENTS = (1.01, 30), (-5, 5)
_EDGE = 0.001
_LOG_OFFSETS = (-5, 15)  # up to where the offset dwarfs any count, and the curve is flat
_UPPER_TAIL = 0.975  # of a 95% interval


def fit_power_law(distribution: pd.DataFrame) -> dict[str, Any] | None:
    """The discrete fit of Clauset, Shalizi and Newman (2009); None if the data determine none.

    P(k) is proportional to k ** -exponent from `minimum` up, which is chosen for the least
    Kolmogorov-Smirnov distance. Vuong's test compares it with a log-normal on the same tail:
    a positive `likelihood_ratio` favours the power law.
    """
    cited = distribution[distribution["citations"] > 0]
    values, counts = (cited[name].to_numpy(float) for name in ("citations", "publications"))
    tails = np.cumsum(counts[::-1])[::-1]
    starts = np.flatnonzero(tails[: 1 - _FEWEST_VALUES] >= _SMALLEST_TAIL)
    fits = [(*_fit_tail(values[i:], counts[i:]), i) for i in starts[:_MOST_STARTS]]
    fits = [fit for fit in fits if _TAIL_EXPONENTS[0] + _EDGE < fit[1] < _TAIL_EXPONENTS[1] - _EDGE]
    if not fits:
        return None
    distance, exponent, start = min(fits)
    values, counts, size = values[start:], counts[start:], tails[start]

    ratios = _log_power_law(values, exponent) - _best_log_normal(values, counts)
    ratio = float(counts @ ratios)
    spread = np.sqrt(counts @ (ratios - ratio / size) ** 2)
    p_value = float(erfc(abs(ratio) / (np.sqrt(2) * spread))) if spread > 0 else 1.0
    favoured = "power law" if ratio > 0 else "log-normal"
    return {
        "exponent": exponent,
        "minimum": int(values[0]),
        "tail": int(size),
        "ks_distance": distance,
        "likelihood_ratio": ratio,
        "p_value": p_value,
        "better": favoured if p_value < _SIGNIFICANCE else "neither",
    }


def power_law_share(citations: np.ndarray, fit: dict[str, Any], size: int) -> np.ndarray:
    """The fitted share of `size` publications with at least so many citations; NaN off the tail."""
    exponent, minimum = fit["exponent"], fit["minimum"]
    share = zeta(exponent, np.maximum(citations, 1)) / zeta(exponent, minimum) * fit["tail"] / size
    return np.where(citations >= minimum, share, np.nan)


def _log_power_law(values: np.ndarray, exponent: float) -> np.ndarray:
    return np.asarray(-exponent * np.log(values) - np.log(zeta(exponent, values[0])))


def _fit_tail(values: np.ndarray, counts: np.ndarray) -> tuple[float, float]:
    """The distance and the exponent of the best power law from the first value up."""
    exponent = minimize_scalar(
        lambda a: -counts @ _log_power_law(values, a), bounds=_TAIL_EXPONENTS
    ).x
    above = 1 - np.cumsum(counts) / counts.sum()
    # Between two values the data's curve is flat, so the gap is largest at one end.
    observed = np.concatenate([above, above + counts / counts.sum()])
    expected = zeta(exponent, np.concatenate([values + 1, values])) / zeta(exponent, values[0])
    return float(np.abs(observed - expected).max()), float(exponent)


def _best_log_normal(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The log-probability of each value under the best rounded log-normal for the tail."""

    def log_probability(parameters: np.ndarray) -> np.ndarray:
        mu, sigma = parameters[0], np.exp(parameters[1])
        low, high = (log_ndtr((mu - np.log(values + edge)) / sigma) for edge in (-0.5, 0.5))
        return np.asarray(low + np.log(np.maximum(-np.expm1(high - low), 1e-300)) - low[0])

    best = minimize(
        lambda parameters: -counts @ log_probability(parameters),
        [np.log(values[0]), 0.0],
        method="Nelder-Mead",
        bounds=[(-1000, 30), (-4, 4)],
    )
    return log_probability(best.x)


def fit_attachment(curve: pd.DataFrame) -> dict[str, float] | None:
    """rate = scale * (citations + offset) ** exponent, by Poisson likelihood over the bins.

    Without the offset, the linear attachment of PAM would seem to have an exponent far below 1.
    The exponent's 95% interval is from the profile likelihood, widened where the bins scatter more
    than Poisson counts. None if fewer than four bins gained a citation, or the interval has no
    end: a steep power with a large offset can imitate both a flat curve and an exponential one.
    """
    if (curve["new_citations"] > 0).sum() < _FEWEST_VALUES:
        return None
    held, gained = curve["citations"].to_numpy(), curve["new_citations"].to_numpy(float)
    # Publication-years, as weighted by the factors of the years that they fall in.
    exposure = (gained / curve["rate"]).fillna(curve["publication_years"]).to_numpy()

    def log_shares(exponent: float, log_offset: float) -> np.ndarray:
        shape = exponent * np.log(held + np.exp(log_offset))
        return np.asarray(log_softmax(shape + np.log(exposure)))

    def loss(exponent: float, log_offset: float) -> float:
        return float(-gained @ log_shares(exponent, log_offset))

    bounds = [_ATTACHMENT_EXPONENTS, _LOG_OFFSETS]
    best = minimize(lambda point: loss(*point), [1.0, 0.5], method="Nelder-Mead", bounds=bounds)
    exponent, offset = float(best.x[0]), float(np.exp(best.x[1]))
    expected, freedom = gained.sum() * np.exp(log_shares(*best.x)), len(held) - 3
    dispersion = max(((gained - expected) ** 2 / expected).sum() / freedom, 1)
    worst_allowed = best.fun + dispersion * stdtrit(freedom, _UPPER_TAIL) ** 2 / 2

    def excess(exponent: float) -> float:
        # The loss is flat over most large offsets, where a search could not find its way.
        start = min(range(_LOG_OFFSETS[0] + 1, _LOG_OFFSETS[1]), key=lambda x: loss(exponent, x))
        least = minimize_scalar(lambda x: loss(exponent, x), bounds=(start - 1, start + 1))
        return float(least.fun - worst_allowed)

    if min(map(excess, _ATTACHMENT_EXPONENTS)) <= 0:
        return None
    low, high = (brentq(excess, exponent, edge, xtol=1e-4) for edge in _ATTACHMENT_EXPONENTS)
    return {
        "exponent": exponent,
        "exponent_low": float(low),
        "exponent_high": float(high),
        "offset": offset,
        "scale": float(gained.sum() / (exposure @ (held + offset) ** exponent)),
    }
