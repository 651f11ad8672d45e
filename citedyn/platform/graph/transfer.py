"""Moving a corpus, with its results, between memory and a store."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from citedyn.platform.analysis.fitting import knowledge_space
from citedyn.platform.analysis.schema import EMBEDDING, NODE_METHODS
from citedyn.platform.building import stage_corpus
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.ingest import new_corpus
from citedyn.platform.graph.queries import held
from citedyn.platform.graph.store import Store
from citedyn.platform.groups.kinds import KINDS, NODES
from citedyn.platform.metadata import TableMetadata
from citedyn.platform.results import COMPLETE, Result, Results
from citedyn.platform.staged import Staged
from citedyn.platform.texts import as_texts
from citedyn.scratch import scratch_folder

# A larger corpus reads its columns from the store when they are asked for.
MOST_READ_AT_ONCE = 250_000


def detached(corpus: Corpus) -> Corpus:
    """A pulled corpus whose further results stay in memory."""
    results = Results(_current(corpus))
    results.copy_saved(corpus.results)
    if len(corpus) > MOST_READ_AT_ONCE:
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
) -> Iterator[Callable[[str, Corpus], dict[str, Any]]]:
    """Hold names for corpora that are yet to be made; yields the function that stores one.

    A corpus appears whole, and then its results do.
    """

    def save(name: str, corpus: Corpus) -> dict[str, Any]:
        # All is read first, since a large corpus may be reading from the one that it replaces.
        published, values = _current(corpus), _published_values(corpus)
        saved = Results(published)
        saved.copy_saved(corpus.results)
        with scratch_folder() as folder:
            staged = stage_corpus(corpus, folder)
            outcome = savers[name](staged, corpus.stated, corpus.read_in, corpus.thesaurus)
            has_groups = names_groups(staged)
        if published or saved.table_names or has_groups:
            with held(name, store) as target:
                target.results.copy_saved(saved)
                target.results.publish(published, values)
                target.publish_groups()
        return {**outcome, "results": list(values)}

    with ExitStack() as stack:
        options: dict[str, Any] = {"system": system, "origin": origin, "replace": replace}
        savers = {
            name: stack.enter_context(new_corpus(name, **options, store=store))
            for name in sorted(names)
        }
        yield save


def store_groups(name: str, staged: Staged) -> None:
    """Give a corpus that has just been loaded its groups' nodes. A large one waits for `stats`."""
    if names_groups(staged):
        with held(name) as target:
            target.publish_groups()


def names_groups(staged: Staged) -> bool:
    """Whether it has any groups to store, and is small enough to be read at once."""
    with parquet.ParquetFile(staged.publications) as file:
        names = [KINDS[kind].columns[0] for kind in NODES if kind in KINDS]
        is_small = file.metadata.num_rows <= MOST_READ_AT_ONCE
        columns = file.read(names).columns if is_small else ()
        return any(len(as_texts(column.combine_chunks()).flatten()) for column in columns)


def _current(corpus: Corpus) -> list[Result]:
    """Nodes are no part of a corpus in memory."""
    results = corpus.results.published.values()
    return [r for r in results if r.state == COMPLETE and r.method not in NODE_METHODS.values()]


def _published_values(corpus: Corpus) -> dict[str, pa.Array]:
    names = [name for name in corpus.results.finished if name != EMBEDDING]
    table = pa.concat_tables(corpus.pages(names)) if names else {}
    values = {name: table[name].combine_chunks() for name in names}
    if EMBEDDING in corpus.results.finished:
        space = knowledge_space(corpus)
        values |= space.selection.spread({EMBEDDING: space.vectors})
    return values
