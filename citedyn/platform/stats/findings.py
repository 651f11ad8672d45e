"""The fit of each pattern as a sentence, for `stats` and the report. Empty if there is none."""

from collections.abc import Callable
from math import expm1
from typing import Any

Fit = dict[str, Any]


def growth_of(fit: Fit, name: str) -> str:
    """`name` is publications or citations."""
    rate, doubling = fit[name]["rate"], fit[name]["doubling_years"]
    if rate is None:
        return ""
    subject = "Citations within the corpus" if name == "citations" else "Publications"
    if abs(rate) <= (margin := fit[name]["margin"]):
        low, high = expm1(rate - margin), expm1(rate + margin)
        return f"{subject} show no clear trend: {low:+.1%} to {high:+.1%} a year."
    doubles = f", doubling in {doubling:.3g} years" if doubling and doubling < 1000 else ""
    verb = "grow" if rate >= 0 else "fall"
    return f"{subject} {verb} by {abs(expm1(rate)):.1%} a year on average{doubles}."


def reference_lists(fit: Fit) -> str:
    lists = fit["references"]
    if lists["better"] is None:
        return ""
    verdict = {
        "exponential": "the exponential curve fits better than the logarithmic",
        "logarithmic": "the logarithmic curve fits better than the exponential",
        "neither": "the exponential and logarithmic curves tie",
    }[lists["better"]]
    exponential, logarithmic = lists["exponential_r2"], lists["logarithmic_r2"]
    line = f" A straight line beats both (R² {lists['linear_r2']:.2f})." * lists["line_beats_both"]
    return (
        f"For reference lists within the corpus, {verdict} "
        f"(R² {exponential:.2f} exponential, {logarithmic:.2f} logarithmic).{line}"
    )


def growth(fit: Fit) -> str:
    parts = growth_of(fit, "publications"), growth_of(fit, "citations"), reference_lists(fit)
    return " ".join(filter(None, parts))


def degrees(fit: Fit) -> str:
    verdict = {
        "power law": "It fits better than a log-normal",
        "log-normal": "A log-normal fits better",
        "neither": "A log-normal fits about as well",
    }[fit["better"]]
    return (
        f"A power law fitted from {fit['minimum']:,} citations up ({fit['tail']:,} publications) "
        f"has the exponent {fit['exponent']:.2f}. {verdict} (p = {fit['p_value']:.2g})."
    )


def attachment(fit: Fit) -> str:
    return (
        f"New citations go as (citations + {fit['offset']:.1f}) to the power "
        f"{fit['exponent']:.2f} (95% interval {fit['exponent_low']:.2f} to "
        f"{fit['exponent_high']:.2f}), where 1 is linear."
    )


def aging(fit: Fit) -> str:
    counts, ages = (
        ", ".join(str(level[name]) for level in fit["levels"])
        for name in ("citations", "median_age")
    )
    sentence = f"Works that pass {counts} citations do so at a median age of {ages} years."
    return sentence if counts else ""


def beauty(fit: Fit) -> str:
    return (
        f"The 99th percentile of the coefficient is {fit['percentile_99']:,.1f}, "
        f"and the greatest is {fit['greatest']:,.1f}."
    )


def spectrum(fit: Fit) -> str:
    years = ", ".join(map(str, fit["peak_years"]))
    return f"The cited years that stand out most are {years}." if years else ""


def radius(fit: Fit) -> str:
    """Without the trend, which fitting bends. The report gives it beside a check of the fit."""
    return f"In the fitted places, references lie at a mean cosine distance of {fit['mean']:.2f}."


def network(fit: Fit) -> str:
    return (
        f"The largest of {fit['components']:,} components holds {fit['largest_component']:,} "
        f"publications. {fit['communities']:,} communities have more than one member, and the "
        f"modularity is {fit['modularity']:.2f}."
    )


FINDINGS: dict[str, Callable[[Fit], str]] = {
    say.__name__: say
    for say in (growth, degrees, attachment, aging, beauty, spectrum, radius, network)
}
