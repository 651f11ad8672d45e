"""analyse"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.commands.groups import with_intervals
from citedyn.cli.commands.loading import Filter, NoOutside, Query, System, show_report
from citedyn.cli.commands.patterns import with_named_wakers
from citedyn.cli.options import AsJson, CompleteThrough, CoveredFrom, Device
from citedyn.cli.output import emit, print_json
from citedyn.terminal import escaped

app = typer.Typer()


@app.command(rich_help_panel="Start")
def analyse(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH...", help="Exports or a release, as downloaded; or two tables."),
    ] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The name to store it under. Default: the files'.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For the report and tables. Default: NAME-analysis."),
    ] = None,
    open_browser: Annotated[bool, Option("--open", help="Then show it in the explorer.")] = False,
    replace: Annotated[bool, Option("--replace", help="Replace a corpus of that name.")] = False,
    horizon: Annotated[int, Option(min=1, max=50, help="The years to forecast.")] = 5,
    query: Query = None,
    filter: Filter = None,
    system: System = None,
    no_outside: NoOutside = False,
    covered_from: CoveredFrom = None,
    complete_through: CompleteThrough = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Load files of any format, measure, fit, forecast, write the report and give the findings."""
    found = citedyn.analyse(
        *paths or (),
        corpus=corpus,
        out=out,
        replace=replace,
        horizon=horizon,
        device=device,
        on_findings=None if as_json else _print_findings,
        query=query,
        filter=filter,
        system=system,
        outside=not no_outside,
        covered_from=covered_from,
        complete_through=complete_through,
    )
    if as_json:
        print_json(found)
    else:
        _print_ending(found)
    if open_browser:
        citedyn.browse(open_browser=True, corpus=found["corpus"])


def _print_findings(found: dict[str, Any]) -> None:
    """Those that are new: first the measures', and then the forecast's."""
    if "horizon" not in found:
        _print_measured(found)
    elif found["horizon"]:
        heading = f"\nLikely to be cited most in {found['horizon']} years"
        table = found["prospects"].drop(columns=["citations", "total_mean"])
        emit(table, title=f"{heading}: new citations, with 80% intervals")
    print(flush=True)


def _print_measured(found: dict[str, Any]) -> None:
    from citedyn.platform.stats.findings import growth_of

    show_report(found["load"], f"\nRead as {found['load']['format']}:", brief=True)
    if found["stats"]["growth"] and (growth := growth_of(found["stats"]["growth"], "publications")):
        print(f"\n{growth}")
    tables = {
        "Largest topics": found["topics"][["id", "name", "publications", "trend"]],
        "Rising topics, by yearly change of share": found["rising_topics"][
            ["id", "name", "change"]
        ],
        **{
            f"Most cited {kind}": with_intervals(found[kind]).drop(columns="id")
            for kind in ("authors", "venues")
            if found[kind] is not None
        },
        "Most cited": found["most_cited"],
        "Most cited outside the corpus": found["most_cited_outside"][
            ["title", "year", "citations"]
        ],
        "Sleeping beauties: overlooked, then taken up": with_named_wakers(
            found["sleeping_beauties"], 1
        ).drop(columns="woken_by"),
        "Most disruptive": found["most_disruptive"],
    }
    if len(found["rising_topics"]):  # which has the same note
        tables["Largest topics"].attrs = {}
    for heading, table in tables.items():
        if len(table):
            emit(table, title=f"\n{heading}")


def _print_ending(found: dict[str, Any]) -> None:
    lines = [f"Skipped the {step}. {reason}" for step, reason in found["skipped"].items()]
    lines += [f"Wrote {path}" for path in found["files"].values()]
    lines += ["", "Try next:", *(f"  citedyn {shlex.join(words)}" for words in _next_steps(found))]
    print(escaped("\n".join(lines)))


def _next_steps(found: dict[str, Any]) -> list[list[str]]:
    name, leader = found["corpus"], found["most_cited"].at[0, "id"]
    steps = [["browse", name, "--open"], ["show", name, leader], ["cocited", name, leader]]
    steps.append(["trends", name, "--by", "work"])
    if found["authors"] is not None:
        steps.append(["show", name, found["authors"].at[0, "id"], "--by", "author"])
    if found["ccm"]:
        steps.append(["similar", name, leader])
    if found["outside_works"]:
        steps.append(["outside", name])
    if found["horizon"]:
        steps.append(["prospects", name, "--years", str(found["horizon"]), "--kind", "awakenings"])
    return [*steps, ["db", "stop"]]
