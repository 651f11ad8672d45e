"""The public data object: publications, their citations, and what has been computed from them."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import unknown_id
from citedyn.platform.columns import NAMING
from citedyn.platform.coverage import NOTHING_STATED, Coverage, Stated
from citedyn.platform.frames import to_pandas
from citedyn.platform.metadata import UNDATED, Metadata
from citedyn.platform.outside import NO_OUTSIDE, Outside
from citedyn.platform.provenance import digest, with_digests
from citedyn.platform.results import Results
from citedyn.platform.texts import column_digests, text_fingerprint

if TYPE_CHECKING:
    import networkx as nx

Found = TypeVar("Found")

_ROWS_SHOWN, _MOST_COLUMNS = 5, 20  # as pandas shows a frame's head


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Publications and the citations among them. Get one from `citedyn.read` or `citedyn.pull`.

    `publications`, `citations`, `outside_works` and `sources` are DataFrames, each a fresh copy;
    `assign` adds a column. `coverage` says which years it covers, and `report` is the load report.
    Every analysis takes a Corpus in place of a stored name, and then needs no server. `stats`,
    `fit` and `forecast` leave their results with it, for `export`, `top` and `save`.

    As arrays, a publication is its position in the order of year and id:

    ids, years: (N,). citing, cited: (E,) positions, sorted, without repeats or self-citations.
    """

    ids: pa.Array
    years: np.ndarray
    citing: np.ndarray
    cited: np.ndarray
    coverage: Coverage
    metadata: Metadata
    outside: Outside = NO_OUTSIDE
    name: str | None = None
    system: str = "science"
    origin: str = "table"
    report: Mapping[str, Any] = field(default_factory=dict)
    stated: Stated = NOTHING_STATED
    read_in: int | None = None
    thesaurus: Mapping[str, str] = field(default_factory=dict)
    results: Results = field(default_factory=Results)
    has_self_citations: bool = True

    @property
    def publications(self) -> pd.DataFrame:
        """A row for each publication, with the standard columns and then your own."""
        return self.describe(names=self.metadata.schema.names)

    @property
    def citations(self) -> pd.DataFrame:
        """The `citing` and `cited` id of each citation."""
        return to_pandas([self.citation_page(slice(None))])

    @property
    def outside_works(self) -> pd.DataFrame:
        """The works that two or more publications cite and the corpus lacks."""
        return to_pandas([self.outside.table()]).assign(citations=self.outside.citation_counts)

    @property
    def sources(self) -> pd.DataFrame:
        """The ref-sources: `paper` and `source` ids, `origin`, `score` and `sentence`."""
        links = self.metadata.sources()
        ends = {end: self.ids.take(links[end]).to_pandas() for end in ("paper", "source")}
        return to_pandas([links]).assign(**ends)

    def __len__(self) -> int:
        return len(self.years)

    def __repr__(self) -> str:
        sizes = f"{len(self):,} publications and {len(self.citing):,} citations"
        return f"<Corpus {f'{self.name}: ' if self.name else 'of '}{sizes}. {self.coverage}>"

    def _repr_html_(self) -> str:
        """For notebooks: the sizes, what has been computed, and the first publications."""
        first = self.describe(np.arange(min(len(self), _ROWS_SHOWN)), self.metadata.schema.names)
        computed = ", ".join(self.results.finished) or "nothing yet"
        lines = (repr(self)[1:-1], f"Computed: {computed}.")
        table = first.dropna(axis="columns", how="all").to_html(index=False, max_cols=_MOST_COLUMNS)
        return "".join(f"<p>{html.escape(line)}</p>" for line in lines) + str(table)

    def assign(self, **columns: Any) -> Corpus:
        """A new Corpus with these columns of your own added or replaced, and the same results.

        A mapping, or a Series indexed by id, is matched by id and leaves the other works empty.
        Anything else is one value for all, or has one for each row of `publications`.
        """
        from citedyn.platform.analysis.assigning import with_columns

        return with_columns(self, columns)

    def to_networkx(self, network: str = "citation", where: Any = None, **choices: Any) -> nx.Graph:
        """A network with ids for nodes. The arguments are those of `citedyn.export`."""
        from citedyn.platform.analysis.networks.kinds import networkx_of

        return networkx_of(self, network, where, choices)

    def with_thesaurus(self, corrections: Any) -> Corpus:
        """A new Corpus whose names of authors, venues and other groups are corrected.

        `corrections` is a file with the columns `label` and `replace by`, or a mapping.
        """
        from citedyn.platform.analysis.correcting import with_thesaurus

        return with_thesaurus(self, corrections)

    def without_self_citations(self) -> Corpus:
        """A new Corpus without the citations between works that share an author.

        It keeps the topics. All else is computed anew, so any measure can leave those out.
        """
        from citedyn.platform.analysis.self_citations import without_self_citations

        return without_self_citations(self)

    @property
    def title(self) -> str:
        """What messages call it."""
        return self.name or "the corpus"

    @cached_property
    def fingerprint(self) -> str:
        """Of the ids, years, references and coverage, on which every result rests."""
        counts = self._counts
        row = np.cumsum(counts, dtype=np.int32) - 1
        arrays: tuple[np.ndarray, ...] = (self.years[counts], row[self.citing], row[self.cited])
        arrays += (row[self.outside.citing], self.outside.work)
        covered = (self.coverage.first_year, self.coverage.last_year, self.coverage.partial_year)
        ids = text_fingerprint(self.ids.filter(counts))
        return digest(ids, *(array.data for array in arrays), str(covered))

    def column_fingerprint(self, *names: str) -> str:
        """For a result that rests on these columns too, and so on the thesaurus."""
        known = self.digests
        if unknown := [name for name in names if name not in known]:
            known |= column_digests(self.metadata.texts(unknown, np.flatnonzero(self._counts)))
            if self.results.remember_digests:
                self.results.remember_digests()
        return with_digests(self.fingerprint, self.thesaurus, [known[name] for name in names])

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the columns that have been asked for."""
        return {}

    def remembered(self, name: str, find: Callable[[], Found]) -> Found:
        """What follows from this corpus alone, and is worked out once."""
        if name not in self._found:
            self._found[name] = find()
        return self._found[name]

    @cached_property
    def citation_counts(self) -> np.ndarray:
        """(N,) citations received, from undated and earlier works too."""
        return np.bincount(self.cited, minlength=len(self))

    @cached_property
    def reference_counts(self) -> np.ndarray:
        return np.bincount(self.citing, minlength=len(self))

    def find(self, ids: Iterable[str]) -> np.ndarray:
        """The position of each id, or -1."""
        return positions_of(ids, self.ids)

    def locate(self, ids: Iterable[str]) -> np.ndarray:
        """The position of each id; raises for an unknown one."""
        ids = _listed(ids)
        positions = self.find(ids)
        if (positions < 0).any():
            raise unknown_id(self.name, ids[positions.argmin()])
        return positions

    def pages(
        self, names: Sequence[str], positions: np.ndarray | None = None
    ) -> Iterator[pa.Table]:
        """Columns and published properties of some positions, or of all, a page at a time."""
        positions = np.arange(len(self)) if positions is None else np.asarray(positions, np.int64)
        held = {"id": self.ids, "year": self._year_column, **self.results.values}
        others, start = [name for name in names if name not in held], 0
        pages = self.metadata.pages(others, positions) if others else [pa.table({"": positions})]
        for page in pages:
            part, start = positions[start : start + len(page)], start + len(page)
            yield pa.table({n: held[n].take(part) if n in held else page[n] for n in names})

    def column(self, name: str, positions: np.ndarray | None = None) -> pa.Array:
        return pa.concat_tables(self.pages([name], positions))[name].combine_chunks()

    def texts(self, names: Sequence[str]) -> dict[str, pa.ListArray]:
        """Columns as lists of text. Those of a column that the corpus lacks are all empty."""
        table = pa.concat_tables(self.metadata.texts(names, np.arange(len(self))))
        return {name: table[name].combine_chunks() for name in names}

    def describe(
        self, positions: np.ndarray | None = None, names: Sequence[str] = NAMING
    ) -> pd.DataFrame:
        return to_pandas(self.pages(names, positions))

    @cached_property
    def all_references(self) -> tuple[np.ndarray, np.ndarray]:
        """(citing, cited) with the outside works, which are numbered after the publications."""
        outside = self.outside
        return np.append(self.citing, outside.citing), np.append(
            self.cited, outside.work + len(self)
        )

    def find_works(self, ids: Iterable[str]) -> np.ndarray:
        """As `find`, with the outside works numbered after the publications."""
        own, outside = self.find(ids), positions_of(ids, self.outside.ids)
        return np.where((own < 0) & (outside >= 0), outside + len(self), own)

    def describe_works(self, positions: np.ndarray) -> pd.DataFrame:
        """The id, title and year of publications and outside works."""
        is_own = positions < len(self)
        outside = self.outside.table(positions[~is_own] - len(self)).select(NAMING)
        described = to_pandas([*self.pages(NAMING, positions[is_own]), outside])
        order = np.argsort(np.argsort(~is_own, kind="stable"))
        return described.iloc[order].reset_index(drop=True)

    def citation_page(self, rows: slice | np.ndarray) -> pa.Table:
        ends = {"citing": self.citing[rows], "cited": self.cited[rows]}
        return pa.table({end: self.ids.take(positions) for end, positions in ends.items()})

    @cached_property
    def _found(self) -> dict[str, Any]:
        return {}

    @property
    def _counts(self) -> np.ndarray:
        """An undated work without citations or references, as `trace` adds, changes nothing."""
        return np.asarray(
            (self.years != UNDATED) | (self.citation_counts + self.reference_counts > 0)
        )

    @cached_property
    def _year_column(self) -> pa.Array:
        return pa.array(self.years, pa.int32(), mask=self.years == UNDATED)


def _listed(ids: Iterable[str]) -> list[str]:
    return [ids] if isinstance(ids, str) else [str(id_) for id_ in ids]


def positions_of(ids: Iterable[str], among: pa.Array) -> np.ndarray:
    wanted = pa.array(_listed(ids), among.type)
    places = pc.index_in(among, wanted)  # hashes the few that are wanted, and not all
    positions = np.full(len(wanted), -1)
    positions[places.drop_null().to_numpy()] = np.flatnonzero(places.is_valid())
    return positions[pc.index_in(wanted, wanted).to_numpy()]  # an id may be asked for twice
