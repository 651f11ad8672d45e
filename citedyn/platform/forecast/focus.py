"""The rows of a snapshot whose features are wanted. In a large corpus they are a small part."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import sparray

from citedyn.platform.forecast.snapshot import Cohorts, Snapshot

# Of a large cohort, this many or more give its mean, to within 3% of a standard deviation.
_WITNESSES = 1024
EVERY_ROW = slice(None)

Rows = np.ndarray | slice


@dataclass(frozen=True, eq=False)
class Focus:
    """rows: ascending, those that are wanted and those that stand for their cohorts.

    wanted, witnesses: where each of these two kinds is among the R `rows`.
    """

    now: Snapshot
    rows: Rows
    wanted: Rows
    witnesses: Rows

    @classmethod
    def on(cls, now: Snapshot, wanted: Rows) -> Self:
        starts, sizes = now.cohorts.starts, now.cohorts.sizes
        steps = np.maximum(sizes // _WITNESSES, 1)
        if isinstance(wanted, slice) or steps.max() == 1:
            return cls(now, EVERY_ROW, wanted, EVERY_ROW)
        witnesses = np.concatenate([*map(np.arange, starts, starts + sizes, steps)])
        rows = np.union1d(witnesses, wanted)
        return cls(now, rows, rows.searchsorted(wanted), rows.searchsorted(witnesses))

    @cached_property
    def references(self) -> sparray:
        """(R, N)."""
        return self.now.graph if self.rows is EVERY_ROW else self.now.graph[self.rows]

    @cached_property
    def citers(self) -> sparray:
        """(R, N)."""
        return (self.now.graph if self.rows is EVERY_ROW else self.now.graph[:, self.rows]).T

    def centred(self, values: np.ndarray) -> np.ndarray:
        """(R,) less the mean of each one's cohort."""
        of_rows, of_witnesses = self._cohorts
        return values - of_witnesses.means(values[self.witnesses]).repeat(of_rows.sizes)

    @cached_property
    def _cohorts(self) -> tuple[Cohorts, Cohorts]:
        years = self.now.network.years[self.rows]
        return Cohorts.of(years), Cohorts.of(years[self.witnesses])
