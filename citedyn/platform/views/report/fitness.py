"""Panels that repeat figures 1 to 4 of Golosovsky's paper, measured against predicted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from citedyn.platform.analysis.hawkes_figures import HawkesFigures
from citedyn.platform.forecast.careers import power_of
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import YEAR, Axis
from citedyn.platform.views.report.charts.style import (
    DASHED,
    GREY,
    INK,
    PALETTE,
    PINK,
    Style,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.study import Study

_BAND, _PREDICTED = Style(PINK, opacity=0.2), Style(PINK, "Predicted")
_MEASURED, _BAR = Style(name="Measured", size=4.5), Style(size=0.8)
# The ranges that the paper gives for physics in 1984, by the citations expected.
_PAPER = pd.DataFrame({"low": [3, 50, 700], "high": [20, 130, 1200]}, index=[10, 100, 1000])
_TOPICS, _YEARS_AROUND_PEAK, _LONGEST_NAME = 4, 12, 60
# A rank correlation of fewer points says nothing.
_LEAST_CORRELATED = 10


def _growth(figures: HawkesFigures) -> Content:
    table = figures.citations_by_fitness()
    fitness, years = table["fitness"], table["years"].iloc[0]
    plot = Plot(Axis("Fitness", log=True), Axis(f"Citations in {years} years + 1", log=True))
    plot.band(fitness, table["predicted_low"] + 1, table["predicted_high"] + 1, _BAND)
    plot.line(fitness, table["predicted"] + 1, _PREDICTED)
    plot.segments((fitness, fitness), (table["measured_low"] + 1, table["measured_high"] + 1), _BAR)
    plot.dots(fitness, table["measured"] + 1, _MEASURED)
    return Content(table, _powers("Citations grow as fitness", table, "fitness"), [plot])


def _spread(figures: HawkesFigures) -> Content:
    table = figures.spread()
    expected, years = table["expected"], table["years"].iloc[0]
    y = Axis(f"Citations in {years} years + 1", log=True)
    plot = Plot(Axis("Citations expected", log=True), y)
    plot.band(expected, table["low"] + 1, table["high"] + 1, replace(_BAND, name="Middle 80%"))
    plot.line(expected, table["median"] + 1, Style(PINK, "Median"))
    his = (_PAPER["low"] + 1, _PAPER["high"] + 1)
    plot.segments((_PAPER.index, _PAPER.index), his, Style(INK, "Physics, 1984"))
    ranges = [
        f"{row.low:,.0f} to {row.high:,.0f} where {row.expected:,.0f} are expected"
        for row in table[expected.isin(_PAPER.index)].itertuples()
    ]
    finding = (
        f"In the model, four in five publications collect {'; '.join(ranges)}. The expected number "
        f"grows as fitness to the power {power_of(table['fitness'], table['mean']):.2f}, where a "
        "linear model has 1."
    )
    return Content(table, finding, [plot])


def _distributions(figures: HawkesFigures) -> Content:
    table = figures.distributions()
    x = f"Citations in {table['years'].iloc[0]} years"
    plot = Plot(Axis(x, log=True), Axis("Share with at least as many", from_zero=True))
    # Every other class, from the fittest down, keeps the curves apart.
    for colour, fitness in zip(PALETTE, table["fitness"].unique()[::-2], strict=False):
        rows = table[table["fitness"] == fitness]
        plot.line(rows["citations"], rows["predicted"], Style(colour, f"Fitness {fitness:.3g}"))
        plot.dots(rows["citations"], rows["measured"], Style(colour, size=4))
    gaps = (table["measured"] - table["predicted"]).abs().groupby(table["fitness"]).max()
    finding = (
        f"The widest gap between the measured and the predicted share is {gaps.median():.2f} in "
        f"the median class, and {gaps.max():.2f} in the worst, of fitness {gaps.idxmax():.3g}."
    )
    return Content(table, finding, [plot])


def _direct(figures: HawkesFigures) -> Content:
    table = figures.direct_by_total()
    total = table["citations"]
    plot = Plot(Axis("Citations in three years", log=True), Axis("Direct ones", log=True))
    plot.line(total, total, Style(GREY, "If all were direct", 1, DASHED))
    plot.line(total, table["predicted"], _PREDICTED)
    plot.dots(total, table["measured"], _MEASURED)
    return Content(table, _powers("Direct citations grow as all", table, "citations"), [plot])


def _timeliness(figures: HawkesFigures) -> Content:
    table, plots = figures.fitness_by_timeliness(), []
    peaks = table.groupby("topic")["predicted"].agg(["max", "size"])
    # A topic with a year or two has no course to show.
    hottest = peaks.assign(size=peaks["size"].clip(upper=5)).nlargest(_TOPICS, ["size", "max"])
    for topic in hottest.index:
        rows = table[table["topic"] == topic]
        peak = rows["year"].iloc[rows["predicted"].argmax()]
        rows = rows[(rows["year"] - peak).abs() <= _YEARS_AROUND_PEAK]
        years, measured, error = rows["year"], rows["measured"], rows["standard_error"]
        title = short(rows["name"].iloc[0], _LONGEST_NAME)
        plots.append(plot := Plot(YEAR, Axis("Fitness", from_zero=True), title, height=110))
        plot.line(years, rows["predicted"], _PREDICTED)
        plot.segments((years, years), ((measured - error).clip(0), measured + error), _BAR)
        plot.dots(years, measured, _MEASURED)
    ranks = table[["measured", "predicted"]].corr("spearman", _LEAST_CORRELATED).to_numpy()[0, 1]
    finding = (
        f"Over {len(table):,} years of topics, the two have a rank correlation of {ranks:.2f}."
    )
    return Content(table, "Too few years to correlate." if pd.isna(ranks) else finding, plots)


def _powers(subject: str, table: pd.DataFrame, x: str) -> str:
    measured, predicted = (power_of(table[x], table[y]) for y in ("measured", "predicted"))
    if pd.isna(measured + predicted):
        return "Too few classes are cited to fit a power law."
    return f"{subject} to the power {measured:.2f}, where the model predicts {predicted:.2f}."


def _fill(draw: Callable[[HawkesFigures], Content], study: Study) -> Content:
    content = draw(study.hawkes_figures)
    return replace(content, finding=sentences(content.finding, study.bound))


SECTION = Section(
    "fitness",
    "Fitness and chance",
    "The figures of Golosovsky's Prediction of citation dynamics of individual papers, under his "
    "stochastic model as fitted to the corpus. Fitness is read from the direct citations of the "
    "first three years, and 1 is average. The model has seen the citations that it is compared "
    "with, so agreement shows that it describes them, and is no test of forecasts.",
    [
        Panel(
            "fitness-growth",
            "Citations by fitness",
            "His figure 1a. Bars and band hold the middle 80%. Estimates of fitness lean towards "
            "the average, which steepens both curves.",
            partial(_fill, _growth),
        ),
        Panel(
            "spread",
            "Equal fitness, unequal outcomes",
            "His figure 1b: what publications of exactly the same fitness collect, which only a "
            "model can know. The bars are the ranges that he found.",
            partial(_fill, _spread),
        ),
        Panel(
            "fitness-outcomes",
            "The distribution of outcomes",
            "His figure 2, for classes of fitness. Dots are measured, and lines predicted.",
            partial(_fill, _distributions),
        ),
        Panel(
            "direct",
            "Direct citations",
            "His figure 3. A citation is direct unless the citing work cites an earlier citer too.",
            partial(_fill, _direct),
        ),
        Panel(
            "timeliness",
            "The head start of a growing topic",
            "His figure 4, for the topics that grew fastest, around that time: each year's mean "
            "fitness with its standard error, and what the topic's growth alone predicts.",
            partial(_fill, _timeliness),
            wide=True,
        ),
    ],
)
