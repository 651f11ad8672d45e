"""The panel on the citation radius, with a check of the fit where the truth is known."""

from collections.abc import Mapping
from concurrent.futures import Executor

import pandas as pd

from citedyn.platform.analysis.radius_matching import fitted_positions
from citedyn.platform.models.ccm import CCM
from citedyn.platform.network import Network
from citedyn.platform.stats import findings
from citedyn.platform.stats.comparison import REAL
from citedyn.platform.stats.curves import radius_curve, radius_trend
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import YEAR, Axis
from citedyn.platform.views.report.charts.style import (
    DASHED,
    DOTTED,
    GREEN,
    GREY,
    INK,
    RED,
    Style,
)
from citedyn.platform.views.report.panel import Content, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

_REFITTED, _WHOLE = "CCM, fitted again", "Whole corpus"
_LINES = {
    REAL: Style(INK, REAL, 1.5),
    "CCM": Style(RED, "Drawn again by the CCM: true", 1),
    _REFITTED: Style(RED, "The same, as fitted", 1, DASHED),
    "PAM": Style(GREEN, "PAM's network, as fitted", 1, DOTTED),
    _WHOLE: Style(GREY, "Real, fitted to all years", 1),
}


def radius(study: Study) -> Content:
    network, ccm = study.modelled.network, study.ccm
    require(len(set(network.citation_years)) > 2, "A trend needs three years with citations.")
    drawn = {name: study.simulations.drawn[name][0].result() for name in ("CCM", "PAM")}
    curves = radius_curves(network, ccm, drawn, study.pool)
    if study.bound:
        curves[_WHOLE] = radius_curve(study.whole.network, study.embedding(study.whole))
    plot = Plot(YEAR, Axis("Mean cosine distance to references", from_zero=True))
    for name, curve in curves.items():
        plot.line(curve["year"], curve["radius"], _LINES[name])
    data = pd.concat(curves, names=["network"]).reset_index(0)
    return Content(data, sentences(checked_trend(curves), study.bound), [plot])


def radius_curves(
    network: Network, ccm: CCM, drawn: Mapping[str, Network], pool: Executor
) -> dict[str, pd.DataFrame]:
    """`drawn["CCM"]` came from the places of `ccm`, so its true radius is known."""

    def as_fitted(other: Network) -> pd.DataFrame:
        return radius_curve(other, fitted_positions(other, ccm))

    refitted, without_communities = pool.map(as_fitted, (drawn["CCM"], drawn["PAM"]))
    return {
        REAL: radius_curve(network, ccm.arrays["ccm_embedding"]),
        "CCM": radius_curve(drawn["CCM"], ccm.arrays["ccm_embedding"]),
        _REFITTED: refitted,
        "PAM": without_communities,
    }


def checked_trend(curves: dict[str, pd.DataFrame]) -> str:
    real, true, refitted = (radius_trend(curves[name]) or {} for name in (REAL, "CCM", _REFITTED))
    return (
        f"{findings.radius(real)} That changes by {real['per_decade']:+.3f} a decade. Citations "
        "drawn again, with the same preference for near works in every year, have a true change "
        f"of {true['per_decade']:+.3f}, which is fitted as {refitted['per_decade']:+.3f}."
    )
