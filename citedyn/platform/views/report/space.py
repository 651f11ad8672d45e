"""Panels on the knowledge space that the CCM learns."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from citedyn.platform.views.report.awakening import FEWEST_POINTS, awakening
from citedyn.platform.views.report.drawing import (
    PALE,
    PALETTE,
    new_figure,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.radius import radius
from citedyn.platform.views.report.study import Study, require


def _map(by: str, study: Study) -> Content:
    places = study.map
    require(len(places) >= FEWEST_POINTS, "Too few publications are linked to make a map.")
    require(places[by].notna().any(), f"The publications have no {by}.")
    require(places[by].nunique() > 1, f"The publications all have the same {by}.")
    figure = new_figure(height=5.4)
    axes = figure.add_subplot(aspect="equal", adjustable="datalim")
    axes.set_axis_off()
    axes.margins(0.02)
    weight = np.sqrt(places["citations"].to_numpy(float) + 1)
    area = np.minimum(weight / weight.mean(), 8) * min(300 / np.sqrt(len(places)), 30)
    dots = partial(axes.scatter, places["x"], places["y"], area, linewidths=0, rasterized=True)
    if by == "year":
        years = dots(c=places["year"].to_numpy(float), cmap="viridis", alpha=0.85)
        years.set_clim(vmin=places["year"].quantile(0.01))  # a few old works would take the scale
        ticks = MaxNLocator(6, integer=True, steps=[1, 2, 5, 10])
        figure.colorbar(
            years, location="bottom", shrink=0.7, aspect=35, label="Year", ticks=ticks, extend="min"
        )
    else:
        groups = places[by].value_counts().index[: len(PALETTE)]
        rank = groups.get_indexer(places[by])
        dots(c=np.array([*PALETTE, PALE])[rank], alpha=0.85)
        names = [_group_name(places[rank == i], by) for i in range(len(groups))]
        colours = [*PALETTE[: len(names)], PALE]
        names += ["Other or none"] * bool((rank < 0).any())
        keys = [Line2D([], [], linestyle="", marker="o", color=c) for c in colours[: len(names)]]
        figure.legend(
            keys, names, loc="outside lower center", ncols=2, fontsize=9, handletextpad=0.1
        )
    finding = sentences(
        f"{len(places):,} of {len(study.whole.corpus):,} publications; larger dots are cited more.",
        "Those without a link that the fit could use have no place, and are left out."
        * (not study.whole.network.linked.all()),
        "A community is named after its most cited member here." if by == "community" else "",
    )
    return Content(places, finding, figure)


def _group_name(members: pd.DataFrame, by: str) -> str:
    leader = members.loc[members["citations"].idxmax()]
    if by != "community":
        return short(leader[by], 30)
    return short(leader["title"] if isinstance(leader["title"], str) else leader["id"], 30)


SECTION = Section(
    "space",
    "The knowledge space",
    "The CCM gives each publication a place, near the works that it cites and is cited by. "
    "A map keeps near neighbours together; its axes and long distances mean nothing.",
    [
        *(
            Panel(f"map-{by}", f"Map by {by}", explanation, partial(_map, by), after="3A")
            for by, explanation in {
                "community": "Colours are communities by modularity, found without the model.",
                "year": "Whether periods have regions of their own.",
                "venue": "Whether journals or courts have regions of their own.",
                "field": "Whether fields or jurisdictions have regions of their own.",
            }.items()
        ),
        Panel(
            "radius",
            "Citation radius",
            "How far references lie from the citing work, in places that were fitted to those "
            "very references. Fitting bends the trend, so it does not measure specialisation; the "
            "CCM's curves show by how much. PAM's network has no communities.",
            radius,
            after="8",
            simulated=True,
        ),
        Panel(
            "awakening",
            "A sleeping beauty's neighbourhood through time",
            "Yellow marks where each period's new works are densest. Works that cite the beauty "
            "were placed near it for that reason, so this shows its awakening and not the cause.",
            awakening,
            after="3B",
            wide=True,
        ),
    ],
)
