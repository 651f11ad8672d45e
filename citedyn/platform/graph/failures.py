"""What the driver's errors mean for the user, and what to do about each."""

import shutil
from typing import NamedTuple

from neo4j import GraphDatabase, exceptions

from citedyn.platform.graph.managed.server import DATABASE, USER, ManagedServer

_AGAIN = "Nothing that had finished is lost: run the same command again."
_FULL_DISK_BYTES = 16 << 20


class Naming(NamedTuple):
    """How the user named a server of their own, for remedies that refer to it."""

    address: str
    login: str
    alternative: str = ""


ENVIRONMENT = Naming(
    "CITEDYN_NEO4J_URI=",
    "CITEDYN_NEO4J_USER and CITEDYN_NEO4J_PASSWORD",
    ", or unset CITEDYN_NEO4J_URI to use the managed server",
)


def explain(
    error: Exception, uri: str, server: ManagedServer | None, named_by: Naming = ENVIRONMENT
) -> str:
    message = getattr(error, "message", None) or str(error)
    code = getattr(error, "code", None) or ""
    if isinstance(error, exceptions.AuthError) or "AuthenticationRateLimit" in code:
        if server:
            return (
                f"Neo4j refused the password in {server.password_file}. To get a new one, "
                "run `citedyn db stop` and delete that file. Your data is kept."
            )
        return f"Neo4j at {uri} refused the user or password. Check {named_by.login}."
    if isinstance(error, exceptions.ConfigurationError):
        return f"Cannot use {named_by.address}{uri}. It should look like bolt://localhost:7687"
    if "ReadOnly" in code:
        return f"The database at {uri} is read-only, and this command writes to it."
    if "AccessMode" in code:
        return f"The query would change data ({message}). To allow that, add --write."
    if "Forbidden" in code:
        return f"Neo4j refused: {message} Add --write to a query, or use an account that may write."
    if "Memory" in code:
        remedy = "Set CITEDYN_HEAP (such as 16g) and run `citedyn db stop`"
        return f"Neo4j ran out of memory. {remedy if server else 'Give it more heap'}. {_AGAIN}"
    if server and "ProcedureNotFound" in code and "graph.export" in message:
        return (
            "The managed server does not run GDS's exports, even with --write. "
            "Use `citedyn export`, or a server of your own."
        )
    is_servers_fault = not isinstance(error, exceptions.ClientError)
    if server and is_servers_fault and (cause := _stop_if_broken(server, uri)):
        return f"{cause} {_AGAIN}"
    if isinstance(error, exceptions.DriverError):
        if server:
            return f"The Neo4j server stopped during the command. {_AGAIN}"
        return (
            f"Cannot reach Neo4j at {uri}. Check that it is running and that the address is "
            f"right{named_by.alternative}."
        )
    return f"Neo4j could not run the query: {message}"


def _stop_if_broken(server: ManagedServer, uri: str) -> str | None:
    """Stop a server that accepts nothing more until it is restarted, and say why.

    This never goes by the error that was met, whose text a query can choose.
    """
    if shutil.disk_usage(server.folder).free < _FULL_DISK_BYTES:
        cause = f"The disk that holds {server.folder} is full. Free some space."
    elif _refuses_every_query(server, uri):
        cause = (
            f"Neo4j failed (see {server.folder / 'logs'}), and was stopped. "
            "Check that its disk has room."
        )
    else:
        return server.stopped_because  # perhaps by another thread, which cut this one's query off
    server.stopped_because = cause
    server.stop(patience=0)  # it cannot shut down on a full disk
    return cause


def _refuses_every_query(server: ManagedServer, uri: str) -> bool:
    try:
        with (
            GraphDatabase.driver(uri, auth=(USER, server.password)) as driver,
            driver.session(database=DATABASE) as session,
        ):
            session.run("RETURN 1").consume()
    except (exceptions.DriverError, exceptions.Neo4jError) as error:
        return isinstance(error, exceptions.DatabaseError | exceptions.DatabaseUnavailable)
    return False
