"""report"""

from pathlib import Path
from typing import Annotated

import typer

import citedyn
from citedyn.cli.options import AsJson, Device, Exclude, Seed
from citedyn.cli.output import print_json
from citedyn.progress import notify

app = typer.Typer()


@app.command(rich_help_panel="Analyse")
def report(
    corpora: Annotated[
        list[str], typer.Argument(metavar="CORPUS...", help="Several are set side by side.")
    ],
    out: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("report.html"),
    exclude: Exclude = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Write a report of citation patterns and models, as one file that opens offline."""
    panels = citedyn.report(corpora, out, exclude=exclude, seed=seed, device=device)
    shown = int(panels["shown"].sum())
    notify(f"Wrote {out}: {shown} panels, and the reasons why {len(panels) - shown} are left out.")
    if as_json:
        print_json(panels)
