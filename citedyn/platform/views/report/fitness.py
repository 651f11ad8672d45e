"""Panels that repeat figures 1 to 4 of Golosovsky's paper, measured against predicted."""

from collections.abc import Callable
from functools import partial
from typing import cast

import pandas as pd

from citedyn.platform.analysis.hawkes_figures import HawkesFigures
from citedyn.platform.forecast.careers import power_of
from citedyn.platform.models.hawkes import Hawkes
from citedyn.platform.views.report.drawing import (
    BLUE,
    GREY,
    INK,
    PALETTE,
    PINK,
    Style,
    dots,
    label,
    new_figure,
    new_plot,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.study import Study, refusals_as_reasons

_BAND: Style = {"color": PINK, "alpha": 0.2, "linewidth": 0}
_PREDICTED: Style = {"color": PINK, "label": "Predicted"}
# The ranges that the paper gives for physics in 1984, by the citations expected.
_PAPER = pd.DataFrame({"low": [3, 50, 700], "high": [20, 130, 1200]}, index=[10, 100, 1000])
_TOPICS, _YEARS_AROUND_PEAK = 4, 12
# A rank correlation of fewer points says nothing.
_LEAST_CORRELATED = 10


def _growth(figures: HawkesFigures) -> Content:
    table = figures.citations_by_fitness()
    fitness, years = table["fitness"], table["years"].iloc[0]
    figure, axes = new_plot("Fitness", f"Citations in {years} years + 1", log="xy")
    axes.fill_between(fitness, table["predicted_low"] + 1, table["predicted_high"] + 1, **_BAND)
    axes.plot(fitness, table["predicted"] + 1, **_PREDICTED)
    axes.vlines(fitness, table["measured_low"] + 1, table["measured_high"] + 1, BLUE, linewidth=1)
    axes.plot(fitness, table["measured"] + 1, **dots(label="Measured"))
    axes.legend(loc="upper left")
    return Content(table, _powers("Citations grow as fitness", table, "fitness"), figure)


def _spread(figures: HawkesFigures) -> Content:
    table = figures.spread()
    expected, years = table["expected"], table["years"].iloc[0]
    figure, axes = new_plot("Citations expected", f"Citations in {years} years + 1", log="xy")
    axes.fill_between(expected, table["low"] + 1, table["high"] + 1, label="Middle 80%", **_BAND)
    axes.plot(expected, table["median"] + 1, color=PINK, label="Median")
    axes.vlines(_PAPER.index, _PAPER["low"] + 1, _PAPER["high"] + 1, INK, label="Physics, 1984")
    axes.legend(loc="upper left")
    ranges = [
        f"{row.low:,.0f} to {row.high:,.0f} where {row.expected:,.0f} are expected"
        for row in table[expected.isin(_PAPER.index)].itertuples()
    ]
    finding = (
        f"In the model, four in five publications collect {'; '.join(ranges)}. The expected number "
        f"grows as fitness to the power {power_of(table['fitness'], table['mean']):.2f}, where a "
        "linear model has 1."
    )
    return Content(table, finding, figure)


def _distributions(figures: HawkesFigures) -> Content:
    table = figures.distributions()
    x = f"Citations in {table['years'].iloc[0]} years"
    figure, axes = new_plot(x, "Share with at least as many", log="x")
    # Every other class, from the fittest down, keeps the curves apart.
    for color, fitness in zip(PALETTE, table["fitness"].unique()[::-2], strict=False):
        rows = table[table["fitness"] == fitness]
        axes.plot(rows["citations"], rows["predicted"], color=color, label=f"{fitness:.3g}")
        axes.plot(rows["citations"], rows["measured"], **dots(color=color))
    figure.legend(title="Fitness", loc="outside right upper")
    gaps = (table["measured"] - table["predicted"]).abs().groupby(table["fitness"]).max()
    finding = (
        f"The widest gap between the measured and the predicted share is {gaps.median():.2f} in "
        f"the median class, and {gaps.max():.2f} in the worst, of fitness {gaps.idxmax():.3g}."
    )
    return Content(table, finding, figure)


def _direct(figures: HawkesFigures) -> Content:
    table = figures.direct_by_total()
    total = table["citations"]
    figure, axes = new_plot("Citations in three years", "Direct ones", log="xy")
    axes.plot(total, total, color=GREY, linestyle="--", linewidth=1, label="If all were direct")
    axes.plot(total, table["predicted"], **_PREDICTED)
    axes.plot(total, table["measured"], **dots(label="Measured"))
    axes.legend(loc="upper left")
    return Content(table, _powers("Direct citations grow as all", table, "citations"), figure)


def _timeliness(figures: HawkesFigures) -> Content:
    table, figure = figures.fitness_by_timeliness(), new_figure(height=4.4)
    peaks = table.groupby("topic")["predicted"].agg(["max", "size"])
    # A topic with a year or two has no course to show.
    hottest = peaks.assign(size=peaks["size"].clip(upper=5)).nlargest(_TOPICS, ["size", "max"])
    for place, topic in enumerate(hottest.index):
        rows = table[table["topic"] == topic]
        peak = rows["year"].iloc[rows["predicted"].argmax()]
        rows = rows[(rows["year"] - peak).abs() <= _YEARS_AROUND_PEAK]
        axes = label(figure.add_subplot(2, 2, place + 1), "", "" if place % 2 else "Fitness")
        axes.plot(rows["year"], rows["predicted"], marker=".", markersize=3, **_PREDICTED)
        points = dots(label="Measured", elinewidth=0.8, markersize=2.5)
        axes.errorbar(rows["year"], rows["measured"], rows["standard_error"], **points)
        axes.set_title(short(rows["name"].iloc[0], 28), fontsize=9)
        axes.set_ylim(bottom=0)
        axes.locator_params("x", nbins=3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    ranks = table[["measured", "predicted"]].corr("spearman", _LEAST_CORRELATED).to_numpy()[0, 1]
    finding = (
        f"Over {len(table):,} years of topics, the two have a rank correlation of {ranks:.2f}."
    )
    return Content(table, "Too few years to correlate." if pd.isna(ranks) else finding, figure)


def _powers(subject: str, table: pd.DataFrame, x: str) -> str:
    measured, predicted = (power_of(table[x], table[y]) for y in ("measured", "predicted"))
    if pd.isna(measured + predicted):
        return "Too few classes are cited to fit a power law."
    return f"{subject} to the power {measured:.2f}, where the model predicts {predicted:.2f}."


def _fill(draw: Callable[[HawkesFigures], Content], study: Study) -> Content:
    selection = study.modelled
    model = cast(Hawkes, study.model("hawkes", selection))
    with refusals_as_reasons():
        past = selection.until(selection.network.last_complete_year)
        content = draw(HawkesFigures(past, model, study.seed))
    return Content(content.data, sentences(content.finding, study.bound), content.figure)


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
        ),
    ],
)
