"""Fetching all pages of a search. They are kept until the load succeeds, so that it can resume."""

import gzip
import hashlib
import json
import math
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import requests
from filelock import FileLock, Timeout

from citedyn import settings
from citedyn.errors import CitedynError
from citedyn.loaders.formats.openalex_api import (
    FIRST_CURSOR,
    PAGE_WORKS,
    Page,
    RefusedRequestError,
    Search,
)
from citedyn.loaders.report import Report
from citedyn.progress import notify, progress

# Our choices. A search may take several days' budgets, while OpenAlex changes a little every hour.
KEPT_DAYS = 7
_STALE_CHANGE = 0.01  # of the number of matching works
_TOLERATED_SHORTFALL = 0.001  # works that joined the search behind the cursor


@contextmanager
def downloaded(query: str | None, filter: str | None, report: Report) -> Iterator[list[Path]]:
    """The files of all pages, or an error."""
    with requests.Session() as session:
        search = Search(query, filter, session)
        name = hashlib.sha256(search.url(FIRST_CURSOR).encode()).hexdigest()[:32]
        folder = settings.home() / "openalex" / name
        folder.parent.mkdir(mode=0o700, exist_ok=True)
        for kept in folder.parent.glob("*/"):
            if _is_old(kept):
                _discard(kept)
        lock = _lock(folder)
        try:
            lock.acquire()
        except Timeout:
            raise CitedynError("Another load is fetching these works. Wait for it.") from None
        try:
            pages = _fetch(search, folder, report)
            report.facts["request"] = {"query": query, "filter": filter}
            report.after_success.append(partial(_discard, folder))
            yield pages
        finally:
            lock.release()


def _fetch(search: Search, folder: Path, report: Report) -> list[Path]:
    matching = search.count()
    if not matching:
        raise CitedynError("No work in OpenAlex matches. Widen --query or --filter.")
    requests_needed = math.ceil(matching / PAGE_WORKS)
    notify(f"{matching:,} works match in OpenAlex, on {requests_needed:,} pages.")
    if first := _kept_page(_page_file(folder, 1)):
        if abs(first.matching - matching) > _STALE_CHANGE * matching:
            notify("The works have changed since an earlier attempt, so all are fetched again.")
            shutil.rmtree(folder)
        else:
            notify("Resuming from the pages of an earlier attempt.")
    folder.mkdir(mode=0o700, exist_ok=True)

    files: list[Path] = []
    ids: set[str] = set()
    cursor: str | None = FIRST_CURSOR
    with progress("Fetching works", matching) as advance:
        while cursor:
            file = _page_file(folder, len(files) + 1)
            page = _kept_page(file) or _new_page(search, cursor, file, len(ids))
            before = len(ids)
            ids |= {str(work.get("id")) for work in page.results if isinstance(work, dict)}
            if len(ids) == before:  # the empty last page, or a cursor that runs in a circle
                break
            files.append(file)
            advance(len(ids) - before)
            cursor = page.next_cursor
    missing = min(matching, page.matching or matching) - len(ids)
    if missing > _TOLERATED_SHORTFALL * matching or not files:
        shutil.rmtree(folder)
        raise CitedynError(
            f"OpenAlex sent only {len(ids):,} of the {matching:,} works that match. "
            "Nothing was stored. Try again later."
        )
    report.add("matching_works_not_sent", max(matching - len(ids), 0))
    return files


def _new_page(search: Search, cursor: str, file: Path, fetched: int) -> Page:
    try:
        page = search.page(cursor)
    except RefusedRequestError as error:  # the same search passed with the first cursor
        shutil.rmtree(file.parent)
        raise CitedynError(
            f"OpenAlex refused to go on after {fetched:,} works. Nothing was stored. "
            "Run the same command again to start afresh."
        ) from error
    except CitedynError as error:
        raise CitedynError(
            f"{error.args[0]} Nothing was stored. The {fetched:,} works fetched so far are kept "
            f"for {KEPT_DAYS} days: run the same command again to resume."
        ) from None
    file.touch(0o600)
    file.write_bytes(gzip.compress(json.dumps(page._asdict()).encode()))
    return page


def _kept_page(file: Path) -> Page | None:
    """None also for a page whose writing was cut short, which gzip's checksum shows."""
    with suppress(OSError, EOFError, ValueError, TypeError, zlib.error):
        return Page(**json.loads(gzip.decompress(file.read_bytes())))
    return None


def _page_file(folder: Path, number: int) -> Path:
    return folder / f"page_{number}.json.gz"


def _is_old(folder: Path) -> bool:
    with suppress(OSError):
        return time.time() - _page_file(folder, 1).stat().st_mtime > KEPT_DAYS * 24 * 3600
    return True


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0)


def _discard(folder: Path) -> None:
    """Delete a search's pages, unless a load is using them."""
    with suppress(Timeout), _lock(folder):
        shutil.rmtree(folder, ignore_errors=True)
