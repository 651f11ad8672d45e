"""browse, bloom"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.options import AsJson
from citedyn.cli.output import print_json
from citedyn.progress import notify

app = typer.Typer()


@app.command(rich_help_panel="Explore")
def browse(
    corpus: Annotated[
        str | None,
        Argument(metavar="[CORPUS]", help="The one to start at. Default: list all."),
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Default: 8765, or a free one if that is taken.")
    ] = None,
    open_browser: Annotated[
        bool, Option("--open/--no-open", help="Open the page in your browser.")
    ] = False,
    in_container: Annotated[
        bool, Option("--in-container", help="For Docker only: listen on the container's network.")
    ] = False,
) -> None:
    """Serve a read-only page for exploring the corpora, on this machine only."""
    citedyn.browse(port=port, open_browser=open_browser, in_container=in_container, corpus=corpus)


@app.command(rich_help_panel="Explore")
def bloom(
    out: Annotated[Path | None, Option(help="The .json file to write. Default: print it.")] = None,
    colour_by: Annotated[
        str | None, Option(help="A property that `top` ranks by, such as beauty.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a perspective for Neo4j Bloom, with styles and search phrases."""
    perspective = citedyn.bloom(out, colour_by=colour_by)
    if out is not None:
        notify(f"Wrote {out}. Import it in Bloom's perspective gallery.")
    if as_json or out is None:
        print_json(perspective)
