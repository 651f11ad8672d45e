"""The DuckDB that works in a load's scratch folder."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from citedyn.errors import CitedynError

# What DuckDB may hold before it spills to disk. It needs a share for each thread.
_MEMORY_MB = 1000
_MOST_THREADS = 4


@contextmanager
def engine(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A DuckDB in bounded memory. A full disk, whoever meets it, becomes one message."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": f"{_MEMORY_MB}MB",
        "temp_directory": str(folder / "spill"),
        "autoinstall_known_extensions": False,
    }
    try:
        with duckdb.connect(config=config) as db:
            db.execute(f"SET threads = least(current_setting('threads'), {_MOST_THREADS})")
            db.execute("SET enable_progress_bar = false")
            yield db
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise _no_room(folder, error) from error
    except duckdb.IOException as error:
        raise _no_room(folder, error) from error
    except duckdb.OutOfMemoryException as error:
        if "temp_directory_size" in str(error):
            raise _no_room(folder, error) from error
        raise CitedynError(
            f"The load does not fit in {_MEMORY_MB} MB of working memory. Nothing was changed. "
            "Load a slice, with --years or --field."
        ) from error


def _no_room(folder: Path, error: Exception) -> CitedynError:
    return CitedynError(
        f"There is no room for the load's temporary files in {folder.parent}: "
        f"{str(error).splitlines()[0]}. Nothing was changed. Free some disk space, load a slice, "
        "or set CITEDYN_HOME to a folder on a larger disk."
    )
