"""pattern, beauties, cocited, coupled, outside, main-path"""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.commands.queries import Since, UpTo
from citedyn.cli.options import AsJson, CorpusName, Exclude, Limit, Out, Where
from citedyn.cli.output import emit, emit_record

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

OneOrAll = Annotated[
    str | None, Argument(metavar="[ID]", help="Leave it out for the corpus's strongest pairs.")
]


@app.command(rich_help_panel="Analyse")
def pattern(
    corpus: CorpusName,
    name: Annotated[
        str, Argument(help="growth, degrees, attachment, aging, beauty, spectrum or radius.")
    ],
    citations: Annotated[
        list[int] | None, Option(min=0, help="A count to take the aging function at. Repeatable.")
    ] = None,
    exclude: Exclude = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Give the table behind one curve, and what was fitted to it."""
    table = citedyn.pattern(corpus, name, citations=citations or (), exclude=exclude)
    emit(table, as_json, out)
    if table.attrs["fit"] and not as_json:
        emit_record(table.attrs["fit"], title="\nFit")


@app.command(rich_help_panel="Analyse")
def beauties(
    corpus: CorpusName,
    where: Where = None,
    exclude: Exclude = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List sleeping beauties, when they awoke, and the works that woke them."""
    table = citedyn.beauties(corpus, where=where, exclude=exclude, limit=limit)
    emit(table if as_json or out else with_named_wakers(table), as_json, out)


def with_named_wakers(table: "pd.DataFrame", most: int | None = None) -> "pd.DataFrame":
    """For people to read: the works that woke each beauty as text."""
    names = [
        "; ".join(f"{work['title'] or work['id']} ({work['year']})" for work in works[:most])
        for works in table["woken_by"]
    ]
    return table.assign(woken_by=names)


@app.command(rich_help_panel="Analyse")
def cocited(
    corpus: CorpusName,
    id: OneOrAll = None,
    where: Where = None,
    exclude: Exclude = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the works most often cited together."""
    emit(citedyn.cocited(corpus, id, where=where, exclude=exclude, limit=limit), as_json, out)


@app.command(rich_help_panel="Analyse")
def coupled(
    corpus: CorpusName,
    id: OneOrAll = None,
    where: Where = None,
    exclude: Exclude = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the works that share the most references."""
    emit(citedyn.coupled(corpus, id, where=where, exclude=exclude, limit=limit), as_json, out)


@app.command(rich_help_panel="Analyse")
def outside(
    corpus: CorpusName,
    by: Annotated[str, Option(help="citations or beauty.")] = "citations",
    since: Since = None,
    until: UpTo = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank the works that the corpus cites and lacks."""
    emit(citedyn.outside(corpus, by, since=since, until=until, limit=limit), as_json, out)


@app.command("main-path", rich_help_panel="Analyse")
def main_path(
    corpus: CorpusName, exclude: Exclude = None, as_json: AsJson = False, out: Out = None
) -> None:
    """List the chain of citations that carries most paths through the corpus."""
    emit(citedyn.main_path(corpus, exclude=exclude), as_json, out)
