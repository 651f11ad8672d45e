"""Panels on how far citations can be foreseen."""

from functools import partial

import pandas as pd

from citedyn.platform.views.report.bounds import MOST_FOR_CCM_FORECASTS
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import (
    DASH_DOT,
    DASHED,
    GREY,
    INK,
    NETWORKS,
    PINK,
    SKY,
    Style,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import leaders

_FORECASTERS = {
    "default": Style(INK, "Default forecast"),
    "zero": Style(SKY, "Zero", dash=DASHED),
    "recent": Style(GREY, "Recent rate", dash=DASH_DOT),
    "hawkes": Style(PINK, "Hawkes"),
    **{name.lower(): NETWORKS[name] for name in ("CCM", "LTCM", "PAM")},
}
_WITHOUT_CCM = (
    f"The CCM is left out above {MOST_FOR_CCM_FORECASTS:,} publications, where its simulations "
    "take minutes; the backtest command scores it."
)


def _errors(measure: str, study: Study) -> Content:
    table = study.prediction_errors.query("measure == @measure").dropna(subset="value")
    scored = who_was_scored(study.prediction_errors)
    y = "Share of the top tenth named" if measure == "precision" else "Mean error in log(1 + count)"
    plots = error_plots(study.prediction_errors, measure, y, _FORECASTERS)
    finding = sentences(
        scored,
        best_forecasters(study.prediction_errors, measure),
        "" if study.forecasts_with_ccm else _WITHOUT_CCM,
        study.bound,
    )
    return Content(table, finding, plots)


def who_was_scored(errors: pd.DataFrame) -> str:
    """From `prediction_errors`, if they are enough to be shown."""
    about = errors.attrs
    require(about["publications"] >= 30, "Fewer than 30 publications of one year can be tested.")
    return (
        f"For the {about['publications']:,} publications of {about['cohort']} with "
        f"{about['least_citations']} or more citations by {about['cutoff']}."
    )


def error_plots(errors: pd.DataFrame, measure: str, y: str, styles: dict[str, Style]) -> list[Plot]:
    """One measure of `prediction_errors`: year by year, and each mean with its own interval."""
    years = Plot(Axis(f"Years after {errors.attrs['cutoff']}", whole=True), Axis(y, from_zero=True))
    for name, rows in errors[errors["measure"] == measure].groupby("forecaster", sort=False):
        years.line(rows["years_ahead"], rows["value"], styles[str(name)])
    means = errors.attrs["means"][measure]
    ranked = sorted(means, key=lambda name: means[name].value, reverse=measure == "precision")
    names = Axis("Best first", names=[styles[name].name for name in ranked])
    intervals = Plot(Axis("Mean over the years, with 95% interval"), names)
    for row, name in enumerate(ranked):
        (value, low, high), colour = means[name], styles[name].colour
        intervals.segments((low, high), (row, row), Style(colour))
        intervals.dots(value, row, Style(colour, size=6))
    return [years, intervals]


def best_forecasters(errors: pd.DataFrame, measure: str) -> str:
    """From `prediction_errors`. A forecast of no citations is always given, as the bar to pass."""
    labels = {name: style.name for name, style in _FORECASTERS.items()}
    means = errors[errors["measure"] == measure].groupby("forecaster", sort=False)["value"].mean()
    tied, is_error = errors.attrs["tied"][measure], measure != "precision"
    ranked = means.sort_values(ascending=is_error, kind="stable").rename(labels)
    title = "the lowest mean error" if is_error else "the highest mean share"
    verdict = leaders(ranked, [labels[name] for name in tied], title)
    bar = f"A forecast of no citations gives {means['zero']:.2f}."
    return sentences(verdict, "" if labels["zero"] in verdict else bar)


SECTION = Section(
    "prediction",
    "Prediction",
    "Each forecaster sees the corpus up to a cutoff. As in the paper, PAM and the CCM are also "
    "told how many publications and references follow, place them uniformly, and are scored run by "
    "run, which adds noise that the others are spared. Zero forecasts no citations at all. Bars "
    "are 95% bootstrap intervals over publications, and a tie is a paired difference whose "
    "interval holds 0; neither shows the luck of the one cutoff. Where most years bring no "
    "citation a low yearly error says little, so the backtest command also scores the total.",
    [
        Panel(
            "errors",
            "Error of yearly forecasts",
            "How far each year's forecast is from the citations that came; lower is better.",
            partial(_errors, "error"),
            after="4A",
            wide=True,
        ),
        Panel(
            "top-errors",
            "Error for the most cited",
            "The same for the tenth that came to be cited most. Choosing them by their outcome "
            "favours forecasts that run high.",
            partial(_errors, "top_error"),
            after="4B",
            wide=True,
        ),
        Panel(
            "precision",
            "Naming the most cited",
            "How much of each year's top tenth is foreseen; guessing gives 0.1.",
            partial(_errors, "precision"),
            after="4C",
            wide=True,
        ),
    ],
)
