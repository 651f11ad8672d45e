"""export"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import citedyn
from citedyn.cli.options import AsJson, CorpusName, Where
from citedyn.cli.output import emit, print_json
from citedyn.progress import notify

app = typer.Typer()


@app.command(rich_help_panel="Data")
def export(
    corpus: CorpusName,
    out: Annotated[
        Path | None,
        Option(
            help="A .csv or .parquet table, or a network: .graphml or .gexf (Gephi), .net (Pajek) "
            "or .json (VOSviewer)."
        ),
    ] = None,
    citations: Annotated[
        bool, Option("--citations", help="Write the citing and cited ids instead.")
    ] = False,
    where: Where = None,
    embeddings: Annotated[bool, Option(help="Include ccm_embedding in the table.")] = True,
    network: Annotated[
        str | None,
        Option(
            help="citation, cocitation, coupling, coauthorship, institution, country, or a column "
            "of lists such as keywords. As a table, it has a row for each edge."
        ),
    ] = None,
    min_weight: Annotated[
        int | None,
        Option(
            help="Keep pairs that share this many citers, references or publications. By default "
            "1, or the least that leaves no more than 2 million pairs."
        ),
    ] = None,
    top: Annotated[int | None, Option(help="Keep only this many nodes.")] = None,
    by: Annotated[
        str | None,
        Option(help="Rank for --top by citations, strength or, for groups, publications."),
    ] = None,
    isolates: Annotated[bool, Option(help="Keep nodes that have no edge.")] = True,
    outside: Annotated[
        bool | None,
        Option(help="Count outside works. By default only co-citation and coupling do."),
    ] = None,
    fractional: Annotated[
        bool, Option("--fractional", help="Weigh a publication with n authors by 1 / (n - 1).")
    ] = False,
    max_team: Annotated[
        int | None, Option(help="A publication with more authors makes no edges. By default 500.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a row for each publication, with your columns and its results, or write a network."""
    if out is None and network is None:
        raise typer.BadParameter("Name the file to write.", param_hint="--out")
    result = citedyn.export(
        corpus,
        out,
        citations=citations,
        embeddings=embeddings,
        where=where,
        network=network,
        min_weight=min_weight,
        top=top,
        by=by,
        isolates=isolates,
        outside=outside,
        fractional=fractional,
        max_team=max_team,
    )
    if out is None:
        emit(result, as_json)
        return
    counted = ["rows"] if "rows" in result else ["nodes", "edges"]
    notify(f"Wrote {' and '.join(f'{result.at[0, name]:,} {name}' for name in counted)} to {out}")
    if as_json:
        print_json(result)
