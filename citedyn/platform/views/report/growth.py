"""Panels on how a corpus grows."""

from functools import partial

from citedyn.platform.stats import findings
from citedyn.platform.views.report.drawing import BLUE, GREEN, INK, RED, Style, dots, new_plot
from citedyn.platform.views.report.panel import Content, Panel, Section
from citedyn.platform.views.report.study import Study, require

_UNDRAWN_SHARE = 0.005
_TOO_SHORT = "A growth curve needs three complete years with {}."


def _counts(name: str, study: Study) -> Content:
    table = study.patterns.growth
    require(table[f"{name}_fit"].notna().any(), _TOO_SHORT.format(name))
    figure, axes = new_plot("Year", f"{name.capitalize()} in the year", log="y")
    complete, partial_year = table[table["complete"]], table[~table["complete"]]
    axes.plot(complete["year"], complete[name], label="Real", **dots())
    if partial_year[name].any():
        hollow = dots(markerfacecolor="white", markersize=5)
        axes.plot(partial_year["year"], partial_year[name], label="Partly covered year", **hollow)
    axes.plot(table["year"], table[f"{name}_fit"], color=INK, label="Exponential fit")
    axes.legend()
    data = table[["year", name, f"{name}_fit", "complete"]]
    return Content(data, findings.growth_of(table.attrs["fit"], name), figure)


def _reference_lists(study: Study) -> Content:
    table = study.patterns.growth
    require(table["exponential"].notna().any(), _TOO_SHORT.format("citations"))
    figure, axes = new_plot("Year", "Mean references per publication")
    complete = table[table["complete"]]
    axes.plot(complete["year"], complete["references"], label="Real", **dots())
    axes.plot(table["year"], table["exponential"], color=RED, label="Exponential fit")
    axes.plot(table["year"], table["logarithmic"], "--", color=GREEN, label="Logarithmic fit")
    axes.set_ylim(bottom=0)
    axes.legend()
    data = table[["year", "publications", "references", "exponential", "logarithmic", "complete"]]
    finding = findings.reference_lists(table.attrs["fit"]) or "Their length does not change."
    return Content(data, finding, figure)


def _spectrum(study: Study) -> Content:
    table = study.patterns.spectrum
    require(len(table) >= 5, "A spectrum needs five years of publications.")
    figure, axes = new_plot("Year of the cited work", "Citations received")
    axes.fill_between(table["year"], table["citations"], color=BLUE, alpha=0.12, linewidth=0)
    axes.plot(table["year"], table["citations"], linewidth=1.3, label="Citations")
    excess: Style = {"color": RED, "linewidth": 1.1, "label": "Excess over the five-year median"}
    axes.plot(table["year"], table["excess"], **excess)
    axes.margins(y=0.05)
    # A few ancient works would otherwise take most of the axis.
    begun = table["year"][table["citations"].cumsum() > _UNDRAWN_SHARE * table["citations"].sum()]
    axes.set_xlim(
        min(begun.iloc[0], study.whole.network.first_year) - 1, table["year"].iloc[-1] + 1
    )
    axes.set_ylim(top=1.3 * table["citations"].max())
    axes.legend(loc="upper left")
    return Content(table, findings.spectrum(table.attrs["fit"]) or "No year stands out.", figure)


SECTION = Section(
    "growth",
    "Growth",
    "Only citations within the corpus are known, so its first years seem to cite little.",
    [
        Panel(
            "publications",
            "Publications",
            "Exponential growth is a straight line here; the fit is a Poisson regression.",
            partial(_counts, "publications"),
            after="1A",
        ),
        Panel(
            "citations",
            "Citations",
            "The citations made in each year, fitted in the same way.",
            partial(_counts, "citations"),
            after="6A",
        ),
        Panel(
            "reference-lists",
            "Reference lists",
            "References to works of the corpus, with the paper's two curves: an exponential in "
            "the year, and log(a·n + b) in the number n of publications so far.",
            _reference_lists,
            after="6B and 7",
        ),
        Panel(
            "spectrum",
            "Cited years",
            "A peak is a year with more works, or more cited ones, than the years around it.",
            _spectrum,
        ),
    ],
)
