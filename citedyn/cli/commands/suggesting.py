"""suggest, and what `forecast --manuscript` prints"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import citedyn
from citedyn.cli.options import AsJson, CorpusName, Exclude, Limit, Out, Until, Where
from citedyn.cli.output import emit, emit_record, print_json, print_table

if TYPE_CHECKING:
    import pandas as pd
from citedyn.progress import notify

app = typer.Typer()

Manuscript = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Its references as BibTeX, RIS, or DOIs or ids; or its TEI."),
]


@app.command(rich_help_panel="Forecast")
def suggest(
    corpus: CorpusName,
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="One publication, or a list of references."),
    ] = None,
    manuscript: Manuscript = None,
    as_references: Annotated[
        bool, typer.Option("--as-references", help="Take a single ID as a list of one reference.")
    ] = False,
    until: Until = None,
    where: Where = None,
    exclude: Exclude = None,
    limit: Limit = 20,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank what else a publication, a reference list or a manuscript should cite, with reasons.

    One ID stands for that publication's own references, and --until is then its year by default.
    """
    ids = ids or []
    is_publication = len(ids) == 1 and not (as_references or manuscript)
    given = ids[0] if is_publication else ids
    found = citedyn.suggest(
        corpus, given, limit, manuscript=manuscript, until=until, where=where, exclude=exclude
    )
    if not (as_json or out):
        marks = found.pop("outside").map({True: "yes", False: ""})
        found = found.assign(outside=marks) if any(marks) else found
    subject = f"Beside the references of {ids[0]}" if is_publication else "Beside your references"
    emit(found, as_json, out, subject)


def emit_manuscript_forecast(yearly: pd.DataFrame, as_json: bool, out: Path | None) -> None:
    import pandas as pd

    about, yearly.attrs = yearly.attrs, {}
    notes = about.pop("notes")
    if as_json:
        print_json({**about, "forecast": yearly})
    else:
        found = sum(entry["id"] is not None for entry in about["entries"])
        topic = about["topic"] and "{id}: {name} ({share:.0%} of nearby works)".format(
            **about["topic"]
        )
        emit_record({"references found": f"{found} of {len(about['entries'])}", "topic": topic})
        if about["nearest"]:
            print_table(pd.DataFrame(about["nearest"], dtype=object), "Nearest works")
    if out or not as_json:
        emit(yearly, out=out, title=f"Citations, if it appears in {yearly['year'].iloc[0]}")
    for note in notes:
        notify(note)
