"""report, robustness"""

from pathlib import Path
from typing import Annotated

import typer

import citedyn
from citedyn.cli.options import AsJson, CorpusName, Device, Exclude, Out, Seed
from citedyn.cli.output import emit, print_json
from citedyn.progress import notify

app = typer.Typer()


@app.command(rich_help_panel="Analyse")
def report(
    corpora: Annotated[
        list[str], typer.Argument(metavar="CORPUS...", help="Several are set side by side.")
    ],
    out: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("report.html"),
    robustness: Annotated[
        bool, typer.Option("--robustness", help="Add the CCM's robustness experiments; slow.")
    ] = False,
    exclude: Exclude = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Write the findings and the papers' figures, as one file that opens offline."""
    panels = citedyn.report(
        corpora, out, robustness=robustness, exclude=exclude, seed=seed, device=device
    )
    shown = int(panels["shown"].sum())
    notify(f"Wrote {out}: {shown} panels, and the reasons why {len(panels) - shown} are left out.")
    if as_json:
        print_json(panels)


@app.command(rich_help_panel="Analyse")
def robustness(
    corpus: CorpusName,
    figure: Annotated[
        list[int] | None, typer.Option(help="From 9 to 17. Repeatable; all if not given.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the figures in this HTML file too.")
    ] = None,
    exclude: Exclude = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Repeat the CCM paper's figures 9 to 17: other settings, tops and cohorts."""
    table = citedyn.robustness(
        corpus, figure or (), report=report, exclude=exclude, seed=seed, device=device
    )
    emit(table, as_json, out)
    if report:
        notify(f"Wrote {report}.")
