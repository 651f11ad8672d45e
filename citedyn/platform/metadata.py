"""All that a corpus has beside ids, years and citations: held in memory, or read when asked."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from citedyn.platform.staged import PUBLICATIONS, SOURCES, UNRESOLVED
from citedyn.platform.texts import as_texts

UNDATED = 2**31 - 1  # in place of a year, so that the undated sort last
STANDARD = pa.schema(column for column in PUBLICATIONS if column.name != "ordinal")
# As staged, with the sentence that supports a predicted source.
SOURCE_LINKS = SOURCES.append(pa.field("sentence", pa.string()))

_PAGE = 100_000


class Metadata(ABC):
    @property
    @abstractmethod
    def schema(self) -> pa.Schema:
        """The standard columns, and then the user's own."""

    @abstractmethod
    def pages(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        """A row for each position, in that order. There is at least one page."""

    def has(self, name: str) -> bool:
        return name in self.schema.names

    def texts(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        """As `pages`, with lists of text, which are empty for a column that there is not."""
        present = [name for name in names if name in self.schema.names]
        for page in self.pages(present or ["id"], positions):
            cells = {name: page[name].combine_chunks() for name in present}
            yield pa.table({n: as_texts(cells.get(n, pa.nulls(len(page)))) for n in names})

    @abstractmethod
    def sources(self) -> pa.Table:
        """The ref-sources, as SOURCE_LINKS."""

    @abstractmethod
    def unresolved(self) -> pa.Table:
        """The ids of the citations that lack an end."""


@dataclass(frozen=True, eq=False)
class TableMetadata(Metadata):
    publications: pa.Table
    source_links: pa.Table = field(default_factory=SOURCE_LINKS.empty_table)
    unresolved_citations: pa.Table = field(default_factory=UNRESOLVED.empty_table)

    @property
    def schema(self) -> pa.Schema:
        return self.publications.schema

    def pages(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        table = self.publications.select(names)
        for start in range(0, max(len(positions), 1), _PAGE):
            yield table.take(positions[start : start + _PAGE])

    def sources(self) -> pa.Table:
        return self.source_links

    def unresolved(self) -> pa.Table:
        return self.unresolved_citations


@dataclass(frozen=True, eq=False)
class ExtendedMetadata(Metadata):
    """Another's columns, which stay where they are, and some that add to them or replace them."""

    base: Metadata
    columns: Mapping[str, pa.Array]

    @property
    def schema(self) -> pa.Schema:
        types = {field.name: field.type for field in self.base.schema}
        return pa.schema(types | {name: column.type for name, column in self.columns.items()})

    def pages(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        added, start = self.columns, 0
        for page in self.base.pages([n for n in names if n not in added] or ["id"], positions):
            part, start = positions[start : start + len(page)], start + len(page)
            yield pa.table({n: added[n].take(part) if n in added else page[n] for n in names})

    def sources(self) -> pa.Table:
        return self.base.sources()

    def unresolved(self) -> pa.Table:
        return self.base.unresolved()
