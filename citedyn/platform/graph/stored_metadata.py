"""The columns of a pulled corpus, read from its nodes when they are asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import NoneType

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from citedyn.errors import CitedynError
from citedyn.platform.analysis.schema import DERIVED, EMBEDDING, METHOD_OF, OUR_PROPERTIES
from citedyn.platform.graph.pull import PAGE, Keys, in_pages, positions_by_node
from citedyn.platform.graph.read_cache import cache, cached, cached_read
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import recorded_results
from citedyn.platform.graph.value_types import arrow_type, as_column
from citedyn.platform.metadata import SOURCE_LINKS, STANDARD, Metadata, TableMetadata
from citedyn.platform.results import COMPLETE, WRITING, Results
from citedyn.platform.staged import UNRESOLVED
from citedyn.platform.texts import TEXTS, as_texts
from citedyn.progress import caveat

_VECTOR_PAGE = 4_000
_FOUND_COLUMNS = pa.schema({"name": pa.string(), "types": TEXTS})


@dataclass(frozen=True, eq=False)
class StoredMetadata(Metadata):
    """No lock is held, so a read makes sure that the nodes are still the ones that were pulled."""

    stored: StoredCorpus
    keys: Keys
    results: Results

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([*STANDARD, *own_columns(self.stored).items()])

    def pages(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        types = {name: self._type(name) for name in names}

        def page(rows: slice) -> pa.Table:
            arrays = map(self._column, names, types.values(), self._read(names, positions[rows]))
            return pa.table(list(arrays), names=list(names))

        size = _VECTOR_PAGE if EMBEDDING in names else PAGE
        yield from in_pages(page, len(positions), "Reading properties", size)
        self._confirm_results({METHOD_OF[name] for name in names if name in DERIVED})

    def has(self, name: str) -> bool:
        if name in STANDARD.names or name in self.stored.loaded_columns:
            return True
        return bool(self._known([name])) and name in self.schema.names

    def texts(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        """This needs no schema, for which every property of every node is looked at."""
        if 2 * len(positions) <= len(self.keys.nodes):
            return self._read_texts(names, positions)
        self._hold_texts([name for name in names if name not in self._whole_texts])
        whole = pa.table({name: self._whole_texts[name] for name in names})
        return TableMetadata(whole).pages(names, positions)

    def sources(self) -> pa.Table:
        rows = self.stored.rows("store/pull_sources")
        table = pa.Table.from_pylist([row.data() for row in rows], SOURCE_LINKS)
        position_of = positions_by_node(self.keys.nodes)
        ends = [position_of(table[end].to_numpy()) for end in ("paper", "source")]
        if np.min(ends, initial=0) < 0:
            raise self.stored.changed()
        table = pa.table([*ends, *table.columns[2:]], schema=SOURCE_LINKS)
        return table.sort_by([(name, "ascending") for name in ("paper", "source", "origin")])

    def unresolved(self) -> pa.Table:
        path = unresolved_file(self.stored)
        return parquet.read_table(path) if path else UNRESOLVED.empty_table()

    @cached_property
    def _whole_texts(self) -> dict[str, pa.Array]:
        return {}

    def _hold_texts(self, names: Sequence[str]) -> None:
        """Whole columns are wanted again and again: for fingerprints, groups and forecasts."""
        held, size = self._whole_texts, len(self.keys.nodes)
        for name in names:
            if (table := cached(self.stored, f"texts of {name}")) is not None:
                held[name] = table[0].combine_chunks().cast(TEXTS)
        if not (missing := [name for name in names if name not in held]):
            return
        known = self._known(missing)
        read = pa.concat_tables(self._read_texts(known, np.arange(size))) if known else {}
        for name in missing:
            held[name] = read[name].combine_chunks() if name in known else as_texts(pa.nulls(size))
            cache(self.stored, f"texts of {name}", pa.table({"texts": held[name]}))

    def _read_texts(self, names: Sequence[str], positions: np.ndarray) -> Iterator[pa.Table]:
        def page(rows: slice) -> pa.Table:
            return pa.table([*map(_texts, self._read(names, positions[rows]))], names=list(names))

        return in_pages(page, len(positions), "Reading properties")

    def _known(self, names: Sequence[str]) -> list[str]:
        """Most corpora lack most optional columns, and that much takes no scan."""
        return [row["name"] for row in self.stored.rows("store/property_keys", names=list(names))]

    def _read(self, names: Sequence[str], positions: np.ndarray) -> list[list[object]]:
        nodes, ids = self.keys.nodes[positions], self.keys.ids.take(positions)
        (row,) = self.stored.rows("store/read_properties", nodes=nodes, names=["id", *names])
        found, *columns = row["columns"]
        if ["" if id_ is None else str(id_) for id_ in found] != ids.to_pylist():
            raise self.stored.changed()
        return columns

    def _type(self, name: str) -> pa.DataType:
        if name in DERIVED:
            return DERIVED[name].type
        return (STANDARD if name in STANDARD.names else self.schema).field(name).type

    def _column(self, name: str, kind: pa.DataType, values: list[object]) -> pa.Array:
        try:
            is_as_loaded = name in STANDARD.names and {*map(type, values)} <= {str, NoneType}
            if name in DERIVED or (is_as_loaded and pa.types.is_string(kind)):
                return pa.array(values, kind)
            return as_column(values, kind)
        except (pa.ArrowException, TypeError, ValueError) as error:
            raise CitedynError(
                f"{name} in {self.stored.name} was edited to a value of another type ({error}). "
                "Set it right with `citedyn query --write`."
            ) from error

    def _confirm_results(self, methods: set[str]) -> None:
        """Raise if another command has begun to replace values that were just read."""
        for result in recorded_results(self.stored.reread()) if methods else ():
            known = self.results.published.get(result.key)
            was_read = result.method in methods and known and known.state == COMPLETE
            if known and was_read and (result.state == WRITING or result.made_at != known.made_at):
                raise self.stored.changed()


def _texts(values: list[object]) -> pa.Array:
    try:
        return as_texts(pa.array(values, from_pandas=True))
    except (pa.ArrowException, TypeError):  # an edit has mixed types, or set one of Neo4j's own
        return as_texts(as_column(values, TEXTS))


def own_columns(stored: StoredCorpus) -> dict[str, pa.DataType]:
    """The user's columns as they were loaded, then the properties that they have set since."""

    def read() -> pa.Table:
        rows = stored.rows("store/own_columns", ours=OUR_PROPERTIES)
        return pa.Table.from_pylist([row.data() for row in rows], _FOUND_COLUMNS)

    types = {name: [kind] for name, kind in stored.loaded_columns.items()}
    types |= {row["name"]: row["types"] for row in cached_read(stored, "columns", read).to_pylist()}
    return {name: arrow_type(kinds) for name, kinds in types.items()}


def unresolved_file(stored: StoredCorpus) -> Path | None:
    """The references that found no target. Like saved models, they are in the home folder."""
    if not (name := stored.record.get("unresolved_file")):
        return None
    if not (path := stored.folder / name).exists():
        caveat(
            f"The references of {stored.name} that found no target are not in this home folder, "
            f"where {path} should be. To link them, give their citations again with --add."
        )
        return None
    return Path(path)
