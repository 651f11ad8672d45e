"""Finding corpora, and moving them through their states.

    loading -> publishing -> ready -> dropping

Only a ready corpus is shown. Each step is recorded before it starts and can be repeated, so the
next command undoes a killed load, and finishes a killed swap or drop.
"""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from citedyn.cypher import cypher
from citedyn.errors import CitedynError, NotFoundError
from citedyn.platform.graph.locks import is_locked, lock
from citedyn.platform.graph.store import Store, connect
from citedyn.platform.graph.stored import StoredCorpus, all_corpora
from citedyn.platform.groups.kinds import NODES
from citedyn.progress import notify, progress


def list_corpora(store: Store, wait_for: str | None = None) -> list[StoredCorpus]:
    """The ready corpora, after clearing up behind commands that were killed."""
    corpora = all_corpora(store)
    unsettled = {
        corpus.name
        for corpus in corpora
        if corpus.record["state"] != "ready"
        and (
            (corpus.name == wait_for and corpus.record["state"] == "publishing")
            or not is_locked(store, corpus.name)
        )
    }
    incoming = {corpus.name for corpus in corpora if corpus.record["state"] == "publishing"}
    for name in sorted(unsettled):
        try:
            with lock(store, name):
                settle(store, name, announce=True)
        except CitedynError as error:
            if name == wait_for and name in incoming:
                raise
            notify(f"Could not clear up {name}: {error}")  # what is ready must stay usable
    corpora = all_corpora(store) if unsettled else corpora
    return [corpus for corpus in corpora if corpus.record["state"] == "ready"]


def find_corpus(name: str, store: Store | None = None) -> StoredCorpus:
    """A corpus to read."""
    corpora = {corpus.name: corpus for corpus in list_corpora(store or connect(), wait_for=name)}
    if name not in corpora:
        remedy = f"Choose from: {', '.join(corpora)}" if corpora else "Add one with: citedyn load"
        raise NotFoundError(f"There is no corpus named {name!r}. {remedy}")
    return corpora[name]


@contextmanager
def hold_corpus(name: str, store: Store | None = None) -> Iterator[StoredCorpus]:
    """A corpus to write. Other writers wait until the block ends."""
    store = store or connect()
    with lock(store, name):
        if (corpus := find_corpus(name, store)).unfinished_analysis:
            corpus.end_analysis()
            corpus = corpus.reread()
        yield corpus


def drop_corpus(name: str) -> None:
    """Every version of the name goes, even one that cannot be published."""
    store = connect()
    with lock(store, name):
        for corpus in [c for c in all_corpora(store) if c.name == name] or [find_corpus(name)]:
            corpus.write("store/retire")
        settle(store, name)


def settle(store: Store, name: str, announce: bool = False) -> None:
    """Bring every version of a name to an end state. The caller holds its lock."""
    versions = [c for c in all_corpora(store) if c.name == name and c.record["state"] != "ready"]
    if versions and announce:
        notify(f"Clearing up after an interrupted command on {name}.")
    incoming = [corpus for corpus in versions if corpus.record["state"] == "publishing"]
    outgoing = [corpus for corpus in versions if corpus not in incoming]
    for corpus in outgoing:
        for part in _parts(corpus):
            part.run("store/hide")
    for corpus in incoming:
        _publish(corpus)
    for corpus in outgoing:
        _erase(corpus)


def begin_indexes(corpus: StoredCorpus) -> None:
    """Those of its own label, unless they exist."""
    for query in ("store/id_index", "store/search_index"):
        corpus.run(query)


def index_outside_works(corpus: StoredCorpus) -> None:
    corpus.run("store/shared_outside_index")
    corpus.outside.run("store/id_index")
    corpus.await_index(f"citedyn_{corpus.outside.label}_id")


def labels_in_use(store: Store) -> set[str]:
    return {row["label"] for row in store.rows(cypher("store/labels"))}


def _parts(corpus: StoredCorpus) -> list[StoredCorpus]:
    """One for each label of the corpus's own that any node has."""
    return _in_use([corpus, corpus.outside, *_groups(corpus)])


def _groups(corpus: StoredCorpus) -> list[StoredCorpus]:
    return [corpus.of_kind(node.label) for node in NODES.values()]


def _in_use(parts: list[StoredCorpus]) -> list[StoredCorpus]:
    known = labels_in_use(parts[0].store)
    return [part for part in parts if part.label in known]


def _publish(corpus: StoredCorpus) -> None:
    from citedyn.platform.staged import SYSTEM_LABELS

    with progress(f"Indexing {corpus.name}"):
        if not corpus.record.get("imported"):
            corpus.run("store/reveal", kind=SYSTEM_LABELS[corpus.record["system"]])
            corpus.run("store/reveal_outside")
        for row in corpus.rows("store/failed_indexes"):
            corpus.run("store/drop_index", index=row["name"])
        corpus.run("store/shared_index")
        begin_indexes(corpus)
        if corpus.record.get("outside_works"):
            index_outside_works(corpus)
        for groups in _in_use(_groups(corpus)):
            groups.run("groups/index")
        corpus.await_index(f"citedyn_{corpus.label}_id")
        corpus.await_index(corpus.record["search_index"])
        corpus.write("store/ready")


def _erase(corpus: StoredCorpus) -> None:
    with progress(f"Removing the old nodes of {corpus.name}"):
        for kind in ("id", "search", "vector"):
            corpus.run("store/drop_index", index=f"citedyn_{corpus.label}_{kind}")
        corpus.run("store/drop_index", index=f"citedyn_{corpus.outside.label}_id")
        for query in ("store/erase_links", "store/erase"):
            for part in _parts(corpus):
                part.run(query)
        shutil.rmtree(corpus.folder, ignore_errors=True)
        corpus.write("store/forget")
