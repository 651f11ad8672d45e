"""What has been computed from a corpus. A stored corpus keeps the same things in its store."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citedyn.deferred import pa
from citedyn.platform.provenance import Provenance
from citedyn.platform.saved import rows_of

if TYPE_CHECKING:
    from citedyn.archives import Archive
    from citedyn.platform.held_tables import HeldTable

COMPLETE, WRITING, OUTDATED = "complete", "writing", "outdated"
_PAGE = 50_000  # rows that are read from a saved table to find one id


@dataclass(frozen=True)
class Result:
    """A measure or a fit that was published as `properties` of the publications.

    A fit also has its global `parameters`, and the name of its model's `file`. One with a
    `cutoff` has no properties.
    """

    method: str
    provenance: Provenance
    properties: Sequence[str]
    excluded: Sequence[str] = ()
    cutoff: int | None = None
    parameters: Mapping[str, Any] | None = None
    file: str | None = None
    made_at: str = field(
        default_factory=lambda: datetime.now(UTC).isoformat(timespec="milliseconds")
    )
    state: str = COMPLETE

    @property
    def key(self) -> tuple[str, int | None]:
        """A result replaces the earlier one with this key."""
        return self.method, self.cutoff


class Results:
    """Published results, saved models and saved tables, in memory.

    values: the published properties that are held here, and not among the corpus's metadata.
    on_demand: whether a missing result is computed when it is needed, rather than asked for.
    remember_digests: called when the corpus has new ones, so that a later command need not read.
    """

    on_demand = True
    in_memory = True
    checkpoints: Path | None = None
    remember_digests: Callable[[], None] | None = None

    def __init__(self, published: Iterable[Result] = ()) -> None:
        self.published = {result.key: result for result in published}
        self.values: dict[str, pa.Array] = {}
        self._models: dict[str, Archive] = {}
        self._tables: dict[str, tuple[Provenance, HeldTable]] = {}

    def current(self, method: str, cutoff: int | None = None) -> Result | None:
        """The published result of a method, if it may be shown."""
        result = self.published.get((method, cutoff))
        return result if result and result.state == COMPLETE else None

    @property
    def finished(self) -> list[str]:
        """The derived properties that may be shown."""
        complete = (result for result in self.published.values() if result.state == COMPLETE)
        return [name for result in complete for name in result.properties]

    @property
    def fits(self) -> list[Result]:
        """Newest first, in any state."""
        fits = (result for result in self.published.values() if result.file)
        return sorted(fits, key=lambda result: result.made_at, reverse=True)

    def publish(self, results: Sequence[Result], values: Mapping[str, pa.Array]) -> None:
        """`values` has each of the results' properties, for every publication."""
        earlier = {fit.file for fit in self.fits}
        self._write(results, values)
        for file in earlier - {fit.file for fit in self.fits}:
            self._discard_model(str(file))

    def model(self, file: str) -> Archive | None:
        return self._models.get(file)

    def keep_model(self, file: str, archive: Archive) -> None:
        self._models[file] = archive

    def table_provenance(self, name: str) -> Provenance | None:
        """What a saved table was made from; None if there is none."""
        return self._tables[name][0] if name in self._tables else None

    def table(self, name: str, ids: list[str] | None = None) -> pa.Table:
        """All rows, or those of some ids in that order. Check its provenance first."""
        return rows_of(pa.concat_tables(rows_of(page, ids) for page in self.table_pages(name)), ids)

    def table_pages(self, name: str) -> Iterator[pa.Table]:
        """All rows, in bounded memory. There is always a first page, which may be empty."""
        return self._tables[name][1].pages()

    def keep_table(
        self, name: str, provenance: Provenance, schema: pa.Schema, pages: Iterable[pa.Table]
    ) -> None:
        from citedyn.platform.held_tables import HeldTable

        self._tables[name] = provenance, HeldTable(schema, pages)

    def keep_whole_table(self, name: str, provenance: Provenance, table: pa.Table) -> None:
        pages = [table[start : start + _PAGE] for start in range(0, len(table), _PAGE)]
        self.keep_table(name, provenance, table.schema, pages)

    @property
    def table_names(self) -> list[str]:
        return list(self._tables)

    def copy(self) -> Results:
        """In memory. What is then published to either does not reach the other."""
        copied = Results(self.published.values())
        copied.values, copied._tables = dict(self.values), dict(self._tables)
        copied.copy_saved(self)
        return copied

    def copy_tables(self, other: Results) -> None:
        for name in other.table_names:
            provenance = other.table_provenance(name)
            if provenance and provenance != self.table_provenance(name):
                pages = other.table_pages(name)
                first = next(pages)
                self.keep_table(name, provenance, first.schema, filter(len, chain([first], pages)))

    def copy_models(self, other: Results, results: Iterable[Result]) -> None:
        for fit in results:
            if fit.file and fit.state == COMPLETE and (archive := other.model(fit.file)):
                self.keep_model(fit.file, archive)

    def copy_saved(self, other: Results) -> None:
        """Take another's saved tables, and the models of its fits."""
        self.copy_tables(other)
        self.copy_models(other, other.fits)

    def _write(self, results: Sequence[Result], values: Mapping[str, pa.Array]) -> None:
        self.published |= {result.key: result for result in results}
        self.values |= values

    def _discard_model(self, file: str) -> None:
        self._models.pop(file, None)
