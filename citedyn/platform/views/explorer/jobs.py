"""Work that may outlast a request: it runs in a thread, once, and its result is kept."""

import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import nullcontext
from threading import Lock
from typing import Any

from citedyn.threads import Made, in_thread

_MOST_KEPT = 500
_MOST_BYTES = 1 << 30  # four whole rankings of 2 million publications
_RETRY_SECONDS = 30  # long enough that a page which polls does not repeat a failure


class PendingError(Exception):
    """What was asked for is not ready yet. The message says what is being done."""


class Jobs:
    """Results for one `edition` of the store. Those used longest ago make room for new ones."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._lanes: dict[str, Lock] = defaultdict(Lock)
        self._edition: Hashable = None
        self._jobs: OrderedDict[Hashable, tuple[Future[Any], float]] = OrderedDict()

    def start(
        self, edition: Hashable, key: Hashable, make: Callable[[], Made], lane: str | None = None
    ) -> Future[Made]:
        """The job with this key, begun if need be. Those of one `lane` take turns."""
        with self._lock:
            if edition != self._edition:
                self._edition = edition
                self._jobs.clear()
            if key not in self._jobs or _is_old_failure(*self._jobs[key]):
                self._make_room()
                turn = self._lanes[lane] if lane else nullcontext()

                def in_turn() -> Made:
                    with turn:
                        if lane and edition != self._edition:
                            raise PendingError("The store has changed, so this starts again.")
                        return make()

                self._jobs[key] = in_thread(in_turn), time.monotonic()
            self._jobs.move_to_end(key)
            return self._jobs[key][0]

    def _make_room(self) -> None:
        sizes = {key: _size(job) for key, (job, _) in self._jobs.items() if job.done()}
        total = sum(sizes.values())
        for key, size in sizes.items():
            if len(self._jobs) >= _MOST_KEPT or (size and total > _MOST_BYTES):
                del self._jobs[key]
                total -= size


def _is_old_failure(job: Future[Any], started: float) -> bool:
    return job.done() and bool(job.exception()) and time.monotonic() - started > _RETRY_SECONDS


def _size(job: Future[Any]) -> int:
    return 0 if job.exception() else int(getattr(job.result(), "nbytes", 0))
