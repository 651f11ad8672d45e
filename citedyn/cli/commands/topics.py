"""topics, trends"""

from typing import Annotated

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.options import (
    AsJson,
    CorpusName,
    Exclude,
    FalseDiscoveries,
    Out,
    Rows,
    Where,
    rows_wanted,
)
from citedyn.cli.output import emit, emit_record

app = typer.Typer()

Years = Annotated[
    int | None,
    Option(help="Take trends over this many last years. Default: 10, or more in a slow field."),
]


@app.command(rich_help_panel="Analyse")
def topics(
    corpus: CorpusName,
    id: Annotated[str | None, Argument(metavar="[ID]", help="One topic's id or name.")] = None,
    yearly: Annotated[
        bool, Option("--yearly", help="Give shares of each year's publications and citations.")
    ] = False,
    years: Years = None,
    where: Where = None,
    limit: Rows = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the topics, with their names, key works and trends."""
    rows = rows_wanted(limit, as_json, out)
    table = citedyn.topics(corpus, id, yearly=yearly, years=years, where=where, limit=rows)
    if yearly or as_json or out:
        emit(table, as_json, out)
    elif id is None or len(table) != 1:
        leading = [works[0]["title"] or works[0]["id"] for works in table["key_works"]]
        brief = table.drop(columns=["key_works", "change_low", "change_high"])
        emit(brief.assign(key_work=leading))
    else:
        import pandas as pd

        emit_record(table.drop(columns="key_works").to_dict("records")[0])
        key_works = pd.DataFrame(table["key_works"][0]).astype({"year": "Int64"})
        key_works.attrs = table.attrs
        emit(key_works, title="\nKey works")


@app.command(rich_help_panel="Analyse")
def trends(
    corpus: CorpusName,
    by: Annotated[
        str, Option(help="topic, work, author, venue, institution, country or a column.")
    ] = "topic",
    rising: Annotated[bool, Option("--rising", help="List only what is rising.")] = False,
    fading: Annotated[bool, Option("--fading", help="List only what is fading.")] = False,
    years: Years = None,
    of: Annotated[
        str | None, Option(help="Take a group's share of publications, the default, or citations.")
    ] = None,
    false_discoveries: FalseDiscoveries = 0.05,
    where: Where = None,
    exclude: Exclude = None,
    limit: Rows = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Find the topics, works or other groups that are rising or fading beyond chance."""
    table = citedyn.trends(
        corpus,
        by,
        rising=rising,
        fading=fading,
        years=years,
        of=of,
        false_discoveries=false_discoveries,
        where=where,
        exclude=exclude,
        limit=rows_wanted(limit, as_json, out),
    )
    emit(table if as_json or out else table.drop(columns=["luck", "luck_corrected"]), as_json, out)
