"""The panel that follows a sleeping beauty's neighbourhood through time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.ndimage import gaussian_filter

from citedyn.platform.stats.measures.awakening import awakening_year
from citedyn.platform.stats.measures.beauty import beauty
from citedyn.platform.views.knowledge_map import principal_plane
from citedyn.platform.views.report.drawing import INK, PALE, Style, new_figure
from citedyn.platform.views.report.panel import Content
from citedyn.platform.views.report.patterns import named
from citedyn.platform.views.report.study import Study, require

FEWEST_POINTS = 10
_NEIGHBOURHOOD, _SNAPSHOTS, _LONGEST_WINDOW, _GRID = 3_000, 4, 5, 160


def awakening(study: Study) -> Content:
    """The neighbourhood of the greatest beauty, from its publication to its peak."""
    network, yearly = study.whole.network, study.patterns.yearly
    coefficients, awakenings = beauty(yearly), awakening_year(yearly)
    has_woken = ~np.isnan(awakenings)
    require(has_woken.any(), "No publication slept and then woke.")
    focal, linked = int(np.argmax(coefficients * has_woken)), np.flatnonzero(network.linked)
    require(len(linked) >= FEWEST_POINTS, "Too few publications are linked to draw this.")

    embedding = study.embedding(study.whole)
    count = min(_NEIGHBOURHOOD, max(len(linked) // 8, FEWEST_POINTS))
    others = linked[linked != focal]
    near = np.append(
        focal, others[np.argsort(-(embedding @ embedding[focal])[others])[: count - 1]]
    )
    data = study.whole.describe(near)
    data[["x", "y"]] = principal_plane(embedding[near])
    data["beauty"] = coefficients[near]
    data["sleeping_beauty"] = has_woken[near]
    data["cites_it"] = np.isin(near, network.citing[network.cited == focal])

    born, awoke = int(network.years[focal]), int(awakenings[focal])
    peak = born + int(yearly.peak_age[focal])
    window = int(np.clip((peak - born) // (_SNAPSHOTS - 1), 1, _LONGEST_WINDOW))
    ends = np.unique(np.linspace(born, peak, _SNAPSHOTS).round().astype(int))
    figure = new_figure(11, 3.5)
    _snapshots(list(figure.subplots(1, len(ends))), data, ends, window)
    handles, names = figure.axes[-1].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=3, facecolor=PALE)
    finding = (
        f"{named(data.iloc[0].to_dict())} has B = {coefficients[focal]:,.1f}. It awoke in "
        f"{awoke} and peaked in {peak}. Its {len(near):,} nearest works are drawn on two principal "
        "components."
    )
    return Content(data, finding, figure)


def _snapshots(frames: list[Axes], data: pd.DataFrame, ends: np.ndarray, window: int) -> None:
    reach = [(data[c].min() - pad, data[c].max() + pad) for c in "xy" for pad in [_margin(data[c])]]
    periods = [data[data["year"].between(end - window + 1, end)] for end in ends]
    for axes, end, period in zip(frames, ends, periods, strict=True):
        counts = np.histogram2d(period["x"], period["y"], _GRID, reach)[0]
        density = gaussian_filter(counts.T, _GRID / 14, mode="constant")
        image = axes.imshow(density, "viridis", origin="lower", extent=(*reach[0], *reach[1]))
        image.set(clim=(0, density.max() or 1), interpolation="none")
        rivals = data[1:][data["sleeping_beauty"][1:] & (data["year"][1:] <= end)]
        ring: Style = {"facecolors": "none", "edgecolors": "#ff5c5c", "linewidths": 0.9}
        axes.scatter(rivals["x"], rivals["y"], 16, label="Other sleeping beauties", **ring)
        citers = period[period["cites_it"]]
        dot: Style = {"edgecolors": INK, "linewidths": 0.4, "label": "Cites it in these years"}
        axes.scatter(citers["x"], citers["y"], 16, "white", **dot)
        star: Style = {"marker": "*", "edgecolors": INK, "label": "The sleeping beauty"}
        axes.scatter(data["x"][:1], data["y"][:1], 240, "white", **star)
        start = max(end - window + 1, data["year"].min())
        years = f"{start} to {end}" if start < end else str(end)
        axes.set(title=f"{years}: {len(period):,} new", aspect="auto")
        axes.set_axis_off()


def _margin(values: pd.Series) -> float:
    return float(0.12 * (values.max() - values.min()) + 1e-6)
