"""Panels on whether the CCM's results hold with other settings, tops and cohorts."""

from collections.abc import Collection
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from citedyn.platform.forecast.paper import REPEATS
from citedyn.platform.stats.comparison import Measured
from citedyn.platform.views.report.drawing import (
    GREY,
    NETWORKS,
    OLIVE,
    PURPLE,
    SKY,
    Style,
    label,
    new_figure,
)
from citedyn.platform.views.report.experiment_findings import MEASURES, findings
from citedyn.platform.views.report.experiments import (
    CURVES,
    EXPERIMENTS,
    Experiment,
)
from citedyn.platform.views.report.panel import Content, Panel, Section
from citedyn.platform.views.report.patterns import AXES, points
from citedyn.platform.views.report.prediction import draw_years
from citedyn.platform.views.report.simulations import RUNS
from citedyn.platform.views.report.study import Study

_VARIANT_COLOURS = (PURPLE, SKY, OLIVE)
_SIZE = (11.5, 3.7)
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
    figure = new_figure(*_SIZE)
    styles = {**NETWORKS, "Zero": {"color": GREY, "linestyle": "-."}}
    variants = [name for name in experiment.rivals if name not in styles]
    styles |= {name: {"color": c} for name, c in zip(variants, _VARIANT_COLOURS, strict=False)}
    styles = {name: style | {"label": name} for name, style in styles.items()}
    draw = _draw_forecasts if experiment.forecasts else _draw_patterns
    data = draw(figure, experiment, study, styles)
    lines, names = figure.axes[0].get_legend_handles_labels()
    figure.legend(lines, names, loc="outside lower center", ncols=len(names))
    return Content(data, finding, figure)


def _draw_patterns(
    figure: Figure, experiment: Experiment, study: Study, styles: dict[str, Style]
) -> pd.DataFrame:
    measured: dict[str, Measured] = {}
    drawn = {}
    for name in experiment.models:
        measured |= study.experiments.simulations(name).comparison.measured
    for axes, curve in zip(figure.subplots(1, len(CURVES)), CURVES, strict=True):
        for name, own in measured.items():
            x, y = points(curve, getattr(own, curve))
            axes.plot(x, y, marker="o" if len(x) == 1 else "", **styles[name])
            drawn[curve, name] = pd.DataFrame({"x": x, "y": y})
        across, up, log = AXES[curve]
        has_points = any(len(line.get_xydata()) for line in axes.lines)
        label(axes, across, up, log if has_points else "")
    return pd.concat(drawn, names=["curve", "network"]).reset_index([0, 1])


def _draw_forecasts(
    figure: Figure, experiment: Experiment, study: Study, styles: dict[str, Style]
) -> pd.DataFrame:
    errors = study.experiments.yearly(experiment)
    measures = errors.groupby("measure", sort=False)
    for axes, (measure, rows) in zip(figure.subplots(1, len(measures)), measures, strict=True):
        name = MEASURES[str(measure)].format(experiment.percent).capitalize()
        draw_years(label(axes, f"Years after {errors.attrs['cutoff']}", name), rows, styles)
    return errors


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
