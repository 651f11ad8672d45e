"""How long a request waits for a job, and what a page gets in place of a result."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from typing import Any

from flask import current_app, g, request

from citedyn.errors import CitedynError
from citedyn.platform.views.explorer.jobs import Jobs, PendingError
from citedyn.threads import Made

# A browser gets the rest of its page after this long, and then asks again for what is missing.
BROWSER_SECONDS = 0.3
_PROGRAM_SECONDS = 30  # curl and its like do not ask again

# Jobs that read a whole corpus take turns, which bounds the memory.
WHOLE_CORPUS = "whole corpus"

Obstacle = PendingError | CitedynError


def is_from_browser() -> bool:
    return "Sec-Fetch-Mode" in request.headers


def is_download() -> bool:
    return request.args.get("format") == "csv"


def stop_waiting() -> None:
    """From here on, the request starts jobs and takes only the results that are ready."""
    g.deadline = 0


def computed(key: Hashable, make: Callable[[], Made], doing: str, lane: str | None = None) -> Made:
    """What `make` gives for this request's corpus. It must not use Flask's `g` or `request`.

    Raises PendingError with the words `doing` if the request cannot wait for it.
    """
    jobs: Jobs = current_app.extensions["jobs"]
    job = jobs.start(g.edition, (g.get("name"), key), make, lane)
    if not job.done():
        wait([job], None if is_download() else _seconds_left())
    if not job.done():
        raise PendingError(doing)
    if error := job.exception():
        raise error.with_traceback(None) if is_obstacle(error) else error
    return job.result()


def attempt(make: Callable[..., Made], *arguments: Any) -> Made | Obstacle:
    """For a part of a page, whose trouble should not replace the rest."""
    try:
        return make(*arguments)
    except (PendingError, CitedynError) as obstacle:
        if is_download():
            raise
        return obstacle


def is_obstacle(value: object) -> bool:
    return isinstance(value, Obstacle)


def is_pending(value: object) -> bool:
    return isinstance(value, PendingError)


def _seconds_left() -> float:
    """A request's patience is for all of its jobs together."""
    patience = BROWSER_SECONDS if is_from_browser() else _PROGRAM_SECONDS
    return max(float(g.setdefault("deadline", time.monotonic() + patience)) - time.monotonic(), 0)
