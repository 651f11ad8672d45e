"""Panels on the knowledge space that the CCM learns."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.views.report.awakening import FEWEST_POINTS, awakening
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import (
    PALE,
    PALETTE,
    VIRIDIS,
    WIDTH,
    Style,
    short,
)
from citedyn.platform.views.report.panel import Content, Panel, Section, sentences
from citedyn.platform.views.report.radius import radius
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

_MAP_HEIGHT = 300
_MARGIN = 1.04
_DOT_SIZES = 5
_LONGEST_NAME = 80


def _map(by: str, study: Study) -> Content:
    places, column = study.map, TOPIC if by == "community" else by
    require(len(places) >= FEWEST_POINTS, "Too few publications are linked to make a map.")
    require(places[column].notna().any(), f"The publications have no {column}.")
    require(places[column].nunique() > 1, f"The publications all have the same {column}.")
    plot = _frame(places)
    # A dot's area follows the root of its citations, in a few steps.
    weight = (places["citations"].to_numpy(float) + 1) ** 0.25
    step = np.minimum(np.round(2 * weight / weight.mean()), _DOT_SIZES) / 2
    sizes = step * min(19 / len(places) ** 0.25, 6)
    groups = _periods(places["year"]) if by == "year" else _largest(places[column])
    for style in groups:  # the legend begins with the largest, and grey lies beneath the colours
        plot.dots([], [], style)
    for style, members in sorted(groups.items(), key=lambda group: group[0].colour != PALE):
        for size in np.unique(sizes[members]):
            drawn = places[members & (sizes == size)]
            plot.dots(drawn["x"], drawn["y"], replace(style, size=size, opacity=0.85))
    finding = sentences(
        f"{len(places):,} of {len(study.whole.corpus):,} publications; larger dots are cited more.",
        "Those without a link that the fit could use have no place, and are left out."
        * (not study.whole.network.linked.all()),
    )
    naming = ["id", "title"] if column == TOPIC else ["id"]  # titles would double the file's size
    return Content(places[[*naming, "citations", column, "x", "y"]].round(4), finding, [plot])


def _frame(places: pd.DataFrame) -> Plot:
    """Around the places, with the same scale in both directions."""
    low, high = places[["x", "y"]].agg(["min", "max"]).to_numpy()
    size = np.array([WIDTH, _MAP_HEIGHT])
    half = _MARGIN * size * ((high - low) / size).max() / 2
    x, y = (Axis(reach=(c - h, c + h)) for c, h in zip((low + high) / 2, half, strict=True))
    return Plot(x, y, height=_MAP_HEIGHT)


def _periods(years: pd.Series) -> dict[Style, np.ndarray]:
    """Runs of years with about as many publications each."""
    period = np.searchsorted(years.quantile(np.linspace(0, 1, len(VIRIDIS) + 1)[1:-1]), years)
    groups = {}
    for number in np.unique(period):
        first, last = years[period == number].agg(["min", "max"])
        name = f"{first} to {last}" if first < last else str(first)
        groups[Style(VIRIDIS[number], name)] = period == number
    return groups


def _largest(names: pd.Series) -> dict[Style, np.ndarray]:
    largest = names.value_counts().index[: len(PALETTE)]
    rank = largest.get_indexer(pd.Index(names))
    styles = [Style(PALETTE[i], short(name, _LONGEST_NAME)) for i, name in enumerate(largest)]
    others = {Style(PALE, "Other or none"): rank < 0} if (rank < 0).any() else {}
    return {style: rank == i for i, style in enumerate(styles)} | others


SECTION = Section(
    "space",
    "The knowledge space",
    "The CCM gives each publication a place, near the works that it cites and is cited by. "
    "A map keeps near neighbours together; its axes and long distances mean nothing.",
    [
        *(
            Panel(
                f"map-{by}",
                f"Map by {TOPIC if by == 'community' else by}",
                explanation,
                partial(_map, by),
                after="3A",
            )
            for by, explanation in {
                "community": "Colours are the topics, which were found without the model.",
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
            "Each circle holds the works nearest to the beauty in the knowledge space, the nearer "
            "the more central, and shows those that were new in some years. Works that cite it "
            "were drawn towards it for that reason, so this shows its awakening and not the cause.",
            awakening,
            after="3B",
            wide=True,
        ),
    ],
)
