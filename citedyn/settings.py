"""Where citedyn keeps its state, and which server it uses. Read from the environment on use."""

import os
from pathlib import Path

import platformdirs


def home_path() -> Path:
    """Where the home is, or would be."""
    folder = Path(os.environ.get("CITEDYN_HOME") or platformdirs.user_data_dir("citedyn"))
    return folder.expanduser().resolve()


def home() -> Path:
    """The folder of the managed store and the saved models, readable by its owner alone."""
    folder = home_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def cache() -> Path:
    """The folder of downloads and language models' replies, all of which can be fetched again."""
    folder = Path(os.environ.get("CITEDYN_CACHE") or platformdirs.user_cache_dir("citedyn"))
    return folder.expanduser().resolve()


def stop_threads_spinning() -> None:
    """Torch's idle threads slow a fit severalfold beside a busy Neo4j. It reads this on import."""
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")


def own_server_uri() -> str | None:
    """The address of the user's own Neo4j, or None for the managed one."""
    return os.environ.get("CITEDYN_NEO4J_URI") or None
