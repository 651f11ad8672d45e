"""Giving freed memory back to the system, and sparing Python's collector needless work."""

from __future__ import annotations

import gc
import mmap
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from citedyn.deferred import np

LEAST_PAGED_BYTES = 2**28
_LEAST_TRIMMED_KILOBYTES = 1_500_000  # a smaller process would only take its pages back at a cost
_mappings: WeakSet[mmap.mmap] = WeakSet()


def paged(array: np.ndarray) -> np.ndarray:
    """A large array, moved to a file without a name. It takes memory only while it is read."""
    if array.nbytes < LEAST_PAGED_BYTES or not hasattr(mmap, "MADV_DONTNEED"):
        return array
    from tempfile import TemporaryFile

    from citedyn import settings

    try:
        with TemporaryFile(dir=settings.home()) as file:
            file.write(np.ascontiguousarray(array).data)
            file.flush()
            _mappings.add(mapping := mmap.mmap(file.fileno(), 0))
    except OSError:  # without room on the disk, it stays where it is
        return array
    return np.frombuffer(mapping, array.dtype).reshape(array.shape)


def release_pages() -> None:
    """Of the arrays that are `paged`. The system reads them back when they are next used."""
    for mapping in list(_mappings):
        mapping.madvise(mmap.MADV_DONTNEED)


def release_freed() -> None:
    """Allocators keep what a step has freed, and the next one's large arrays cannot use it."""
    import ctypes

    release_pages()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        from resource import RUSAGE_SELF, getrusage

        if getrusage(RUSAGE_SELF).ru_maxrss >= _LEAST_TRIMMED_KILOBYTES:
            trim(0)


@contextmanager
def importing() -> Iterator[None]:
    """Around the import of a large library, of whose time the collector would take a third."""
    if not gc.isenabled() or gc.get_freeze_count():  # the program manages the collector itself
        yield
        return
    modules = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules:
            gc.freeze()
            gc.unfreeze()  # which leaves the new objects among the oldest, without a look at them
        gc.enable()
