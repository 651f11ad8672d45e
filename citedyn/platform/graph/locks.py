"""One writer for each corpus name. Readers take no lock.

The lock is an open transaction that has claimed a unique key and never commits. So it holds
across machines, leaves nothing in the store, and ends when its holder does.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from neo4j import Transaction

from citedyn.cypher import cypher
from citedyn.platform.graph.store import Store
from citedyn.progress import notify

# By store, name and thread. A restarted server is another store, so no claim outlives one.
_claims: dict[tuple[Store, str, int], Transaction] = {}


@contextmanager
def lock(store: Store, *names: str) -> Iterator[None]:
    """Wait for the names to be free, and hold them. The holder may take them again."""
    wanted = sorted(name for name in names if (store, name, get_ident()) not in _claims)
    if not wanted:
        yield
        return
    one = wanted[0] if len(wanted) == 1 else None
    if is_locked(store, one):
        notify(f"Waiting for another citedyn command that is writing {one or 'a corpus'}.")
    store.run(cypher("store/lock_constraint"))
    with store.session(write=True) as session:  # closing it rolls the claim back
        claim = session.begin_transaction(metadata={"citedyn_lock": one or "*"}, timeout=0)
        claim.run(cypher("store/lock"), names=wanted).consume()
        keys = [(store, name, get_ident()) for name in wanted]
        _claims.update(dict.fromkeys(keys, claim))
        try:
            yield
        finally:
            for key in keys:
                del _claims[key]


def confirm_lock(store: Store, name: str) -> None:
    """Raise if the claim was lost, as when its connection dropped during a long fit."""
    with store.explaining():
        _claims[store, name, get_ident()].run("RETURN 1").consume()


def is_locked(store: Store, name: str | None) -> bool:
    """Whether any command holds this name, or with None any name."""
    # In a cluster, only the server that takes writes knows of the claims.
    with store.session(write=True) as session:
        return bool(list(session.run(cypher("store/lock_holders"), name=name)))
