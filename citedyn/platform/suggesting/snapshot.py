"""The citations as they stood at a cutoff, read from an index without copying it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from citedyn.platform.metadata import UNDATED
from citedyn.platform.network import pair
from citedyn.platform.ranges import expand_ranges
from citedyn.platform.suggesting.index import CitationIndex


class Links(NamedTuple):
    """For each link, its row among the works that were asked about, and the work at its far end."""

    row: np.ndarray
    work: np.ndarray


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Without a `cutoff` it has every work, the undated too. `hidden` works are never linked to.

    last_year: the last that the corpus covers. Strays beyond it do not move the present.
    """

    index: CitationIndex
    last_year: int
    cutoff: int = UNDATED
    hidden: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @cached_property
    def present(self) -> int:
        """The year from which ages are counted."""
        published = self.index.published_by(min(self.cutoff, self.last_year))
        return int(self.index.years[published - 1]) if published else self.last_year

    def has(self, works: np.ndarray) -> np.ndarray:
        known = self.index.known_from[works] <= self.cutoff
        return known & ~np.isin(works, self.hidden) if len(self.hidden) else known

    def citation_counts(self, works: np.ndarray, until: int = UNDATED) -> np.ndarray:
        return self._citer_ends(works, until) - self.index.citer_starts[works]

    def citers(self, works: np.ndarray, most: int) -> Links:
        """The latest `most` of each work."""
        ends = self._citer_ends(works)
        lengths = np.minimum(ends - self.index.citer_starts[works], most)
        row, at = expand_ranges(ends - lengths, lengths)
        return self._known(row, self.index.citations[at].astype(np.int32))

    def references(self, works: np.ndarray, most: int) -> Links:
        """The first `most` of each work."""
        starts, ends = self.index.reference_starts[works], self.index.reference_starts[works + 1]
        row, at = expand_ranges(starts, np.minimum(ends - starts, most))
        return self._known(row, self.index.references[at])

    def _citer_ends(self, works: np.ndarray, until: int = UNDATED) -> np.ndarray:
        if (year := min(until, self.cutoff)) == UNDATED:
            return self.index.citer_starts[works + 1]
        first_later = np.array(self.index.published_by(year))
        return np.searchsorted(self.index.citations, pair(works, first_later))

    def _known(self, row: np.ndarray, work: np.ndarray) -> Links:
        kept = self.has(work)
        return Links(row[kept], work[kept])
