"""The part of a corpus that has a place in time, and the way back from its network to ids."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError
from citedyn.platform.corpus import NAMING, Corpus
from citedyn.platform.metadata import UNDATED
from citedyn.platform.network import Network


@dataclass(frozen=True, eq=False)
class Selection:
    """The publications of the covered years, less the `excluded` ids, up to a cutoff if any.

    positions: (N,) where each row of `network` is in `corpus`, ascending.
    """

    corpus: Corpus
    network: Network
    positions: np.ndarray
    excluded: Sequence[str] = ()

    @classmethod
    def of(cls, corpus: Corpus, exclude: Names = None) -> Self:
        excluded = sorted(as_names(exclude))
        find = partial(_dated_network, corpus, excluded)
        network, positions = find() if excluded else corpus.remembered("dated network", find)
        return cls(corpus, replace(network), positions, excluded)  # a copy caches only for itself

    def until(self, year: int | None) -> Self:
        if year is None:
            return self
        network = self.network.until(year)
        return replace(self, network=network, positions=self.positions[: network.size])

    def row_of_each(self) -> np.ndarray:
        """For each of the corpus's publications, its row in `network`, or -1."""
        row = np.full(len(self.corpus), -1, dtype=np.int32)
        row[self.positions] = np.arange(len(self.positions))
        return row

    def outside_references(self) -> tuple[np.ndarray, np.ndarray]:
        """Sorted references from the rows of `network` to positions among the outside works."""
        outside, row = self.corpus.outside, self.row_of_each()
        kept = row[outside.citing] >= 0
        return row[outside.citing[kept]], outside.work[kept]

    def with_citations(self) -> Self:
        if self.network.citation_count == 0:
            raise CitedynError(
                f"There are no citations between dated publications in {self.corpus.title}, so "
                "there is nothing to go by. Check the load report."
            )
        return self

    def rows(self, ids: Iterable[str]) -> np.ndarray:
        """Where publications are in `network`; raises, with the reason, for one that is not."""
        ids = as_names(ids)
        positions = self.corpus.locate(ids)
        for id_, position in zip(ids, positions, strict=True):
            if reason := self._why_absent(id_, position):
                raise CitedynError(f"The publication {id_} {reason}.")
        return np.searchsorted(self.positions, positions)

    def describe(
        self, rows: np.ndarray | None = None, names: Sequence[str] = NAMING
    ) -> pd.DataFrame:
        """Columns of some rows of `network`, or of all, in that order."""
        return self.corpus.describe(self.positions if rows is None else self.positions[rows], names)

    def spread(self, values: Mapping[str, np.ndarray]) -> dict[str, pa.Array]:
        """(N,) or (N, K) values of the rows as columns of the corpus, empty for all others."""
        absent = np.ones(len(self.corpus), dtype=bool)
        absent[self.positions] = False
        before = np.concatenate([[0], np.cumsum(~absent)])

        def column(array: np.ndarray) -> pa.Array:
            if array.ndim == 1:
                return pa.array(array, from_pandas=True).take(pa.array(before[:-1], mask=absent))
            starts = pa.array(before * array.shape[1], pa.int64())
            return pa.LargeListArray.from_arrays(starts, array.ravel(), mask=pa.array(absent))

        return {name: column(np.asarray(array)) for name, array in values.items()}

    def _why_absent(self, id_: str, position: int) -> str | None:
        year, coverage = self.corpus.years[position], self.corpus.coverage
        if year == UNDATED:
            return "has no year, so its citations have no ages. Give it one with `load --add`"
        if not coverage.covers(year):
            return (
                f"is from {year}, outside the years that the corpus covers ({coverage.first_year} "
                f"to {coverage.last_year}). Correct its year, or state --covered-from"
            )
        if id_ in self.excluded:
            return "is excluded. Choose another"
        if self.network.size and position <= self.positions[-1]:
            return None
        is_partial = coverage.partial_year is not None and year >= coverage.partial_year
        remedy = "Load all of that year first" if is_partial else f"Give --until {year} or later"
        if year == coverage.partial_year:
            remedy = "That year is unfinished: only the default forecast without --until has it"
        cutoff = f" {self.network.last_year}" if self.network.size else ""
        return f"is from {year}, after the cutoff{cutoff}. {remedy}"


def _dated_network(corpus: Corpus, excluded: Sequence[str]) -> tuple[Network, np.ndarray]:
    """The network, and where its rows are in the corpus. It shares the arrays that it can."""
    citing, cited, years = corpus.citing, corpus.cited, corpus.years
    kept = corpus.coverage.covers(years)
    kept[corpus.locate(excluded)] = False
    links = kept[citing] & kept[cited] & (years[cited] <= years[citing])
    if not (kept.all() and links.all()):
        row = np.cumsum(kept, dtype=np.int32) - 1
        years, citing, cited = years[kept], row[citing[links]], row[cited[links]]
    return Network(years, citing, cited, corpus.coverage.partial_year), np.flatnonzero(kept)
