"""Forecasts as tables: year by year, and as rankings."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.platform.forecast.task import Task
from citedyn.platform.models.distributions import BLOCK, Forecast, Predictor
from citedyn.platform.models.histories import blocks
from citedyn.progress import progress

_MARGINS = ("median", "low", "high", "total_median", "total_low", "total_high")
YEARLY = pa.schema(
    [
        ("id", pa.string()),
        ("year", pa.int32()),
        ("mean", pa.float64()),
        *((name, pa.float32()) for name in _MARGINS),
    ]
)

DORMANT_AGE = 5
DORMANT_RATE = 1.0
_WAKING_FACTOR = 3
_LEAST_WAKING = 5


def yearly_tables(
    predict: Predictor, task: Task, rows: np.ndarray, ids: pa.Array, level: float
) -> Iterator[pa.Table]:
    """A row for each publication and coming year, a block of publications at a time."""
    with progress("Forecasting", len(rows)) as advance:
        for block in blocks(np.arange(len(rows)), BLOCK):
            forecast = predict(rows[block])
            (low, median, high), totals = ordered_margins(forecast, level)
            total_low, total_median, total_high = totals
            margins = (median, low, high, total_median, total_low, total_high)
            columns = [
                ids.take(np.repeat(block, task.horizon)),
                np.tile(task.years, len(block)),
                forecast.yearly.mean.ravel(),
                *(values.ravel().astype(np.float32) for values in margins),
            ]
            yield pa.table(columns, schema=YEARLY)
            advance(len(block))


def ordered_margins(forecast: Forecast, level: float) -> tuple[np.ndarray, np.ndarray]:
    """(3, B, H) the low, median and high of each year, and of the running total.

    Smooth fits of the margins could otherwise let a running total dip by one.
    """
    yearly = forecast.yearly.summary(level)
    return yearly, np.maximum.accumulate(np.maximum(forecast.total.summary(level), yearly), axis=2)


def likely_top(pages: Iterable[pa.Table], horizon: int, limit: int) -> pd.DataFrame:
    """The publications of a yearly table that expect the most citations over the horizon."""
    leaders = []
    for page in pages:
        means = page["mean"].to_numpy().reshape(-1, horizon).sum(axis=1)
        best = np.argsort(-means, kind="stable")[:limit]
        last = page.select(["id", *_MARGINS[3:]]).take((best + 1) * horizon - 1)
        leaders.append(last.add_column(1, "total_mean", [means[best]]))
    return pa.concat_tables(leaders).sort_by([("total_mean", "descending")])[:limit].to_pandas()


def expected_totals(predict: Predictor, members: csr_array) -> np.ndarray:
    """(G,) the citations that groups expect over the horizon. members: (G, N)."""
    means = np.zeros(members.shape[1])
    for block in blocks(np.flatnonzero(np.bincount(members.indices)), BLOCK):
        means[block] = predict(block).total.last().mean
    return np.asarray(members @ means)


def waking_thresholds(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The dormant publications, and the new citations with which each would count as awake.

    Dormant is five years old or more, at up to one citation a year. Awake is three times that
    publication's pace so far, one a year, and five in all, whichever is most.
    """
    lived = task.cutoff - task.past.years + 1
    pace = task.past.citations / lived
    rows = np.flatnonzero((lived > DORMANT_AGE) & (pace <= DORMANT_RATE))
    needed = np.maximum(_WAKING_FACTOR * pace[rows], DORMANT_RATE) * task.horizon
    return rows, np.ceil(needed.clip(min=_LEAST_WAKING)).astype(int)


def likely_awakenings(
    predict: Predictor, task: Task, level: float, limit: int, among: np.ndarray | None = None
) -> pd.DataFrame:
    """The dormant publications likeliest to wake, indexed by position."""
    rows, needed = waking_thresholds(task)
    if among is not None:
        kept = np.isin(rows, among)
        rows, needed = rows[kept], needed[kept]
    found = [np.empty((5, 0))]
    with progress("Forecasting", len(rows)) as advance:
        for block, bar in zip(blocks(rows, BLOCK), blocks(needed, BLOCK), strict=True):
            total = predict(block).total.last()
            low, median, high = total.summary(level)
            found.append(np.stack([total.at_least(bar), total.mean, median, low, high]))
            advance(len(block))
    frame = pd.DataFrame(np.hstack(found).T, rows, ["chance", "total_mean", *_MARGINS[3:]])
    frame.insert(1, "needed", needed)
    return frame.nlargest(limit, "chance")
