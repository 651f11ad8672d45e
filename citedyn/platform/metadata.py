"""All that a corpus has beside ids, years and citations: held in memory, or read when asked."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from citedyn.platform.staged import PUBLICATIONS, SOURCES

STANDARD = pa.schema(field for field in PUBLICATIONS if field.name != "ordinal")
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

    @abstractmethod
    def sources(self) -> pa.Table:
        """The ref-sources, as SOURCE_LINKS."""

    @abstractmethod
    def unresolved(self) -> pa.Table:
        """The ids of the citations that lack an end."""


@dataclass(frozen=True, eq=False)
class TableMetadata(Metadata):
    publications: pa.Table
    source_links: pa.Table
    unresolved_citations: pa.Table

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
