"""Looking things up. For a stored corpus, each function runs a query in citedyn/cypher."""

from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.arguments import Names, as_names
from citedyn.platform.analysis.queries import lists
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.naming import resolve, show_work
from citedyn.platform.analysis.queries.search import search_works
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.conditions import Where


def show(corpus: CorpusOrName, id: str) -> pd.DataFrame:
    """One row: a publication with its statistics and fitted values, or an outside work.

    Here and in other look-ups, `id` may also be a DOI in any spelling, or a reporter citation.
    """
    return show_work(queries_of(corpus), str(id))


def history(corpus: CorpusOrName, id: str) -> pd.DataFrame:
    """The citations that a publication received in each year, quiet years included."""
    queries = queries_of(corpus)
    return lists.history(queries, resolve(queries, str(id)))


def search(
    corpus: CorpusOrName, text: str, *, where: Where = None, limit: int = 20
) -> pd.DataFrame:
    """Publications with this id, DOI or reporter citation, or these words in title or authors.

    A year may be one of the words. `match` is `exact`, or `loose` for the rows that follow: starts
    of words, plurals, abbreviations, initials, misspellings and, failing all, most of the words.
    """
    return search_works(queries_of(corpus, where), text, limit)


def neighbours(
    corpus: CorpusOrName,
    id: str,
    *,
    hops: int = 1,
    direction: str = "both",
    since: int | None = None,
    until: int | None = None,
    where: Where = None,
    limit: int = 50,
) -> pd.DataFrame:
    """Publications within `hops` citations: the nearest first, and then the most cited.

    `direction` is `in` for citing works, `out` for references, or `both`. A row's `relation`
    says whether it `cites` or is `cited by` the publication `via`. `attrs["left_out"]` counts
    those at the last hop reached that did not fit in `limit`.
    """
    queries, period = queries_of(corpus, where), Period(since, until)
    return lists.neighbourhood(queries, resolve(queries, str(id)), hops, direction, period, limit)


def similar(corpus: CorpusOrName, id: str, *, where: Where = None, limit: int = 10) -> pd.DataFrame:
    """The nearest publications in the CCM's knowledge space, with their cosine similarity.

    A work without a link that the fit used has no place there, and is never listed.
    """
    queries = queries_of(corpus, where)
    return lists.with_fit_note(
        queries.similar(resolve(queries, str(id)), limit), queries, EMBEDDING
    )


def top(
    corpus: CorpusOrName,
    by: str = "citations",
    *,
    since: int | None = None,
    until: int | None = None,
    where: Where = None,
    exclude: Names = None,
    self_citations: bool = True,
    limit: int = 20,
) -> pd.DataFrame:
    """The publications with the highest value of a property, or of a column of your own.

    `where` narrows this and any other list: "venue=Nature", ["year>=2000", "open=true"], or
    {"venue": ["Nature", "Science"]}. Disruption is ranked among works with enough evidence.
    Without `self_citations`, the property is computed anew without them.
    """
    queries = queries_of(corpus, where, self_citations)
    return lists.ranking(queries, by, Period(since, until), as_names(exclude), limit)


def query(
    cypher: str, parameters: dict[str, Any] | None = None, *, write: bool = False
) -> pd.DataFrame:
    """Run any Cypher. Unless `write` is set, the server refuses to change anything."""
    from citedyn.platform.graph.edits import read_query, write_query
    from citedyn.platform.graph.store import connect

    return (write_query if write else read_query)(connect(), cypher, parameters or {})
