"""How publications, citations and reference lists grow."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize
from scipy.special import softmax, stdtrit

_FEWEST_YEARS = 3
_STEEPEST = 100.0  # the bound on a yearly rate
_UPPER_TAIL = 0.975  # of a 95% interval
_STRONG_EVIDENCE = 6  # twice the log of a likelihood ratio, on Kass and Raftery's (1995) scale
_SHAPES = ("exponential", "logarithmic")


def growth_curves(counts: pd.DataFrame, last_complete_year: int) -> pd.DataFrame:
    """Yearly counts, with the mean reference list and the fitted curves of the complete years."""
    table = counts.assign(
        references=counts["citations"] / counts["publications"].replace(0, np.nan),
        complete=counts["year"] <= last_complete_year,
    )
    complete = table[table["complete"]]
    fits = {
        "publications_fit": _poisson_fit(complete["year"], complete["publications"]),
        "citations_fit": _poisson_fit(complete["year"], complete["citations"]),
        "exponential": _poisson_fit(complete["year"], complete["references"]),
        "logarithmic": _logarithmic_fit(complete["publications"].cumsum(), complete["references"]),
    }
    return table.join(pd.DataFrame(fits, index=complete.index))


def growth_summary(curves: pd.DataFrame) -> dict[str, Any]:
    """Continuous yearly rates, and which curve fits the reference lists better; None if unknown."""
    fitted = curves[curves["complete"]]
    summary: dict[str, Any] = {}
    for name in ("publications", "citations"):
        rate = _rate(fitted[f"{name}_fit"])
        summary[name] = {
            "rate": rate,
            "margin": None if rate is None else _margin(fitted[name], fitted[f"{name}_fit"]),
            "doubling_years": float(np.log(2) / rate) if rate and rate > 1e-9 else None,
        }
    compared = _compare_shapes(fitted.dropna(subset=["references", *_SHAPES]))
    return summary | {"references": {"rate": _rate(fitted["exponential"]), **compared}}


def _poisson_fit(years: pd.Series, values: pd.Series) -> np.ndarray:
    """Poisson regression on the year, whose solution has the known values' total and mean year."""
    if (values > 0).sum() < _FEWEST_YEARS:
        return np.full(len(values), np.nan)
    known = values.notna().to_numpy()
    elapsed = years.to_numpy(float) - np.average(years[known], weights=values[known])
    rate = brentq(lambda r: softmax(r * elapsed[known]) @ elapsed[known], -_STEEPEST, _STEEPEST)
    shape = softmax(rate * elapsed)
    return np.asarray(shape * values.sum() / shape[known].sum())


def _logarithmic_fit(so_far: pd.Series, lengths: pd.Series) -> np.ndarray:
    """log(a * n + b) in the publications so far, by least squares (Kojaku et al., appendix E.1)."""
    if (lengths > 0).sum() < _FEWEST_YEARS:
        return np.full(len(lengths), np.nan)
    known, counts = lengths.notna().to_numpy(), so_far.to_numpy(float)
    along = np.interp(counts, counts[known][[0, -1]], [0, 1])
    with np.errstate(divide="ignore"):
        from_first, from_last = np.log1p(-along), np.log(along)

    # a and b are of the order of exp(length), so the curve is fitted by its values at both ends.
    def curve(ends: np.ndarray) -> np.ndarray:
        return np.asarray(np.logaddexp(ends[0] + from_first, ends[1] + from_last))

    values = lengths.to_numpy(float)[known]
    starts = [(values[0], values.mean()), (values.mean(), values[-1]), (values.mean(),) * 2]
    fits = (minimize(lambda e: np.mean((curve(e)[known] - values) ** 2), s) for s in starts)
    return curve(min(fits, key=lambda fit: fit.fun).x)


def _compare_shapes(years: pd.DataFrame) -> dict[str, Any]:
    """By squared error, as the paper does. A line shows when neither of its curves is the shape."""
    lengths = years["references"]
    spread = float(((lengths - lengths.mean()) ** 2).sum())
    if spread < 1e-12:
        return dict.fromkeys(
            ["exponential_r2", "logarithmic_r2", "linear_r2", "better", "line_beats_both"]
        )
    line = np.polynomial.Polynomial.fit(years["year"], lengths, 1)(years["year"])
    curves = {**{shape: years[shape] for shape in _SHAPES}, "linear": line}
    left = {shape: float(((lengths - fit) ** 2).sum()) / spread for shape, fit in curves.items()}

    def beats(one: str, other: str) -> bool:
        """Each curve has two parameters, so their likelihoods under normal errors compare."""
        ratio = (left[other] + 1e-9) / (left[one] + 1e-9)
        return bool((len(years) - 2) * np.log(ratio) > _STRONG_EVIDENCE)

    better, worse = sorted(_SHAPES, key=left.__getitem__)
    return {
        **{f"{shape}_r2": 1 - share for shape, share in left.items()},
        "better": better if beats(better, worse) else "neither",
        "line_beats_both": beats("linear", better),
    }


def _rate(curve: pd.Series) -> float | None:
    known = curve[curve > 0].to_numpy()
    return float(np.log(known[-1] / known[-2])) if len(known) > 1 else None


def _margin(counts: pd.Series, fit: pd.Series) -> float:
    """Half of the rate's 95% interval, widened where years scatter more than Poisson counts."""
    elapsed, freedom = np.arange(len(fit)), len(fit) - 2
    dispersion = max(((counts - fit) ** 2 / fit).sum() / freedom, 1)
    information = fit @ (elapsed - np.average(elapsed, weights=fit)) ** 2
    return float(stdtrit(freedom, _UPPER_TAIL) * np.sqrt(dispersion / information))
