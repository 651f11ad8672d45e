"""A corpus's works and citations, arranged so that a request touches only those near it."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from citedyn.platform.corpus import Corpus
from citedyn.platform.metadata import UNDATED
from citedyn.platform.network import pair, unpair


@dataclass(frozen=True, eq=False)
class CitationIndex:
    """The works are the corpus's publications and then its outside works, as in `find_works`.

    known_from: the year from which the corpus knows each. For an outside work that takes two
        citers.
    lengths: how many of its references were known in a work's own year, so that no later year
        changes it.
    by_id: the works in order of id.
    citations: sorted pairs of the cited and the citing work, so each work's citers are in order
        of time.
    """

    publications: int
    ids: pa.Array
    titles: pa.Array
    years: np.ndarray
    known_from: np.ndarray
    lengths: np.ndarray
    by_id: np.ndarray
    reference_starts: np.ndarray
    references: np.ndarray
    citer_starts: np.ndarray
    citations: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls.from_table(index_table(corpus))

    @classmethod
    def from_table(cls, table: pa.Table) -> Self:
        column = {name: _whole(table[name]) for name in table.column_names}
        references, citers = column["references"], column["citers"]
        starts = citers.offsets.to_numpy()
        cited = np.repeat(np.arange(len(table), dtype=np.int32), np.diff(starts))
        return cls(
            len(table) - column["outside"].true_count,
            column["id"],
            column["title"],
            column["year"].to_numpy(),
            column["known_from"].to_numpy(),
            column["length"].to_numpy(),
            column["by_id"].to_numpy(),
            references.offsets.to_numpy(),
            references.values.to_numpy(),
            starts,
            pair(cited, citers.values.to_numpy()),
        )

    def __len__(self) -> int:
        return len(self.years)

    def find(self, ids: Iterable[str]) -> np.ndarray:
        """The position of each id, or -1."""

        def id_at(work: int) -> str:
            return str(self.ids[work].as_py())

        def position(id_: str) -> int:
            at = bisect_left(self.by_id, id_, key=id_at)
            return self.by_id[at] if at < len(self) and id_at(self.by_id[at]) == id_ else -1

        return np.array([position(id_) for id_ in ids], dtype=np.int64)

    def references_of(self, work: int) -> np.ndarray:
        return self.references[self.reference_starts[work] : self.reference_starts[work + 1]]

    @cached_property
    def reference_matrix(self) -> csr_array:
        """(works, works) with a row for each citing work."""
        ones = np.ones(len(self.references), dtype=np.float32)
        return csr_array((ones, self.references, self.reference_starts), shape=(len(self),) * 2)

    @cached_property
    def citer_matrix(self) -> csr_array:
        return self.reference_matrix.T.tocsr()

    def published_by(self, year: int) -> int:
        """How many publications had appeared by the end of a year."""
        return int(np.searchsorted(self.years[: self.publications], np.int32(year), side="right"))


def index_table(corpus: Corpus) -> pa.Table:
    """An index in the form in which it is saved, with a row for each work."""
    outside, (citing, cited) = corpus.outside, corpus.all_references
    size, years = len(corpus) + len(outside), np.append(corpus.years, outside.years)
    citing, cited = unpair(np.sort(pair(citing, cited)))
    by_cited, citers = unpair(np.sort(pair(cited, citing)))
    citer_starts = _starts(by_cited, size)

    known_from = np.full(size, UNDATED, dtype=np.int32)
    known_from[: len(corpus)] = corpus.years
    recurring = len(corpus) + np.flatnonzero(outside.citation_counts > 1)
    known_from[recurring] = years[citers[citer_starts[recurring] + 1]]
    lengths = np.bincount(citing[known_from[cited] <= years[citing]], minlength=size)

    named = pa.concat_tables(
        [*corpus.pages(["id", "title"]), outside.table().select(["id", "title"])],
        promote_options="permissive",
    ).cast(pa.schema({"id": pa.large_string(), "title": pa.large_string()}))
    columns = {
        "id": named["id"],
        "title": named["title"],
        "outside": np.arange(size) >= len(corpus),
        "year": years.astype(np.int32),
        "known_from": known_from,
        "length": lengths.astype(np.int32),
        "by_id": pc.sort_indices(named["id"]).cast(pa.int32()),
        "references": pa.LargeListArray.from_arrays(_starts(citing, size), cited),
        "citers": pa.LargeListArray.from_arrays(citer_starts, citers),
    }
    return pa.table(columns)


def _starts(owners: np.ndarray, size: int) -> np.ndarray:
    return np.append(0, np.cumsum(np.bincount(owners, minlength=size)))


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
