"""Scratch folders: readable by their owner alone, and cleared even if their command is killed.

Each has a lock file in the home's `staging` folder. The system frees a lock when its holder dies,
so a later command can tell what was abandoned.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from citedyn import settings

SCRATCH_PREFIX = ".citedyn-"
_STAGING = "staging"


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    """A new folder, deleted afterwards. It is in the home, or `inside` another folder."""
    clear_abandoned()
    name = uuid.uuid4().hex
    with ExitStack() as stack:
        if inside is None:
            folder = stack.enter_context(_lease(name)).with_suffix("")
        else:
            folder = inside.absolute() / f"{SCRATCH_PREFIX}{name}"
            with suppress(OSError):  # a full or read-only home must not stop writing elsewhere
                lock = stack.enter_context(_lease(name))
                lock.with_suffix(".place").write_bytes(os.fsencode(folder.parent))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        yield folder


def clear_abandoned() -> None:
    """Delete the scratch folders of commands that were killed, wherever they are."""
    with suppress(OSError):
        for lock in (settings.home_path() / _STAGING).glob("*.lock"):
            from filelock import FileLock  # slow to import, and most commands find no lock

            with suppress(OSError), FileLock(lock, timeout=0):  # a Timeout is an OSError
                _remove(lock)


@contextmanager
def _lease(name: str) -> Iterator[Path]:
    from filelock import FileLock

    lock = settings.home() / _STAGING / f"{name}.lock"
    lock.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(lock):
        try:
            yield lock
        finally:
            _remove(lock)


def _remove(lock: Path) -> None:
    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
    with suppress(FileNotFoundError):
        place = lock.with_suffix(".place")
        inside = Path(os.fsdecode(place.read_bytes()))
        shutil.rmtree(inside / f"{SCRATCH_PREFIX}{lock.stem}", ignore_errors=True)
        place.unlink()
    with suppress(OSError):  # Windows cannot delete a held lock, and deletes it on release
        lock.unlink()
