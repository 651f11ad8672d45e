"""Forecasts of groups as tables."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.platform.forecast.futures import Futures
from citedyn.platform.forecast.grouping import sizes_of
from citedyn.platform.forecast.h_indices import h_indices
from citedyn.platform.forecast.tables import ordered_margins
from citedyn.platform.models.distributions import BLOCK
from citedyn.platform.models.histories import blocks
from citedyn.progress import progress


class ListedGroups(NamedTuple):
    """The `groups` to forecast, in order, among the (G,) ids and names and the (G, N) members."""

    groups: np.ndarray
    ids: pa.Array
    names: pa.Array
    members: csr_array


def group_tables(
    futures: Futures,
    listed: ListedGroups,
    years: np.ndarray,
    citations: np.ndarray,
    level: float,
    with_h_index: bool,
) -> Iterator[pa.Table]:
    """A row for each group and coming year, a block at a time. citations: (N,) by the cutoff."""
    with progress("Forecasting", sizes_of(listed.members)[listed.groups].sum()) as advance:
        for groups in blocks(listed.groups, BLOCK):
            members = listed.members[groups]
            sizes, counts = sizes_of(members), citations if with_h_index else None
            each = np.repeat(np.arange(len(groups)), len(years))
            means, totals, indices = _margins(futures, listed.members, groups, counts, level)
            columns = {
                "id": listed.ids.take(groups[each]).cast(pa.string()),
                "name": listed.names.take(groups[each]).cast(pa.string()),
                "year": np.tile(years, len(groups)).astype(np.int32),
                "publications": sizes[each].astype(np.int64),
                "citations": (members @ citations)[each].astype(np.int64),
                "total_mean": means.ravel(),
                **_named("total", totals),
            }
            if with_h_index:
                reached = h_indices(sizes, citations[members.indices])
                columns |= {"h_index": reached[each].astype(np.int64), **_named("h_index", indices)}
            yield pa.table(columns)
            advance(sizes.sum())


def _margins(
    futures: Futures,
    members: csr_array,
    groups: np.ndarray,
    citations: np.ndarray | None,
    level: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(G, H) means, and (3, G, H) the low, median and high of the totals and of the h-indices."""
    shape = (len(groups), len(futures.shocks.volume))
    means, (totals, indices) = np.zeros(shape), np.zeros((2, 3, *shape))
    # Most authors have one work, whose own forecast is theirs.
    is_single = sizes_of(members[groups]) == 1
    if is_single.any():
        rows = members[groups[is_single]].indices
        forecast = futures.predict(rows)
        means[is_single] = forecast.total.mean
        totals[:, is_single] = ordered_margins(forecast, level)[1]
        if citations is not None:
            indices[:, is_single] = totals[:, is_single] + citations[rows, None] >= 1
    places = np.flatnonzero(~is_single)
    for drawn in futures.of_groups(members, groups[places], citations):
        done, places = np.split(places, [len(drawn.mean)])
        means[done], totals[:, done] = drawn.mean, drawn.total.summary(level)
        if drawn.h_index:
            indices[:, done] = drawn.h_index.summary(level)
    return means, np.maximum.accumulate(totals, axis=2), np.maximum.accumulate(indices, axis=2)


def _named(prefix: str, margins: np.ndarray) -> dict[str, np.ndarray]:
    low, median, high = margins.reshape(3, -1)
    return {f"{prefix}_median": median, f"{prefix}_low": low, f"{prefix}_high": high}
