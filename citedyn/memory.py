"""Giving freed memory back to the system, and sparing Python's collector needless work."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def release_freed() -> None:
    """Allocators keep what a step has freed, and the next one's large arrays cannot use it."""
    import ctypes

    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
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
