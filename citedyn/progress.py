"""Progress bars and notices. Both go to stderr, so that stdout holds only results."""

import inspect
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from citedyn.errors import CitedynWarning
from citedyn.terminal import as_one_line, escaped

Advance = Callable[[float], None]


def notify(message: str) -> None:
    """Tell the user something that is not part of the result."""
    print(escaped(message), file=sys.stderr, flush=True)


def caveat(message: str) -> None:
    """Warn of something about a result, at the line of the user's program that asked for it."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("citedyn.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warnings.warn(CitedynWarning(message), stacklevel=level)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Advance]:
    """Show a bar on a terminal while the block runs; yields a function that advances it."""
    # Bars must end in the reverse of their order, which those of several threads do not.
    if not sys.stderr.isatty() or threading.current_thread() is not threading.main_thread():
        yield lambda amount: None
        return

    import rich
    from rich.markup import escape
    from rich.progress import Progress, TimeElapsedColumn

    if not rich.get_console().stderr:
        rich.reconfigure(stderr=True)  # nested bars must share one console
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    with Progress(*columns, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(as_one_line(description)), total=total)
        yield lambda amount: bar.advance(task, amount)
