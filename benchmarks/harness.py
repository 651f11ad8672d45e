"""What benchmarks against a server share."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import citedyn

RUNS = 3  # of each side, where a comparison is repeated
AWAIT_INDEXES = "CALL db.awaitIndexes(86400)"
# Linux's VmHWM starts afresh in a child, whereas getrusage would include this process's peak.
WITH_PEAK = """
import atexit
atexit.register(lambda: print(*(line for line in open("/proc/self/status") if "VmHWM" in line)))
from citedyn.cli.main import run
run()
"""


@contextmanager
def scratch_store(keep: Path | None = None) -> Iterator[Path]:
    """An empty managed store, so that a benchmark never touches the user's own."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="citedyn-benchmark-") as scratch:
        folder = keep or Path(scratch)
        os.environ.pop("CITEDYN_NEO4J_URI", None)
        os.environ["CITEDYN_HOME"] = str(folder / "home")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            yield folder
        finally:
            citedyn.db_stop()
            os.environ.clear()
            os.environ.update(before)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest of some runs. Both sides of a ratio must have the same number."""
    return min(timings(work, repeats))


def timings(work: Callable[[], object], repeats: int) -> list[float]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return times
