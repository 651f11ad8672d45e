"""Storing a corpus in a thread of its own, while the caller analyses it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from citedyn import settings
from citedyn.platform.graph.managed.server import ManagedServer
from citedyn.threads import in_thread

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.graph.stored import StoredCorpus
    from citedyn.platform.results import Results

# Given the stored corpora, a name for the new one.
Namer = Callable[[list["StoredCorpus"]], str]

# Time for the server to finish starting, or for a small load to be undone, after an error.
# Whatever is left then, the next command clears up.
_PATIENCE_SECONDS = 20


class _Ending(Enum):
    FINISHED = auto()
    CALLED_OFF = auto()


class Storing:
    """Call `begin`, then `offer` after each step, then `finish`. Each raises what has gone wrong.

    Until the first offer, the corpus stays hidden, and one that it replaces stays as it is. What an
    interrupted run left of the same corpus gives way, unless it has been written to since.
    """

    def __init__(self, namer: Namer, replace: bool) -> None:
        self._namer, self._replace = namer, replace
        self._corpus: Future[Corpus] = Future()
        self._offers: SimpleQueue[Results | _Ending] = SimpleQueue()
        self._name: Future[str] = Future()
        self.outcome = in_thread(self._store)

    @property
    def name(self) -> str:
        """Waits for the server."""
        wait([self._name, self.outcome], return_when=FIRST_COMPLETED)  # type: ignore[arg-type]
        self._check()
        return self._name.result()

    def begin(self, corpus: Corpus) -> None:
        self._corpus.set_result(corpus)
        self._check()

    def offer(self) -> None:
        """The results that the corpus has by now may be stored."""
        self._offers.put(self._corpus.result().results.copy())
        self._check()

    def finish(self) -> dict[str, Any]:
        """Returns what `save` does."""
        self.offer()
        self._offers.put(_Ending.FINISHED)
        return self.outcome.result()

    def call_off(self) -> None:
        self._corpus.cancel()
        self._offers.put(_Ending.CALLED_OFF)

    def _check(self) -> None:
        if self.outcome.done():
            self.outcome.result()

    def _latest_offers(self) -> Iterator[Results]:
        """One that a later one has overtaken is passed over, which saves a pass over the nodes."""
        while True:
            offers = [self._offers.get()]
            offers += [self._offers.get() for _ in range(self._offers.qsize())]
            yield from [offer for offer in offers if not isinstance(offer, _Ending)][-1:]
            if _Ending.CALLED_OFF in offers:
                raise CancelledError
            if _Ending.FINISHED in offers:
                return

    def _store(self) -> dict[str, Any]:
        if not settings.own_server_uri():
            ManagedServer(settings.home()).start()
        corpus = self._corpus.result()  # by when the caller has imported most of what follows
        from citedyn.platform.graph.catalog import find_corpus, list_corpora
        from citedyn.platform.graph.store import connect
        from citedyn.platform.graph.stored import all_corpora
        from citedyn.platform.graph.transfer import is_unedited, reserving

        store, fingerprint = connect(), corpus.fingerprint
        unfinished = (c for c in list_corpora(store) if c.unfinished_analysis == fingerprint)
        left = {stored.name for stored in unfinished if is_unedited(stored, corpus)}
        # Those that another command is still loading have taken their names too.
        name = self._namer([c for c in all_corpora(store) if c.name not in left])
        with reserving([name], corpus.system, corpus.origin, self._replace or name in left) as save:
            self._name.set_result(name)
            outcome = save(name, corpus, self._latest_offers(), unfinished_analysis=fingerprint)
        find_corpus(name).end_analysis()
        return outcome


def free_name(stem: str, taken: Iterable[StoredCorpus]) -> str:
    """The first of stem, stem-2 and so on that none of these has."""
    names = {corpus.name for corpus in taken}
    choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in choices if name not in names)


@contextmanager
def storing(namer: Namer, replace: bool) -> Iterator[Storing]:
    """The server starts at once."""
    settings.stop_threads_spinning()
    job = Storing(namer, replace)
    try:
        yield job
    except Exception:
        job.call_off()
        wait([job.outcome], _PATIENCE_SECONDS)
        raise
    finally:
        job.call_off()
