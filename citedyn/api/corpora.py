"""Dropping stored corpora, and moving them between memory and servers."""

import os
from typing import Any

from citedyn.api.access import corpus_of, stored_name
from citedyn.errors import CitedynError
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.catalog import drop_corpus, find_corpus
from citedyn.platform.graph.failures import Naming
from citedyn.platform.graph.managed.server import USER
from citedyn.platform.graph.store import Store
from citedyn.platform.graph.transfer import detached, store_corpus
from citedyn.progress import caveat

TARGET_PASSWORD = "CITEDYN_TO_PASSWORD"


def drop(corpus: str) -> None:
    """Delete a corpus with its statistics, fits and saved models."""
    drop_corpus(stored_name(corpus))


def save(corpus: Corpus, name: str, *, replace: bool = False) -> dict[str, Any]:
    """Store a corpus under a name, with the statistics, fits and forecast that it has.

    Returns what `load` does, and in `results` the derived properties that were written.
    """
    if not isinstance(corpus, Corpus):
        raise CitedynError("Give a Corpus from citedyn.read or citedyn.pull, and then a name.")
    return store_corpus(corpus, stored_name(name), replace)


def pull(corpus: str) -> Corpus:
    """A stored corpus as a `Corpus`, with its results. What is done to it stays in memory.

    Above 250,000 publications, titles and other columns are read from the store when asked for.
    """
    return detached(corpus_of(stored_name(corpus)))


def copy(
    corpus: str,
    to: str,
    *,
    name: str | None = None,
    user: str = USER,
    password: str | None = None,
    database: str | None = None,
    replace: bool = False,
) -> dict[str, Any]:
    """Copy a stored corpus, with your columns and its results, to the Neo4j server at `to`.

    `name` is its name there, if another. The `password` defaults to CITEDYN_TO_PASSWORD; that of
    the source is never sent. `relationships_left_out` counts the relationships of your own making.
    """
    source = find_corpus(stored_name(corpus))
    auth = user, os.environ.get(TARGET_PASSWORD, "") if password is None else password
    target = Store(to, auth, database, None, Naming("--to ", f"--user and {TARGET_PASSWORD}"))
    name = name or corpus
    if name == corpus and source.mark in target.marked_rows("RETURN 1"):
        raise CitedynError(f"{to} is the database that {corpus} is in. Give another --name.")
    outcome = store_corpus(corpus_of(corpus), name, replace, target)
    if left_out := source.rows("store/own_relationships")[0]["links"]:
        caveat(f"{left_out:,} relationships of your own were not copied.")
    return {**outcome, "uri": to, "relationships_left_out": left_out}
