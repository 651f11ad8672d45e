"""Panels on the patterns that science, law and patents share."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from citedyn.platform.stats import findings
from citedyn.platform.views.report.drawing import INK, dots, new_plot
from citedyn.platform.views.report.panel import Content, Panel, Section
from citedyn.platform.views.report.study import Study, require

# The labels of each curve's axes, and which of them are logarithmic.
AXES = {
    "degrees": ("Citations", "Share with as many or more", "xy"),
    "attachment": ("Citations so far + 1", "New citations a year", "xy"),
    "aging": ("Age at the next citation + 1, in years", "Probability per year", "xy"),
    "beauty": ("Beauty coefficient B", "Share with B or more", "xy"),
}
_TOO_FEW = {
    "degrees": "The cited publications all have the same number of citations.",
    "attachment": "Too few publications were cited in more than one complete year.",
    "aging": "Too few publications were cited in complete years to show a curve.",
    "beauty": "No publication was recognised late enough to have a beauty coefficient above 1.",
}
_LISTED = 10


def curve_plot(curve: str, real: pd.DataFrame) -> tuple[Figure, Axes]:
    """Empty axes for a curve, if the real one has enough points to show."""
    require(len(set(points(curve, real)[0])) > 1, _TOO_FEW[curve])
    return new_plot(*AXES[curve])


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
    figure, axes = curve_plot("degrees", table)
    axes.plot(*points("degrees", table), label="Real", **dots())
    if fit := table.attrs["fit"]:
        name = f"Power law, exponent {fit['exponent']:.2f}"
        axes.plot(table["citations"], table["power_law"], color=INK, label=name)
    axes.legend(loc="lower left")
    finding = findings.degrees(fit) if fit else "These counts do not determine a power law."
    return Content(table, finding, figure)


def _attachment(study: Study) -> Content:
    table = study.patterns.attachment
    figure, axes = curve_plot("attachment", table)
    axes.plot(*points("attachment", table), label="Real", **dots(markersize=5))
    if fit := table.attrs["fit"]:
        rate = fit["scale"] * (table["citations"] + fit["offset"]) ** fit["exponent"]
        name = f"Fit, exponent {fit['exponent']:.2f}"
        axes.plot(table["citations"] + 1, rate, color=INK, linewidth=1.3, label=name)
    axes.legend(loc="upper left")
    finding = findings.attachment(fit) if fit else "These points do not determine an exponent."
    return Content(table, finding, figure)


def _aging(study: Study) -> Content:
    table = study.patterns.aging
    figure, axes = curve_plot("aging", table)
    for (level, rows), marker in zip(table.groupby("citations"), "os^", strict=False):
        axes.plot(*points("aging", rows), marker=marker, markersize=4, label=str(level))
    axes.legend(title="Citations so far")
    return Content(table, findings.aging(table.attrs["fit"]), figure)


def _beauty(study: Study) -> Content:
    table = study.patterns.beauty
    figure, axes = curve_plot("beauty", table)
    axes.plot(*points("beauty", table), **dots(linestyle="-", markersize=4.5))
    return Content(table, findings.beauty(table.attrs["fit"]), figure)


def _beauties(study: Study) -> Content:
    table = study.queries.beauties(list(study.whole.excluded), _LISTED)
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


def named(work: dict[str, object]) -> str:
    """A publication's title, or else its id, with its year."""
    name = work["title"] if isinstance(work["title"], str) else work["id"]
    return str(name) if pd.isna(work["year"]) else f"{name} ({work['year']})"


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
