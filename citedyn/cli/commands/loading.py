"""`citedyn load`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.options import AsJson, CompleteThrough, CoveredFrom
from citedyn.cli.output import emit_record, print_json
from citedyn.loaders import FORMATS
from citedyn.progress import notify

app = typer.Typer()

_OF_ADDITIONS = (
    "publications_added",
    "publications_corrected",
    "citations_added",
    "linked_earlier_references",
)
# Elsewhere, self-citations are those of an author.
_WORDINGS = {"self_citations": "works that cite themselves"}


def _slice(help: str, metavar: str = "NAME") -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="Slices")


def _request(help: str, metavar: str) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="For openalex, instead of files")


def _column(holding: str) -> Any:
    help = f"The header, or the number from 1, of the column with {holding}."
    return Option(metavar="C", help=help, rich_help_panel="For the table format")


Query = Annotated[str | None, _request("Fetch the works that match these words.", "TEXT")]
Filter = Annotated[
    str | None, _request("Fetch the works that pass, such as publication_year:2020.", "FILTER")
]
System = Annotated[
    str | None, Option(help="science, law or patents. The default is the format's own.")
]
NoOutside = Annotated[
    bool, Option("--no-outside", help="Do not keep the works that are cited and not in the corpus.")
]


@app.command(rich_help_panel="Data")
def load(
    format: Annotated[
        str, Argument(metavar="FORMAT", help=f"auto, or one of {', '.join(FORMATS)}.")
    ],
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATH...",
            help="A release's files or their folder. For table: publications, then citations.",
        ),
    ] = None,
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="The name to store it under.")
    ] = None,
    system: System = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace that corpus, once the new one is complete.")
    ] = False,
    add: Annotated[
        bool, Option("--add", help="Merge new and corrected records into that corpus.")
    ] = False,
    no_outside: NoOutside = False,
    covered_from: CoveredFrom = None,
    complete_through: CompleteThrough = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the load report and the disk needed; store nothing.")
    ] = False,
    years: Annotated[str | None, _slice("Keep 1990-2010, 1990-, -2010 or 1990.", "YEARS")] = None,
    field: Annotated[list[str] | None, _slice("Keep this field. Repeatable.")] = None,
    venue: Annotated[list[str] | None, _slice("Keep this venue. Repeatable.")] = None,
    jurisdiction: Annotated[list[str] | None, _slice("Keep this jurisdiction. Repeatable.")] = None,
    court: Annotated[list[str] | None, _slice("Keep this court. Repeatable.")] = None,
    category: Annotated[
        list[str] | None,
        _slice("Keep patent citations by examiner, applicant, other or third-party. Repeatable."),
    ] = None,
    query: Query = None,
    filter: Filter = None,
    id_column: Annotated[str | None, _column("publications' ids")] = None,
    year_column: Annotated[str | None, _column("years or dates")] = None,
    title_column: Annotated[str | None, _column("titles")] = None,
    venue_column: Annotated[str | None, _column("journals or courts")] = None,
    field_column: Annotated[str | None, _column("fields")] = None,
    citing_column: Annotated[str | None, _column("the citing ids")] = None,
    cited_column: Annotated[str | None, _column("the cited ids")] = None,
    encoding: Annotated[
        str | None,
        Option(help="If not UTF-8: cp1252, utf-16, ...", rich_help_panel="For the table format"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Load a corpus from files, as they were downloaded, and report what was imperfect."""
    from citedyn.loaders.report import RefusedLoadError

    try:
        result = citedyn.load(
            format,
            *(paths or ()),
            corpus=corpus,
            system=system,
            replace=replace,
            add=add,
            outside=not no_outside,
            covered_from=covered_from,
            complete_through=complete_through,
            dry_run=dry_run,
            years=years,
            field=field,
            venue=venue,
            jurisdiction=jurisdiction,
            court=court,
            category=category or None,
            id_column=id_column,
            year_column=year_column,
            title_column=title_column,
            venue_column=venue_column,
            field_column=field_column,
            citing_column=citing_column,
            cited_column=cited_column,
            encoding=encoding,
            query=query,
            filter=filter,
        )
    except RefusedLoadError as refusal:
        if dry_run:
            (print_json if as_json else partial(show_report, verb="Found"))(refusal.report)
        raise
    verb = "Would load" if dry_run else f"{corpus} now has" if add else f"Loaded {corpus}:"
    if as_json:
        print_json(result)
    else:
        show_report(result, verb)
    if result["strays"] or result["partial_year"]:
        notify("To overrule those years, state --covered-from or --complete-through.")
    if not dry_run and not as_json:
        notify(f"Next: citedyn stats {corpus}")


def show_report(report: dict[str, Any], verb: str, brief: bool = False) -> None:
    """A brief one leaves out the columns, the reasons for the years, and what did not occur."""
    from rich.filesize import decimal

    lines: dict[str, Any] = {name.replace("_", " "): report.get(name) for name in _OF_ADDITIONS}
    if report["first_year"]:
        span = f"{report['first_year']} to {report['last_year']}"
        lines["years"] = span if brief else report.get("coverage", span)
    if "columns" in report:
        lines["columns"] = ", ".join(f"{ours} = {its}" for ours, its in report["columns"].items())
    own, renamed = report.get("own_columns", {}), report.get("renamed_columns", {})
    lines["your columns"] = ", ".join(f"{name} ({kind})" for name, kind in own.items()) or None
    lines["renamed"] = ", ".join(f"{old} to {new}" for old, new in renamed.items()) or None
    lines["columns not kept"] = ", ".join(report.get("ignored_columns", ())) or None
    lines["sources"] = report.get("sources")
    for kind, count in report.get("matched_references", {}).items():
        lines[f"matched by {kind.replace('_', ' ')}"] = count or None
    lines["references kept for --add"] = report.get("unresolved") or None
    if brief:
        lines = {name: lines.get(name) for name in ("years", "renamed")}
    if report.get("outside_works"):
        lines["outside works"] = f"{report['outside_works']:,}"
    for name, count in report["counts"].items():
        if brief and not count:
            continue
        places = (
            f"{example['file']}{row}: {example['value']}" if example["file"] else example["value"]
            for example in report["examples"].get(name, [])[: 0 if brief else 2]
            for row in [f" row {example['row']}" if example["row"] else ""]
        )
        examples = "; ".join(places)
        wording = _WORDINGS.get(name, name.replace("_", " "))
        lines[wording] = f"{count:,}" + (f"  ({examples})" if examples else "")
    if "disk_bytes" in report:
        needed, free = decimal(report["disk_bytes"]), decimal(report["free_bytes"])
        lines["disk needed"] = f"about {needed}, of {free} free"
    sizes = f"{report['publications']:,} publications and {report['citations']:,} citations"
    emit_record(lines, title=f"{verb} {sizes}")
