"""Starting, stopping and backing up the database."""

from typing import Any

from citedyn import settings
from citedyn.cypher import cypher
from citedyn.errors import CitedynError
from citedyn.files import PathLike, check_destination, local_path
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.locks import is_locked
from citedyn.platform.graph.managed.backup import restore_backup, write_backup
from citedyn.platform.graph.managed.dump_file import check_dump
from citedyn.platform.graph.managed.server import USER, ManagedServer
from citedyn.platform.graph.store import Store, connect
from citedyn.progress import progress


def db_start() -> dict[str, Any]:
    """Start the managed server unless it is running. Any command that needs it does the same."""
    connect()
    return db_status()


def db_stop() -> dict[str, Any]:
    """Stop the managed server. The data stays."""
    _managed("stop").stop()
    return db_status()


def db_status() -> dict[str, Any]:
    """Whether the server runs, and how to connect to it. Starts nothing."""
    if settings.own_server_uri():
        return {"managed": False, "running": True, **_describe(connect())}
    server = ManagedServer(settings.home())
    running = server.running()
    status = {"managed": True, "running": running is not None, "home": str(settings.home())}
    if running is None:
        return status
    return {
        **status,
        **_describe(connect()),
        "browser": f"http://127.0.0.1:{running.http_port}/browser/",
        "user": USER,
        "password_file": str(server.password_file),
        "pid": running.pid,
    }


def db_dump(out: PathLike) -> dict[str, Any]:
    """Write the whole managed store and the saved models to one file."""
    path, server = check_destination(out), _managed("dump")
    store = connect()
    corpora = [corpus.name for corpus in list_corpora(store)]
    with server.exclusive(), progress("Dumping"):
        _refuse_if_busy(store)
        write_backup(server, path, corpora)
    return {"file": str(path), "corpora": corpora, "bytes": path.stat().st_size}


def db_restore(file: PathLike, *, overwrite: bool = False) -> dict[str, Any]:
    """Replace the managed store with a dump. One that holds anything needs `overwrite`."""
    server = _managed("restore")
    with progress("Checking the dump"):
        corpora = check_dump(local_path(file))
    with server.exclusive(), progress("Restoring"):
        if server.has_data:
            _check_replaceable(server, overwrite)
        else:
            connect()  # the first start makes the users that a restored store keeps
        restore_backup(server, local_path(file))
    return {"file": str(file), "corpora": corpora}


def _check_replaceable(server: ManagedServer, overwrite: bool) -> None:
    if overwrite and not server.running():
        return  # a store that is too damaged to start can still be replaced
    store = connect()
    _refuse_if_busy(store)
    if not overwrite and (any(store.sizes()) or store.rows(cypher("store/foreign_indexes"))):
        raise CitedynError(
            f"The store in {server.folder} is not empty, and a restore replaces all of it. "
            "Add --overwrite, or set CITEDYN_HOME to a new folder."
        )


def _refuse_if_busy(store: Store) -> None:
    if is_locked(store, None):
        raise CitedynError("Another citedyn command is writing. Try again when it has finished.")


def _managed(action: str) -> ManagedServer:
    if uri := settings.own_server_uri():
        raise CitedynError(
            f"citedyn does not {action} your own server at {uri}. Use that server's tools, "
            "or unset CITEDYN_NEO4J_URI to act on the managed one."
        )
    return ManagedServer(settings.home())


def _describe(store: Store) -> dict[str, Any]:
    return {"uri": store.uri, "neo4j": store.version, "gds": store.gds_version}
