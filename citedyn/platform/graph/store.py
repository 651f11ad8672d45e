"""The connection to Neo4j, managed or the user's own, and running queries over it."""

from __future__ import annotations

import atexit
import logging
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from citedyn import settings
from citedyn.cypher import cypher
from citedyn.deferred import lacks_numpy, pd
from citedyn.errors import CitedynError
from citedyn.platform.frames import to_frame
from citedyn.platform.graph.failures import ENVIRONMENT, Naming, explain
from citedyn.platform.graph.managed.server import DATABASE, USER, ManagedServer

Item = TypeVar("Item")
Result = TypeVar("Result")

OLDEST_NEO4J = (5, 26)
THREADS = min(4, max(2, os.cpu_count() or 2))
# What one transaction writes. A larger one outlives Java's young generation at a cost.
NODE_BATCH, LINK_BATCH = 2_500, 10_000

# The driver logs every retried deadlock, which is routine here.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Store:
    """`server` is None for the user's own Neo4j. `models` is the folder of saved models."""

    def __init__(
        self,
        uri: str,
        auth: tuple[str, str],
        database: str | None,
        server: ManagedServer | None,
        named_by: Naming = ENVIRONMENT,
    ) -> None:
        self.uri, self.database, self.server, self.named_by = uri, database, server, named_by
        self.models: Path = (server.data if server else settings.home()) / "models"
        self.models.mkdir(mode=0o700, exist_ok=True)
        self.closed = False
        try:
            with self.explaining():
                self.driver = neo4j.GraphDatabase.driver(
                    uri,
                    auth=auth,
                    connection_timeout=10,
                    max_transaction_retry_time=5,
                    initial_retry_delay=0.05,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
                atexit.register(self.driver.close)
                self.version = self.driver.get_server_info().agent.removeprefix("Neo4j/")
        except ValueError as error:  # the driver's word for a bad port or an unknown host
            raise CitedynError(f"Cannot use {named_by.address}{uri}: {error}") from error
        if tuple(map(int, re.findall(r"\d+", self.version))) < OLDEST_NEO4J:
            raise CitedynError(
                f"The server at {uri} is Neo4j {self.version}, and citedyn needs 5.26 or later. "
                f"Upgrade it{named_by.alternative}."
            )

    @cached_property
    def gds_version(self) -> str | None:
        """None if the server has no Graph Data Science plugin."""
        installed = self.rows(cypher("store/has_gds"))
        return str(self.rows(cypher("store/gds_version"))[0]["version"]) if installed else None

    def sizes(self) -> tuple[int, int]:
        """How many nodes and relationships it holds, whoever made them."""
        (row,) = self.rows(cypher("store/sizes"))
        return row["nodes"], row["relationships"]

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn the driver's errors into messages for users."""
        try:
            yield
        except (DriverError, Neo4jError) as error:
            raise CitedynError(explain(error, self.uri, self.server, self.named_by)) from error
        except OverflowError as error:
            raise CitedynError(f"{error}: Neo4j takes 64 bits. Give a smaller one.") from error

    @contextmanager
    def session(self, write: bool = False, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        with self.explaining():
            session = self.driver.session(
                database=self.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=self.driver.execute_query_bookmark_manager,
                fetch_size=fetch_size,
            )
            try:
                yield session
            except KeyboardInterrupt:
                # Closing a session waits for its query. Hanging up makes the server abandon it.
                self.closed = True
                self.driver.close()
                raise
            finally:
                if not self.closed:
                    with suppress(DriverError, Neo4jError):  # any error has been raised already
                        session.close()

    def rows(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        with self.session() as session:
            return list(session.run(query, _sendable(parameters)))

    def marked_rows(self, query: str) -> tuple[list[neo4j.Record], str]:
        """The rows, and a mark of the database and its last committed transaction."""
        with self.session() as session:
            rows = list(session.run(query))
            return rows, " ".join(sorted(session.last_bookmarks().raw_values))

    def table(self, query: str, /, **parameters: Any) -> tuple[Sequence[str], list[neo4j.Record]]:
        """The names of the columns, and the rows."""
        with self.session() as session:
            result = session.run(query, _sendable(parameters))
            return result.keys(), list(result)

    def read(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        return to_frame(*self.table(query, **parameters))

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """One transaction, retried after a deadlock."""
        with self.session(write=True) as session:
            return session.execute_write(lambda work: list(work.run(query, parameters)))

    def run(self, query: str, /, **parameters: Any) -> None:
        """For schema commands, and queries that commit by themselves (IN TRANSACTIONS)."""
        with self.session(write=True) as session:
            session.run(query, parameters).consume()


def _sendable(parameters: dict[str, Any]) -> dict[str, Any]:
    """A look-up that has to pull after all has a driver that knows no arrays."""
    if not lacks_numpy("neo4j"):
        return parameters
    return {name: v.tolist() if hasattr(v, "tolist") else v for name, v in parameters.items()}


_stores: dict[tuple[Any, ...], Store] = {}


def connect() -> Store:
    """The store that the environment names. The managed server is started if need be."""
    if uri := settings.own_server_uri():
        server, pid = None, None
        user = os.environ.get("CITEDYN_NEO4J_USER") or USER
        auth = (user, os.environ.get("CITEDYN_NEO4J_PASSWORD", ""))
        database = os.environ.get("CITEDYN_NEO4J_DATABASE") or None
    else:
        server = ManagedServer(settings.home())
        running = server.start()
        uri, pid, auth, database = running.uri, running.pid, (USER, server.password), DATABASE
    key = (uri, auth, database, pid, settings.home())
    if key not in _stores or _stores[key].closed:
        _stores[key] = Store(uri, auth, database, server)
    return _stores[key]


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map over threads, in order, reading only a few items ahead."""
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(THREADS)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
