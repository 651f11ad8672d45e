"""Storing a corpus in a thread of its own, while the caller analyses it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import count
from threading import Thread
from typing import TYPE_CHECKING, Any

from citedyn import settings
from citedyn.platform.graph.managed.server import ManagedServer

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.graph.stored import StoredCorpus

# Given the stored corpora, a name for the new one.
Namer = Callable[[list["StoredCorpus"]], str]

# Time for the server to finish starting, or for a small load to be undone, after an error.
# Whatever is left then, the next command clears up.
_PATIENCE_SECONDS = 20


class Storing:
    """Call `begin`, `analysed` and `finish` in turn. Each raises what has gone wrong by then.

    Until `analysed`, the corpus stays hidden, and one that it replaces stays as it is. What an
    interrupted run left of the same corpus gives way, unless it has been written to since.
    """

    def __init__(self, namer: Namer, replace: bool) -> None:
        self._namer, self._replace = namer, replace
        self._corpus: Future[Corpus] = Future()
        self._analysed: Future[None] = Future()
        self._name: Future[str] = Future()
        self._outcome: Future[dict[str, Any]] = Future()
        self.thread = Thread(target=self._run, daemon=True)  # so that Ctrl-C need not wait

    @property
    def name(self) -> str:
        """Waits for the server."""
        return self._name.result()

    def begin(self, corpus: Corpus) -> None:
        self._corpus.set_result(corpus)
        self.check()

    def analysed(self) -> None:
        """The corpus has the measures and fits that it is to be stored with."""
        self._analysed.set_result(None)
        self.check()

    def finish(self) -> dict[str, Any]:
        """Add the tables that were saved since, such as a forecast. Returns what `save` does."""
        from citedyn.platform.graph.catalog import find_corpus
        from citedyn.platform.graph.stored_results import StoredResults

        outcome = self._outcome.result()
        stored = find_corpus(self.name)
        StoredResults(stored).copy_tables(self._corpus.result().results)
        stored.end_analysis()
        return outcome

    def check(self) -> None:
        if self._outcome.done():
            self._outcome.result()

    def call_off(self) -> None:
        self._corpus.cancel()
        self._analysed.cancel()

    def _run(self) -> None:
        try:
            self._outcome.set_result(self._store())
        except BaseException as error:
            self._outcome.set_exception(error)
            if not self._name.done():
                self._name.set_exception(error)

    def _store(self) -> dict[str, Any]:
        if not settings.own_server_uri():
            ManagedServer(settings.home()).start()
        corpus = self._corpus.result()  # by when the caller has imported most of what follows
        from citedyn.platform.graph.catalog import list_corpora
        from citedyn.platform.graph.store import connect
        from citedyn.platform.graph.stored import all_corpora
        from citedyn.platform.graph.transfer import reserving

        store, fingerprint = connect(), corpus.fingerprint
        left = {c.name for c in list_corpora(store) if c.unfinished_analysis == fingerprint}
        # Those that another command is still loading have taken their names too.
        name = self._namer([c for c in all_corpora(store) if c.name not in left])
        with reserving([name], corpus.system, corpus.origin, self._replace or name in left) as save:
            self._name.set_result(name)
            return save(name, corpus, self._analysed.result, unfinished_analysis=fingerprint)


def free_name(stem: str, taken: Iterable[StoredCorpus]) -> str:
    """The first of stem, stem-2 and so on that none of these has."""
    names = {corpus.name for corpus in taken}
    choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in choices if name not in names)


@contextmanager
def storing(namer: Namer, replace: bool) -> Iterator[Storing]:
    """The server starts at once."""
    job = Storing(namer, replace)
    job.thread.start()
    try:
        yield job
    except Exception:
        job.call_off()
        job.thread.join(_PATIENCE_SECONDS)
        raise
    finally:
        job.call_off()
