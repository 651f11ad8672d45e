"""stats, measures"""

from typing import Annotated, Any

import typer

import citedyn
from citedyn.cli.commands.patterns import with_named_wakers
from citedyn.cli.options import AsJson, CorpusName, Exclude, NoSelfCitations, Out, Where
from citedyn.cli.output import emit, emit_record, print_json, print_table

app = typer.Typer()

Window = Annotated[int, typer.Option(min=1, help="Years that count for disruption.")]

_SOURCE_TABLES = {
    "origins": "Ref-sources by origin",
    "components": "Components of the source and citation graphs",
    "hubs": "Their hubs",
}


@app.command(rich_help_panel="Analyse")
def stats(
    corpus: CorpusName,
    window: Window = 5,
    exclude: Exclude = None,
    as_json: AsJson = False,
) -> None:
    """Compute statistics, write them to the nodes, and summarise the corpus."""
    result = citedyn.stats(corpus, window=window, exclude=exclude)
    if as_json:
        print_json(result)
        return
    title = f"{corpus}: {result['publications']:,} publications, {result['citations']:,} citations"
    emit_record(_findings(result), title=title)
    print_table(result["most_cited"], "\nMost cited")
    if len(result["sleeping_beauties"]):
        print_table(with_named_wakers(result["sleeping_beauties"], 1), "\nSleeping beauties")
    for name, heading in _SOURCE_TABLES.items():
        if name in result["sources"]:
            print_table(result["sources"][name], f"\n{heading}")


@app.command(rich_help_panel="Analyse")
def measures(
    corpus: CorpusName,
    window: Window = 5,
    where: Where = None,
    exclude: Exclude = None,
    no_self_citations: NoSelfCitations = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Give every publication's statistics as a table, and write nothing to the graph."""
    table = citedyn.measures(
        corpus, window=window, where=where, exclude=exclude, self_citations=not no_self_citations
    )
    emit(table, as_json, out)


def _findings(result: dict[str, Any]) -> dict[str, str | None]:
    from citedyn.platform.stats.findings import FINDINGS

    lines = {name: say(result[name]) for name, say in FINDINGS.items() if result[name]}
    listed = {name: ", ".join(result[name]) for name in ("excluded", "written")}
    lines = {"years": result["coverage"], **lines, **listed}
    return {name: text or None for name, text in lines.items()}
