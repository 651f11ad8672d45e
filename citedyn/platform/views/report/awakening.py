"""The panel that follows a sleeping beauty's neighbourhood through time."""

import numpy as np
import pandas as pd

from citedyn.platform.network import Network
from citedyn.platform.stats.measures.awakening import awakening_year
from citedyn.platform.stats.measures.beauty import beauty
from citedyn.platform.views.knowledge_map import principal_plane
from citedyn.platform.views.report.charts.plot import Plot
from citedyn.platform.views.report.charts.scales import Axis
from citedyn.platform.views.report.charts.style import (
    BLUE,
    GREY,
    GRID,
    INK,
    RED,
    Style,
)
from citedyn.platform.views.report.panel import Content, named, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import listed

FEWEST_POINTS = 10
_NEIGHBOURHOOD = 3_000  # as in the paper, and at most an eighth of a small corpus
_SNAPSHOTS, _LONGEST_WINDOW = 4, 5
_SIDE = 164
_SPREAD = 1 / 3  # below the 1/2 that fills a circle evenly, so that the nearest stand apart
_RIM, _EDGE = 1.07, 1.12  # the circle's radius is 1
_REACH = Axis(reach=(-_EDGE, _EDGE))


def awakening(study: Study) -> Content:
    """From the greatest beauty's publication to its peak."""
    network, yearly = study.whole.network, study.patterns.yearly
    coefficients, awakenings = beauty(yearly), awakening_year(yearly)
    woken = np.flatnonzero(~np.isnan(awakenings))
    require(len(woken), "No publication slept and then woke.")
    require(network.linked.sum() >= FEWEST_POINTS, "Too few publications are linked to draw this.")
    embedding, focal = study.embedding(study.whole), int(woken[coefficients[woken].argmax()])
    near, citers = _nearest(network, embedding, focal), network.citing[network.cited == focal]

    rows = np.append(near, np.setdiff1d(citers, near))
    data = study.whole.describe(rows)
    data[["x", "y"]] = _places(embedding[rows], len(near))
    data["beauty"], data["sleeping_beauty"] = coefficients[rows], np.isin(rows, woken)
    data["cites_it"], data["is_near"] = np.isin(rows, citers), np.isin(rows, near)

    born, awoke = int(network.years[focal]), int(awakenings[focal])
    peak = born + int(yearly.peak_age[focal])
    window = int(np.clip((peak - born) // (_SNAPSHOTS - 1), 1, _LONGEST_WINDOW))
    starts = np.unique(np.linspace(born, peak - window + 1, _SNAPSHOTS).round().astype(int))
    periods = [range(start, start + window) for start in starts]
    shares = [f"{_share_near(network, near, period):.1%}" for period in periods]
    near_citers = np.isin(citers, near).mean()
    finding = sentences(
        f"{named(data.iloc[0].to_dict())} has B = {coefficients[focal]:,.1f}. It awoke in "
        f"{awoke} and peaked in {peak}.",
        f"Its {len(near) - 1:,} nearest works hold {near_citers:.0%} of those that "
        f"cite it. Their share of all new works in these periods was {listed(shares)}.",
    )
    return Content(data, finding, [_snapshot(data, period) for period in periods])


def _nearest(network: Network, embedding: np.ndarray, focal: int) -> np.ndarray:
    """Rows in order of distance, from `focal` itself."""
    count = min(_NEIGHBOURHOOD, max(network.linked.sum() // 8, FEWEST_POINTS - 1))
    distance = np.where(network.linked, -(embedding @ embedding[focal]), np.inf)
    distance[focal] = -np.inf
    near = np.argpartition(distance, count)[: count + 1]
    return near[np.argsort(distance[near])]


def _places(vectors: np.ndarray, near: int) -> np.ndarray:
    """The `near` lie around the first by their rank, and the others on the circle's rim."""
    plane = principal_plane(vectors - np.outer(vectors @ vectors[0], vectors[0]))
    angle, rank = np.arctan2(*plane.T), np.arange(len(vectors))
    radius = np.where(rank < near, (rank / near) ** _SPREAD, _RIM)
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _share_near(network: Network, near: np.ndarray, period: range) -> float:
    is_new = network.linked & (network.years >= period[0]) & (network.years <= period[-1])
    return float(is_new[near[1:]].sum() / max(is_new.sum(), 1))


def _snapshot(data: pd.DataFrame, period: range) -> Plot:
    years = f"{period[0]} to {period[-1]}" if len(period) > 1 else str(period[0])
    plot = Plot(_REACH, _REACH, years, _SIDE, _SIDE)
    plot.dots(0, 0, Style(GRID, size=_SIDE / _EDGE))
    others = data[1:]
    new, is_rival = others[others["year"].isin(period)], others["sleeping_beauty"]
    for works, style in [
        (new[~new["cites_it"]], Style(BLUE, "New in these years", 2, opacity=0.55)),
        (
            others[is_rival & others["is_near"] & (others["year"] <= period[-1])],
            Style(GREY, "Other sleeping beauties", 2.8, hollow=True),
        ),
        (new[new["cites_it"]], Style(RED, "New, and cites it (on the rim if far away)", 3.6)),
        (data[:1], Style(INK, "The sleeping beauty", 5)),
    ]:
        plot.dots(works["x"], works["y"], style)
    return plot
