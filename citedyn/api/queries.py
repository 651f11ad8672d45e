"""Looking things up. For a stored corpus, each function runs a query in citedyn/cypher."""

from __future__ import annotations

from typing import Any

from citedyn.api.access import CorpusOrName, queries_of
from citedyn.arguments import Names, as_names, most_rows
from citedyn.deferred import pd
from citedyn.platform.analysis import saved_forecasts
from citedyn.platform.analysis.queries import lists
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.naming import resolve, show_work
from citedyn.platform.analysis.queries.search import search_works
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.conditions import Where


def corpora() -> pd.DataFrame:
    """A row for each stored corpus, with whether its statistics and which fits are up to date."""
    from citedyn.platform.graph.listing import corpus_table
    from citedyn.platform.graph.store import connect

    return corpus_table(connect())


def show(corpus: CorpusOrName, id: str) -> pd.DataFrame:
    """One row: a publication with its statistics and fitted values, or an outside work.

    Here and in other look-ups, `id` may also be a DOI in any spelling, or a reporter citation.
    """
    return show_work(queries_of(corpus), str(id))


def history(corpus: CorpusOrName, id: str) -> pd.DataFrame:
    """The citations that a publication received in each year, quiet years included."""
    queries = queries_of(corpus)
    return lists.history(queries, resolve(queries, str(id)))


def saved_forecast(corpus: CorpusOrName, id: str) -> pd.DataFrame | None:
    """One publication's rows of the saved default forecast; nothing is computed.

    None if no forecast is up to date, or if the publication is undated or later than its cutoff.
    """
    return saved_forecasts.saved_forecast(queries_of(corpus), str(id))


def search(
    corpus: CorpusOrName, text: str, *, where: Where = None, limit: int = 20
) -> pd.DataFrame:
    """Publications with this id, DOI or reporter citation, or these words in title or authors.

    A year may be one of the words. `match` is `exact`, or `loose` for the rows that follow: starts
    of words, plurals, abbreviations, initials, misspellings and, failing all, most of the words.
    """
    return search_works(queries_of(corpus, where), text, most_rows(limit))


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
    own = resolve(queries, str(id))
    return lists.neighbourhood(queries, own, hops, direction, period, most_rows(limit))


def similar(corpus: CorpusOrName, id: str, *, where: Where = None, limit: int = 10) -> pd.DataFrame:
    """The nearest publications in the CCM's knowledge space, with their cosine similarity.

    A work without a link that the fit used has no place there, and is never listed.
    """
    queries = queries_of(corpus, where)
    return lists.with_fit_note(
        queries.similar(resolve(queries, str(id)), most_rows(limit)), queries, EMBEDDING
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
    return lists.ranking(queries, by, Period(since, until), as_names(exclude), most_rows(limit))


def query(
    cypher: str, parameters: dict[str, Any] | None = None, *, write: bool = False
) -> pd.DataFrame:
    """Run any Cypher. Unless `write` is set, the server refuses to change anything."""
    from citedyn.platform.graph.read_query import read_query
    from citedyn.platform.graph.store import connect

    if not write:
        return read_query(connect(), cypher, parameters or {})
    from citedyn.platform.graph.edits import write_query

    return write_query(connect(), cypher, parameters or {})
