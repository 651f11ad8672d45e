"""Tables read from a stored corpus, kept in its folder until any transaction is committed."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.graph.formats import READ_CACHE
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.provenance import digest
from citedyn.platform.saved import read_result, result_origin, save_result


def cached_read(stored: StoredCorpus, part: str, read: Callable[[], pa.Table]) -> pa.Table:
    """A part of the corpus as it was at its mark, from the store only if it has to be."""
    if (table := cached(stored, part)) is None:
        cache(stored, part, table := read())
    return table


def cached(stored: StoredCorpus, part: str) -> pa.Table | None:
    path = _path(stored, part)
    with suppress(CitedynError, OSError):  # it is damaged, or another command has cleared it away
        if result_origin(path):
            return read_result(path)
    return None


def cache(stored: StoredCorpus, part: str, table: pa.Table) -> None:
    """Only if nothing was committed while it was read. Those of earlier marks are deleted."""
    if stored.store.marked_rows("RETURN 1")[1] != stored.mark:
        return
    path = _path(stored, part)
    with suppress(CitedynError, OSError):  # with a full or read-only home, it is read again
        for other in path.parent.glob("*.parquet"):
            if not other.name.startswith(digest(stored.mark)):
                other.unlink(missing_ok=True)
        save_result([table], table.schema, path, part=part)


def _path(stored: StoredCorpus, part: str) -> Path:
    return stored.folder / READ_CACHE / f"{digest(stored.mark)}-{digest(part)}.parquet"
