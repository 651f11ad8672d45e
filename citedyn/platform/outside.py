"""Works that a corpus's publications cite, and that it lacks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.metadata import UNDATED, Metadata, TableMetadata
from citedyn.platform.network import distinct, pair, unpair
from citedyn.platform.staged import OUTSIDE_WORKS


@dataclass(frozen=True, eq=False)
class Outside:
    """ids, years: (W,) in order of year and id. `metadata` has their titles.

    citing, work: (R,) sorted references, from positions in the corpus to positions here.
    """

    ids: pa.Array
    years: np.ndarray
    citing: np.ndarray
    work: np.ndarray
    metadata: Metadata

    @classmethod
    def of(cls, works: pa.Table, citing: np.ndarray, rows: np.ndarray) -> Self:
        """From a table of works in any order, and references to its `rows`."""
        order = pc.sort_indices(works, [("year", "ascending"), ("id", "ascending")])
        works, positions = works.take(order), np.argsort(order.to_numpy())
        years = works["year"].fill_null(UNDATED).to_numpy()
        references = unpair(distinct(pair(citing, positions[rows])))
        return cls(works["id"].combine_chunks(), years, *references, TableMetadata(works))

    def __len__(self) -> int:
        return len(self.years)

    @cached_property
    def citation_counts(self) -> np.ndarray:
        return np.bincount(self.work, minlength=len(self))

    def table(self, positions: np.ndarray | None = None) -> pa.Table:
        """As OUTSIDE_WORKS."""
        positions = np.arange(len(self)) if positions is None else positions
        years = pa.array(self.years[positions], mask=self.years[positions] == UNDATED)
        titles = pa.concat_tables(self.metadata.pages(["title"], positions))["title"]
        return pa.table([self.ids.take(positions), years, titles], schema=OUTSIDE_WORKS)

    def in_memory(self) -> Self:
        return replace(self, metadata=TableMetadata(self.table()))


def with_outside(listed: np.ndarray, works: int) -> np.ndarray:
    """A mask of publications, carried on over the outside works, which meet no condition."""
    return np.pad(listed, (0, works - len(listed)), constant_values=listed.all())


NO_OUTSIDE = Outside.of(OUTSIDE_WORKS.empty_table(), *np.empty((2, 0), np.int64))
