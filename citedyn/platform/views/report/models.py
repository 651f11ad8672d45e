"""Panels that set simulated curves beside the real ones."""

from dataclasses import replace
from functools import partial

import pandas as pd

from citedyn.platform.stats.comparison import REAL, SURGE
from citedyn.platform.views.report.charts.style import (
    NETWORKS,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.patterns import curve_plot, points
from citedyn.platform.views.report.simulations import NEW_PLACES, RUNS
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import closest, recency

_CURVES = ("degrees", "attachment", "aging", "beauty")


def _compare(curve: str, study: Study) -> Content:
    comparison, runs = study.simulations.comparison, study.simulations.runs[curve]
    distances = study.simulations.scores[curve].drop(REAL).dropna()
    plot = curve_plot(curve, getattr(comparison.measured[REAL], curve))
    for name, measured in comparison.measured.items():
        x, y = points(curve, getattr(measured, curve))
        text = f"{name}: {distances[name]:.2f}" if name in distances else name
        plot.line(x, y, replace(NETWORKS[name], name=text if len(x) else f"{name}: none"))
    aging_term = study.ccm.settings["aging"]
    finding = sentences(
        f"For publications with {comparison.aging_level} citations." if curve == "aging" else "",
        closest(runs),
        recency(runs, aging_term) if curve == "aging" else "",
        study.bound,
    )
    return Content(comparison.table(curve), finding, [plot])


def _scores(study: Study) -> Content:
    scores, comparison = study.simulations.scores, study.simulations.comparison
    fitted_kappa = study.ccm.parameters["kappa"]
    counts = scores.round().astype("Int64")
    shown = {
        "Network": scores.index,
        "With a high B": counts["sleeping_beauties"],
        "Of them, surging": counts["surging"],
        "Median age": counts["median_age"],
    }
    for curve in _CURVES:
        shown[f"Distance: {curve}"] = scores[curve].drop(REAL).reindex(scores.index)
    finding = sentences(
        f"A high beauty coefficient B is one above {comparison.beauty_threshold:,.1f}, which at "
        "most one real publication in a hundred has. That alone makes no sleeping beauty, since a "
        f"lone citation at a great age can give it, so those that surged to {SURGE} in a year are "
        f"counted too. The median age is that at the next citation after {comparison.aging_level}.",
        f"The CCM draws with its fitted kappa of {fitted_kappa:.1f}, and in new places with "
        f"{study.new_kappa.result():.1f}, which was chosen to give the real citation radius.",
        study.bound,
    )
    return Content(scores.reset_index(), finding, shown=pd.DataFrame(shown))


SECTION = Section(
    "models",
    "Does a model explain them?",
    "Preferential attachment (PAM), the long-term citation model (LTCM) and the community "
    "citation model (CCM) were each fitted, and then drew every citation again, with the real "
    "years and reference counts. PAM has one number for the corpus, LTCM three for each "
    "publication and the CCM a whole vector, all learned from the citations that they imitate. So "
    "a close curve shows that a model can hold a pattern, and not that it explains or predicts it. "
    f"“{NEW_PLACES}” is the test of that: it keeps only the CCM's few global parameters, and draws "
    f"each publication's place and fitness anew. Numbers are means of {RUNS} runs and curves are "
    "of the first. Distances that differ by no more than the runs do are a tie.",
    [
        Panel(
            "model-degrees",
            "Citations per publication",
            "The legend gives each distance: the mean gap from the real curve in powers of ten, "
            "so that 0.3 is a factor of two.",
            partial(_compare, "degrees"),
            simulated=True,
        ),
        Panel(
            "model-attachment",
            "Preferential attachment",
            "Every model has it built in; what can differ is the slope.",
            partial(_compare, "attachment"),
            simulated=True,
            after="2B",
        ),
        Panel(
            "model-aging",
            "Aging",
            "Whether recent works are favoured as in reality; the distance is the "
            "Kolmogorov-Smirnov statistic, from 0 to 1.",
            partial(_compare, "aging"),
            simulated=True,
            after="2C",
        ),
        Panel(
            "model-beauty",
            "Delayed recognition",
            "A curve below the real one has too few works with a high B, and one above too many.",
            partial(_compare, "beauty"),
            simulated=True,
            after="2D",
        ),
        Panel(
            "model-scores",
            "The models in numbers",
            "A smaller distance is a closer match to the real corpus.",
            _scores,
            simulated=True,
            wide=True,
        ),
    ],
)
