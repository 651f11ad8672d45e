"""demo"""

from pathlib import Path
from typing import Annotated

import typer

import citedyn
from citedyn.cli.options import AsJson
from citedyn.cli.output import print_json, print_table

app = typer.Typer()


@app.command(rich_help_panel="Start")
def demo(
    out: Annotated[Path, typer.Option(help="The folder for the report.")] = Path("citedyn-demo"),
    as_json: AsJson = False,
) -> None:
    """Simulate a small corpus, then load, measure, fit, forecast and report on it."""
    found = citedyn.demo(out)
    if as_json:
        print_json(found)
        return
    name, leader = found["corpus"], found["most_cited"].at[0, "id"]
    print(
        f"\n{name} is a SIMULATED corpus of {found['publications']:,} publications and "
        f"{found['citations']:,} citations, drawn from the Community Citation Model.\n"
        "Each now has its statistics, its fitness and a place in the knowledge space."
    )
    for key, title in (
        ("most_cited", "Most cited"),
        ("sleeping_beauties", "Sleeping beauties: cited late, and suddenly"),
        ("prospects", "Likely to be cited most in the next five years"),
    ):
        print_table(found[key].drop(columns=["title", "woken_by"], errors="ignore"), f"\n{title}")
    print(
        f"\nThe report is in {found['report']}\n\nTry next:\n"
        f"  citedyn browse --open\n"
        f"  citedyn show {name} {leader}\n"
        f"  citedyn similar {name} {leader}\n"
        f"  citedyn analyse YOUR_FILES\n"
        f"  citedyn db stop"
    )
