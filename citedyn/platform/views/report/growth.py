"""Panels on how a corpus grows."""

from dataclasses import replace
from functools import partial

from citedyn.platform.stats import findings
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import YEAR, Axis
from citedyn.platform.views.report.charts.style import (
    DASHED,
    GREEN,
    INK,
    RED,
    Style,
)
from citedyn.platform.views.report.panel import Content, Panel, Section
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

_UNDRAWN_SHARE = 0.005
_TOO_SHORT = "A growth curve needs three complete years with {}."


def _counts(name: str, study: Study) -> Content:
    table = study.patterns.growth
    require(table[f"{name}_fit"].notna().any(), _TOO_SHORT.format(name))
    plot = Plot(YEAR, Axis(f"{name.capitalize()} in the year", log=True, whole=True))
    complete, partial_year = table[table["complete"]], table[~table["complete"]]
    plot.dots(complete["year"], complete[name], Style(name="Real"))
    if partial_year[name].any():
        hollow = Style(name="Partly covered year", size=5, hollow=True)
        plot.dots(partial_year["year"], partial_year[name], hollow)
    plot.line(table["year"], table[f"{name}_fit"], Style(INK, "Exponential fit"), guide=True)
    data = table[["year", name, f"{name}_fit", "complete"]]
    return Content(data, findings.growth_of(table.attrs["fit"], name), [plot])


def _reference_lists(study: Study) -> Content:
    table = study.patterns.growth
    require(table["exponential"].notna().any(), _TOO_SHORT.format("citations"))
    plot = Plot(YEAR, Axis("Mean references per publication", from_zero=True))
    complete = table[table["complete"]]
    plot.dots(complete["year"], complete["references"], Style(name="Real"))
    plot.line(table["year"], table["exponential"], Style(RED, "Exponential fit"), guide=True)
    logarithmic = Style(GREEN, "Logarithmic fit", dash=DASHED)
    plot.line(table["year"], table["logarithmic"], logarithmic, guide=True)
    data = table[["year", "publications", "references", "exponential", "logarithmic", "complete"]]
    finding = findings.reference_lists(table.attrs["fit"]) or "Their length does not change."
    return Content(data, finding, [plot])


def _spectrum(study: Study) -> Content:
    table = study.patterns.spectrum
    require(len(table) >= 5, "A spectrum needs five years of publications.")
    # A few ancient works would otherwise take most of the axis.
    begun = table["year"][table["citations"].cumsum() > _UNDRAWN_SHARE * table["citations"].sum()]
    years = [begun.iloc[0], study.whole.network.first_year, *table.attrs["fit"]["peak_years"]]
    drawn = table[table["year"] >= min(years)]
    plot = Plot(replace(YEAR, label="Year of the cited work"), Axis("Citations received"))
    plot.band(drawn["year"], 0, drawn["citations"], Style(opacity=0.12))
    plot.line(drawn["year"], drawn["citations"], Style(name="Citations", size=1.1))
    excess = Style(RED, "Excess over the five-year median", 0.9)
    plot.line(drawn["year"], drawn["excess"].clip(lower=0), excess)
    peaks = table[table["year"].isin(table.attrs["fit"]["peak_years"])]
    if len(peaks):
        plot.dots(peaks["year"], peaks["citations"], Style(RED, "Years that stand out"))
    return Content(table, findings.spectrum(table.attrs["fit"]) or "No year stands out.", [plot])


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
