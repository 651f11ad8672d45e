"""What `suggest` prepares: kept with a corpus's results, and held open in this process."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from citedyn.platform.analysis.cutoffs import respelt_until
from citedyn.platform.analysis.queries.arrays import ArrayQueries
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Results
from citedyn.platform.suggesting.index import CitationIndex, index_table
from citedyn.platform.suggesting.tuning import tune

SAVED_INDEX, SAVED_INDEX_UNTIL, SAVED_TUNING = "suggest-index", "suggest-until", "suggest-tuning"
_VERSION = 1  # of the index, the features and the shipped weights


@dataclass(eq=False)
class Prepared:
    """earlier: that of the last cutoff that was asked for."""

    provenance: Provenance
    index: CitationIndex
    tunings: dict[int, np.ndarray] = field(default_factory=dict)
    earlier: "Prepared | None" = None

    def until(self, queries: Queries, year: int | None) -> "Prepared":
        """A cutoff has an index of its own, since later years decide what an outside work is."""
        if year is None:
            return self
        wanted = replace(self.provenance, settings={"until": year})
        if not (self.earlier and self.earlier.provenance == wanted):
            table = _kept(
                queries.results,
                SAVED_INDEX_UNTIL,
                wanted,
                lambda: index_table(respelt_until(queries.corpus, year)),
            )
            self.earlier = Prepared(wanted, CitationIndex.from_table(table))
        return self.earlier

    def tuning(self, queries: Queries, year: int) -> np.ndarray:
        """The ranker's adjustment to the corpus as it stood in a year."""
        if year not in self.tunings:
            table = _kept(
                queries.results,
                f"{SAVED_TUNING}-{year}",
                replace(self.provenance, settings={**self.provenance.settings, "year": year}),
                lambda: pa.table({"weight": tune(self.index, year)}),
            )
            self.tunings[year] = table["weight"].to_numpy()
        return self.tunings[year]


_last_stored: dict[str | None, Prepared] = {}


def prepared(queries: Queries) -> Prepared:
    """A `Corpus` never changes, so it is checked once. A stored one is pulled only if it has."""
    if isinstance(queries, ArrayQueries):
        corpus = queries.corpus
        return corpus.remembered(SAVED_INDEX, lambda: _prepare(queries, _provenance(queries)))
    name, wanted = queries.stored_name, _provenance(queries)
    if name not in _last_stored or _last_stored[name].provenance != wanted:
        _last_stored.clear()
        _last_stored[name] = _prepare(queries, wanted)
    return _last_stored[name]


def _provenance(queries: Queries) -> Provenance:
    return Provenance(queries.fingerprint("title"), {}, _VERSION)


def _prepare(queries: Queries, wanted: Provenance) -> Prepared:
    table = _kept(queries.results, SAVED_INDEX, wanted, lambda: index_table(queries.corpus))
    return Prepared(wanted, CitationIndex.from_table(table))


def _kept(
    results: Results, name: str, wanted: Provenance, make: Callable[[], pa.Table]
) -> pa.Table:
    if results.table_provenance(name) == wanted:
        return results.table(name)
    table = make()
    results.keep_whole_table(name, wanted, table)
    return table
