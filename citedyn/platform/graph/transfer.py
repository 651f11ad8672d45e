"""Moving a corpus, with its results, between memory and a store."""

import dataclasses
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import tee
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from citedyn.memory import release_freed
from citedyn.platform.analysis.fitting import knowledge_space
from citedyn.platform.analysis.schema import EMBEDDING, NODE_METHODS
from citedyn.platform.building import read_staged, stage_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Stated
from citedyn.platform.graph.bulk_import import Measured
from citedyn.platform.graph.freshness import pull
from citedyn.platform.graph.group_leaders import note_group_leaders
from citedyn.platform.graph.group_nodes import publish_group_nodes, wanted_nodes
from citedyn.platform.graph.ingest import Loaded, Reservation, new_corpus
from citedyn.platform.graph.leaders import note_leaders
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults, recorded_results
from citedyn.platform.groups.kinds import KINDS, NODES
from citedyn.platform.metadata import TableMetadata
from citedyn.platform.results import COMPLETE, Result, Results
from citedyn.platform.staged import Staged
from citedyn.platform.texts import as_texts
from citedyn.scratch import scratch_folder

# A larger corpus reads its columns from the store when they are asked for.
MOST_READ_AT_ONCE = 250_000


def detached(corpus: Corpus, most_read: float = MOST_READ_AT_ONCE) -> Corpus:
    """A pulled corpus whose further results stay in memory."""
    results = Results(_current(corpus.results))
    results.copy_saved(corpus.results)
    if len(corpus) > most_read:
        return dataclasses.replace(corpus, results=results)
    source = corpus.metadata
    table = pa.concat_tables(corpus.pages(source.schema.names))
    results.values = _published_values(corpus)
    metadata = TableMetadata(table, source.sources(), source.unresolved())
    return dataclasses.replace(
        corpus, metadata=metadata, outside=corpus.outside.in_memory(), results=results
    )


def store_corpus(
    corpus: Corpus, name: str, replace: bool, store: Store | None = None
) -> dict[str, Any]:
    with reserving([name], corpus.system, corpus.origin, replace, store) as save:
        return save(name, corpus)


@contextmanager
def reserving(
    names: Sequence[str], system: str, origin: str, replace: bool, store: Store | None = None
) -> Iterator[Callable[..., dict[str, Any]]]:
    """Hold names for corpora that are yet to be made; yields the function that stores one.

    A corpus appears whole, and then its results do. If they are still being made, `offers` has
    them as they grow, and the corpus appears with the first, which has any measures.
    """

    def save(
        name: str, corpus: Corpus, offers: Iterator[Results] | None = None, **noted: str
    ) -> dict[str, Any]:
        started = time.perf_counter()
        if not isinstance(corpus.metadata, TableMetadata):  # it may read from the one it replaces
            corpus = detached(corpus, math.inf)
        awaited, offers = tee(offers or [corpus.results])

        @cache
        def await_measured() -> Measured:
            return _measured(corpus, next(awaited))

        with scratch_folder() as folder:
            staged = stage_corpus(corpus, folder)
            with reserved[name].loading(
                staged, corpus.stated, corpus.read_in, corpus.thesaurus, await_measured, **noted
            ) as loaded:
                written = _publish(corpus, loaded, offers)
        return {**loaded.report, "seconds": time.perf_counter() - started, "results": written}

    with ExitStack() as stack:
        options: dict[str, Any] = {"system": system, "origin": origin, "replace": replace}
        reserved = {
            name: stack.enter_context(new_corpus(name, **options, store=store))
            for name in sorted(names)
        }
        yield save


def store_staged(
    reserved: Reservation, staged: Staged, stated: Stated, read_in: int
) -> dict[str, Any]:
    """Returns the load report. A large corpus gets its groups' nodes from `stats`."""
    if not names_groups(staged):
        with reserved.loading(staged, stated, read_in, {}) as loaded:
            return loaded.report
    corpus = read_staged(staged, stated, read_in, **reserved.naming)
    measured = partial(_measured, corpus, corpus.results)
    with reserved.loading(staged, stated, read_in, {}, measured) as loaded:
        _publish(corpus, loaded, [corpus.results])
    return loaded.report


def is_unedited(stored: StoredCorpus, corpus: Corpus) -> bool:
    """Whether a stored corpus has exactly these citations and columns, whoever could edit it."""
    pulled, names = pull(stored).corpus, corpus.metadata.schema.names
    return (
        set(pulled.metadata.schema.names) == set(names)
        and pulled.column_fingerprint(*names) == corpus.column_fingerprint(*names)
        and not stored.rows("store/own_relationships")[0]["links"]
    )


def names_groups(staged: Staged) -> bool:
    """Whether it has any groups to store, and is small enough to be read at once."""
    with parquet.ParquetFile(staged.publications) as file:
        names = [KINDS[kind].columns[0] for kind in NODES if kind in KINDS]
        is_small = file.metadata.num_rows <= MOST_READ_AT_ONCE
        columns = file.read(names).columns if is_small else ()
        return any(len(as_texts(column.combine_chunks()).flatten()) for column in columns)


def _measured(corpus: Corpus, results: Results) -> Measured:
    return Measured(results, wanted_nodes(corpus, results))


def _publish(corpus: Corpus, loaded: Loaded, offers: Iterable[Results]) -> list[str]:
    """Give the new nodes the corpus's groups, and what is new in each offer of its results."""
    stored, nodes, _ = loaded
    results = StoredResults(stored, nodes)
    results.published = {result.key: result for result in recorded_results(stored)}
    results.record(fingerprint=corpus.fingerprint)
    imported = {name: corpus.results.values[name] for name in results.finished}
    note_leaders(stored, results, nodes, imported)
    has_groups = any(map(results.current, NODE_METHODS.values()))
    for number, offer in enumerate(offers):
        new = [result for result in _current(offer) if result.key not in results.published]
        results.copy_tables(offer)
        results.copy_models(offer, new)
        release_freed()
        results.publish(new, {name: offer.values[name] for r in new for name in r.properties})
        if number == 0:
            (note_group_leaders if has_groups else publish_group_nodes)(corpus, results)
    results.index_embeddings()
    return results.finished


def _current(results: Results) -> list[Result]:
    """Nodes are no part of a corpus in memory."""
    complete = (result for result in results.published.values() if result.state == COMPLETE)
    return [result for result in complete if result.method not in NODE_METHODS.values()]


def _published_values(corpus: Corpus) -> dict[str, pa.Array]:
    names = [name for name in corpus.results.finished if name != EMBEDDING]
    table = pa.concat_tables(corpus.pages(names)) if names else {}
    values = {name: table[name].combine_chunks() for name in names}
    if EMBEDDING in corpus.results.finished:
        space = knowledge_space(corpus)
        values |= space.selection.spread({EMBEDDING: space.vectors})
    return values
