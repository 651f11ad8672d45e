"""corpora, coverage, copy, drop"""

import os
import sys
from typing import Annotated

import typer

import citedyn
from citedyn.cli.options import AsJson, CompleteThrough, CorpusName, CoveredFrom, Out
from citedyn.cli.output import emit, emit_record, print_json
from citedyn.progress import notify

app = typer.Typer()


@app.command(rich_help_panel="Data")
def corpora(as_json: AsJson = False, out: Out = None) -> None:
    """List the corpora in the store."""
    emit(citedyn.corpora(), as_json, out)


@app.command(rich_help_panel="Data")
def coverage(
    corpus: CorpusName,
    covered_from: CoveredFrom = None,
    complete_through: CompleteThrough = None,
    automatic: Annotated[
        bool, typer.Option("--automatic", help="Forget the years that were stated before.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show which years a corpus covers, and its strays; or state those years yourself."""
    found = citedyn.coverage(
        corpus, covered_from=covered_from, complete_through=complete_through, automatic=automatic
    )
    if as_json:
        print_json(found)
        return
    print(found["coverage"])
    if found["strays"]:
        emit(found["stray_publications"], title="\nStrays")


@app.command(rich_help_panel="Data")
def copy(
    corpus: CorpusName,
    to: Annotated[str, typer.Option(metavar="URI", help="Such as neo4j://localhost:7687.")],
    name: Annotated[str | None, typer.Option(help="Its name there, if another.")] = None,
    user: Annotated[str, typer.Option(help="The user on that server.")] = "neo4j",
    database: Annotated[str | None, typer.Option(help="Default: the user's home database.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a corpus of that name there.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Copy a corpus with its results to another Neo4j server, such as one that Bloom can open.

    The password is asked for, or read from CITEDYN_TO_PASSWORD.
    """
    password = None
    if "CITEDYN_TO_PASSWORD" not in os.environ and sys.stdin.isatty():
        password = typer.prompt(f"Password of {user}", hide_input=True, err=True)
    copied = citedyn.copy(
        corpus, to, name=name, user=user, password=password, database=database, replace=replace
    )
    shown = ("name", "uri", "publications", "citations", "results")
    emit_record(copied if as_json else {key: copied[key] or None for key in shown}, as_json)


@app.command(rich_help_panel="Data")
def drop(
    corpus: CorpusName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask on a terminal.")] = False,
    as_json: AsJson = False,
) -> None:
    """Delete a corpus with its statistics, fits and saved models."""
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Delete {corpus} for good?", abort=True, err=True)
    citedyn.drop(corpus)
    notify(f"Dropped {corpus}.")
    if as_json:
        print_json({"dropped": corpus})
