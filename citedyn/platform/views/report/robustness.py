"""Panels on whether the CCM's results hold with other settings, tops and cohorts."""

from collections.abc import Collection
from functools import partial

import pandas as pd

from citedyn.platform.forecast.paper import REPEATS
from citedyn.platform.stats.comparison import Measured
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.style import (
    DASH_DOT,
    GREY,
    NETWORKS,
    OLIVE,
    PURPLE,
    SKY,
    Style,
)
from citedyn.platform.views.report.experiment_findings import MEASURES, findings
from citedyn.platform.views.report.experiments import (
    CURVES,
    EXPERIMENTS,
    Experiment,
)
from citedyn.platform.views.report.panel import Content, Panel, Section
from citedyn.platform.views.report.patterns import AXES, points
from citedyn.platform.views.report.prediction import error_plots
from citedyn.platform.views.report.simulations import RUNS
from citedyn.platform.views.report.study import Study

_VARIANT_COLOURS = (PURPLE, SKY, OLIVE)
_INTRODUCTION = (
    "“CCM” has the paper's settings: 128 dimensions (K), the offset c0 = 20, fitness and no "
    "aging. Each variant changes one of them and is fitted anew. For the patterns it draws every "
    f"citation {RUNS} times from its fitted places, and the curves are of the first run. Forecasts"
    f" follow the paper's protocol, in which {REPEATS} simulated runs are scored one by one, which"
    " adds noise that the LTCM's expected counts are spared. A difference whose 95% interval "
    "holds 0 is a tie. The intervals are over runs and over publications, and show neither the "
    "luck of the fit nor that of the cutoff."
)


def _content(experiment: Experiment, study: Study) -> Content:
    _, finding = findings(experiment, study)
    styles = {**NETWORKS, "Zero": Style(GREY, "Zero", dash=DASH_DOT)}
    variants = [name for name in experiment.rivals if name not in styles]
    styles |= {n: Style(colour, n) for n, colour in zip(variants, _VARIANT_COLOURS, strict=False)}
    draw = _forecasts if experiment.forecasts else _patterns
    data, plots = draw(experiment, study, styles)
    return Content(data, finding, plots)


def _patterns(
    experiment: Experiment, study: Study, styles: dict[str, Style]
) -> tuple[pd.DataFrame, list[Plot]]:
    measured: dict[str, Measured] = {}
    drawn, plots = {}, [Plot(*AXES[curve]) for curve in CURVES]
    for name in experiment.models:
        measured |= study.experiments.simulations(name).comparison.measured
    for plot, curve in zip(plots, CURVES, strict=True):
        for name, own in measured.items():
            x, y = points(curve, getattr(own, curve))
            plot.line(x, y, styles[name])
            drawn[curve, name] = pd.DataFrame({"x": x, "y": y})
    return pd.concat(drawn, names=["curve", "network"]).reset_index([0, 1]), plots


def _forecasts(
    experiment: Experiment, study: Study, styles: dict[str, Style]
) -> tuple[pd.DataFrame, list[Plot]]:
    errors, plots = study.experiments.yearly(experiment), []
    for measure in errors["measure"].unique():
        name = MEASURES[measure].format(experiment.percent).capitalize()
        plots += error_plots(errors, measure, name, styles)
    return errors, plots


def _panel(number: int, experiment: Experiment) -> Panel:
    explanation = (
        "Lower errors and a higher precision are better. The figures are means over the years."
        if experiment.forecasts
        else "A smaller distance is a curve nearer to the real one."
    )
    make = partial(_content, experiment)
    return Panel(f"robustness-{number}", experiment.title, explanation, make, str(number), True)


def section(numbers: Collection[int] = EXPERIMENTS) -> Section:
    return Section(
        "robustness",
        "Robustness of the CCM",
        _INTRODUCTION,
        [_panel(number, EXPERIMENTS[number]) for number in numbers],
    )
