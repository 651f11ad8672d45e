"""show, search, neighbours, similar, top, query"""

import json
import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.commands.groups import show_group
from citedyn.cli.options import (
    AsJson,
    CorpusName,
    Exclude,
    Limit,
    NoSelfCitations,
    Out,
    PublicationId,
    Where,
)
from citedyn.cli.output import emit, emit_record, plain, print_json, print_notes, print_table
from citedyn.errors import NotFoundError
from citedyn.progress import notify

app = typer.Typer()

Since = Annotated[int | None, Option(metavar="YEAR", help="Only works of this year or later.")]
UpTo = Annotated[int | None, Option(metavar="YEAR", help="Only works of this year or earlier.")]


@app.command(rich_help_panel="Explore")
def show(
    corpus: CorpusName,
    id: Annotated[str, Argument(metavar="ID", help="A publication's id, or a group's id or name.")],
    by: Annotated[
        str | None, Option(help="Show a group of this kind: author, venue, topic, a column, ...")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a publication's statistics, history and forecast, or a group's works and career."""
    if by:
        show_group(citedyn.group(corpus, id, by), as_json)
        return
    try:
        (record,) = plain(citedyn.show(corpus, id))
    except NotFoundError as no_publication:
        try:
            show_group(citedyn.group(corpus, id), as_json)
        except NotFoundError:
            raise no_publication from None
        return
    if record.get("outside") is True and "references" not in record:
        emit_record(record, as_json)
        return
    history = citedyn.history(corpus, record["id"])
    forecast = citedyn.saved_forecast(corpus, record["id"])
    if as_json:
        print_json({**record, "history": history, "forecast": forecast})
        return
    emit_record({**record, "by year": _sparkline(plain(history))})
    if forecast is not None:
        print_table(forecast.drop(columns="id"), "\nForecast")
        print_notes(forecast)


def _sparkline(history: list[dict[str, int]]) -> str | None:
    peak = max((row["citations"] for row in history), default=0)
    if peak == 0:
        return None
    bars = "".join(" ▁▂▃▄▅▆▇█"[-(-8 * row["citations"] // peak)] for row in history)
    return f"{history[0]['year']} {bars} {history[-1]['year']} (peak {peak})"


@app.command(rich_help_panel="Explore")
def search(
    corpus: CorpusName,
    text: Annotated[
        str, Argument(help="An id, a DOI, a reporter citation, or words of the title or authors.")
    ],
    where: Where = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Find publications by title, author, year or id.

    Exact matches come first. They have the id, DOI or reporter citation, or every word in the
    title, authors or year, whatever the case, accents and punctuation. Loose matches follow:
    starts of words, plurals, compounds, abbreviations ("Bd. of Educ.") and initials, then words
    with one wrong letter. Failing those, works with most of the words are listed, so a pasted
    reference is found. The column `match` says which a row is. Among equals, the well cited
    lead. There are no operators: narrow a search with more words or --where.
    """
    emit(citedyn.search(corpus, text, where=where, limit=limit), as_json, out)


@app.command(rich_help_panel="Explore")
def neighbours(
    corpus: CorpusName,
    id: PublicationId,
    hops: Annotated[int, Option(min=1, help="How many citations away to go.")] = 1,
    direction: Annotated[str, Option(help="in (citing works), out (references) or both.")] = "both",
    since: Since = None,
    until: UpTo = None,
    where: Where = None,
    limit: Limit = 50,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List what a publication cites and is cited by, the most cited first."""
    found = citedyn.neighbours(
        corpus,
        id,
        hops=hops,
        direction=direction,
        since=since,
        until=until,
        where=where,
        limit=limit,
    )
    emit(found, as_json, out)
    if left_out := found.attrs["left_out"]:
        notify(f"At least {left_out:,} more were left out. Raise --limit to see them.")


@app.command(rich_help_panel="Explore")
def similar(
    corpus: CorpusName,
    id: PublicationId,
    where: Where = None,
    limit: Limit = 10,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the nearest publications in the CCM's knowledge space."""
    emit(citedyn.similar(corpus, id, where=where, limit=limit), as_json, out)


@app.command(rich_help_panel="Explore")
def top(
    corpus: CorpusName,
    by: Annotated[
        str, Option(help="A property such as beauty, or a column of your own.")
    ] = "citations",
    since: Since = None,
    until: UpTo = None,
    exclude: Exclude = None,
    no_self_citations: NoSelfCitations = False,
    where: Where = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank publications by a statistic, a fitted value or a column of your own."""
    ranked = citedyn.top(
        corpus,
        by,
        since=since,
        until=until,
        where=where,
        exclude=exclude,
        self_citations=not no_self_citations,
        limit=limit,
    )
    emit(ranked, as_json, out)


@app.command(rich_help_panel="Explore")
def query(
    cypher: Annotated[str, Argument(help="The query, or - to read it from standard input.")],
    param: Annotated[
        list[str] | None,
        Option(metavar="K=V", help="V is JSON or else text; for `id` and `corpus`, always text."),
    ] = None,
    write: Annotated[bool, Option("--write", help="Allow the query to change data.")] = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Run Cypher, read-only unless --write is given."""
    parameters = dict(_parameter(pair) for pair in param or ())
    text = sys.stdin.read() if cypher == "-" else cypher
    emit(citedyn.query(text, parameters, write=write), as_json, out)


def _parameter(pair: str) -> tuple[str, Any]:
    name, separator, text = pair.partition("=")
    if not separator:
        raise typer.BadParameter(f"write {pair!r} as NAME=VALUE", param_hint="--param")
    try:
        value = json.loads(text)
    except ValueError:
        return name, text
    # Ids are strings, so id=23601 as a number would silently match nothing.
    return name, text if name in ("id", "corpus") and not isinstance(value, str) else value
