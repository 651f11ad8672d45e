"""Panels on the patterns that science, law and patents share."""

import numpy as np
import pandas as pd

from citedyn.platform.stats import findings
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import (
    INK,
    PALETTE,
    Style,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, named
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

AXES = {
    curve: (Axis(x, log=True), Axis(y, log=True))
    for curve, (x, y) in {
        "degrees": ("Citations", "Share with as many or more"),
        "attachment": ("Citations so far + 1", "New citations a year"),
        "aging": ("Age in years at the next citation + 1", "Probability per year"),
        "beauty": ("Beauty coefficient B", "Share with B or more"),
    }.items()
}
_TOO_FEW = {
    "degrees": "The cited publications all have the same number of citations.",
    "attachment": "Too few publications were cited in more than one complete year.",
    "aging": "Too few publications were cited in complete years to show a curve.",
    "beauty": "No publication was recognised late enough to have a beauty coefficient above 1.",
}


def curve_plot(curve: str, real: pd.DataFrame) -> Plot:
    """Empty axes for a curve, if the real one has enough points to show."""
    require(len(set(points(curve, real)[0])) > 1, _TOO_FEW[curve])
    return Plot(*AXES[curve])


def points(curve: str, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """What is drawn of a curve's table: x and y, where both are positive."""
    if curve == "aging":
        # Old ages are sparse, so they are averaged in bins that widen.
        bins = (4 * np.log2(table["age"] + 1.0)).astype(int)
        means = table.groupby(bins)[["age", "probability"]].mean()
        x, y = means["age"] + 1, means["probability"]
    elif curve == "attachment":
        x, y = table["citations"] + 1, table["rate"]
    else:
        x, y = table.iloc[:, 0], table["share"]
    drawn = (x > 0) & (y > 0)
    return x[drawn].to_numpy(), y[drawn].to_numpy()


def _degrees(study: Study) -> Content:
    table = study.patterns.degrees
    plot = curve_plot("degrees", table)
    plot.dots(*points("degrees", table), Style(name="Real"))
    if fit := table.attrs["fit"]:
        name = f"Power law, exponent {fit['exponent']:.2f}"
        plot.line(table["citations"], table["power_law"], Style(INK, name), guide=True)
    finding = findings.degrees(fit) if fit else "These counts do not determine a power law."
    return Content(table, finding, [plot])


def _attachment(study: Study) -> Content:
    table = study.patterns.attachment
    plot = curve_plot("attachment", table)
    plot.dots(*points("attachment", table), Style(name="Real", size=4.5))
    if fit := table.attrs["fit"]:
        rate = fit["scale"] * (table["citations"] + fit["offset"]) ** fit["exponent"]
        name = f"Fit, exponent {fit['exponent']:.2f}"
        plot.line(table["citations"] + 1, rate, Style(INK, name), guide=True)
    finding = findings.attachment(fit) if fit else "These points do not determine an exponent."
    return Content(table, finding, [plot])


def _aging(study: Study) -> Content:
    table = study.patterns.aging
    plot = curve_plot("aging", table)
    for (level, rows), colour in zip(table.groupby("citations"), PALETTE, strict=False):
        plot.line(*points("aging", rows), Style(colour, f"With {level} so far"))
        plot.dots(*points("aging", rows), Style(colour, size=3.6))
    return Content(table, findings.aging(table.attrs["fit"]), [plot])


def _beauty(study: Study) -> Content:
    table = study.patterns.beauty
    plot = curve_plot("beauty", table)
    plot.line(*points("beauty", table), Style())
    plot.dots(*points("beauty", table), Style())
    return Content(table, findings.beauty(table.attrs["fit"]), [plot])


def _beauties(study: Study) -> Content:
    table = study.beauties
    require(len(table), "No publication slept and then woke.")
    shown = {
        "Publication": [named(row) for row in table.to_dict("records")],
        "Id": table["id"],
        "Citations": table["citations"],
        "B": table["beauty"].map("{:,.1f}".format),
        "Awoke": table["awakening_year"].astype(str),
        "Woken by": [named(works[0]) if works else "" for works in table["woken_by"]],
    }
    finding = "An artefact, such as a work cited by boilerplate, can be left out with --exclude ID."
    return Content(table, finding, shown=pd.DataFrame(shown))


SECTION = Section(
    "patterns",
    "Citation patterns",
    "Four patterns that the paper found alike in science, law and patents, as they are here.",
    [
        Panel(
            "degrees",
            "Citations per publication",
            "How unequally citations are shared; a power law is a straight line here.",
            _degrees,
            after="1B",
        ),
        Panel(
            "attachment",
            "Preferential attachment",
            "Whether works that have been cited more go on to be cited more, with each year's "
            "volume taken out.",
            _attachment,
            after="1C",
        ),
        Panel(
            "aging",
            "Aging",
            "The age at which a work with a given count gets its next citation, corrected for "
            "the growth of citations.",
            _aging,
            after="1D",
        ),
        Panel(
            "beauty",
            "Delayed recognition",
            "B is high for a work whose best year came long after years of few citations.",
            _beauty,
            after="1E",
        ),
        Panel(
            "beauties",
            "The greatest sleeping beauties",
            "Each is shown with the work that cited it at its awakening and is most often cited "
            "beside it.",
            _beauties,
            wide=True,
        ),
    ],
)
