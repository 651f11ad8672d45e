"""groups, thesaurus, and what `show` prints of a group"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.options import (
    ROWS_ON_SCREEN,
    AsJson,
    CorpusName,
    Exclude,
    NoSelfCitations,
    Out,
    Rows,
    Where,
    rows_wanted,
)
from citedyn.cli.output import emit, emit_record, print_json, print_table
from citedyn.progress import notify

app = typer.Typer()

_MEANS = {"normalised_citations": "{:.2f}", "top10_share": "{:.0%}"}


@app.command(rich_help_panel="Explore")
def groups(
    corpus: CorpusName,
    by: Annotated[
        str, Option(help="author, venue, institution, country, keyword, topic, or a column.")
    ] = "author",
    sort: Annotated[
        str,
        Option(help="publications, citations, h_index, normalised_citations, top10_share or name."),
    ] = "citations",
    min_publications: Annotated[
        int | None, Option(min=1, help="Leave out smaller groups. Default: 1, or 5 for a mean.")
    ] = None,
    fractional: Annotated[
        bool, Option("--fractional", help="A work of n groups counts 1/n for each.")
    ] = False,
    no_self_citations: NoSelfCitations = False,
    source_citations: Annotated[
        bool, Option("--source-citations", help="Count the publisher's citations instead.")
    ] = False,
    thesaurus: Annotated[
        Path | None, Option(metavar="FILE", help="Corrections of names, for this call alone.")
    ] = None,
    where: Where = None,
    exclude: Exclude = None,
    limit: Rows = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank authors, venues, institutions, countries, topics, or the values of a column."""
    table = citedyn.groups(
        corpus,
        by,
        sort=sort,
        min_publications=min_publications,
        fractional=fractional,
        self_citations=not no_self_citations,
        source_citations=source_citations,
        thesaurus=thesaurus,
        where=where,
        exclude=exclude,
        limit=rows_wanted(limit, as_json, out),
    )
    emit(table if as_json or out else with_intervals(table), as_json, out)
    if left_out := table.attrs["left_out"]:
        notify(f"{left_out:,} more were left out. Raise --limit to see them.")


@app.command(rich_help_panel="Data")
def thesaurus(
    corpus: CorpusName,
    file: Annotated[
        Path | None, Argument(help="A table with the columns `label` and `replace by`.")
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Forget the corrections.")] = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Keep corrections of authors' and other names with a corpus, or list those that it has."""
    if file and clear:
        raise typer.BadParameter("give a file or --clear, not both")
    table = citedyn.thesaurus(corpus, {} if clear else file)
    emit(table, as_json, out)
    if unused := (~table["used"]).sum():
        notify(f"{unused:,} of the labels match no name in the corpus.")


def show_group(found: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    works, career = found.pop("works"), found.pop("career")
    kind = found.pop("by")
    means = {name: _with_interval(found, name) for name in _MEANS}
    plain = {name: value for name, value in found.items() if not name.startswith(tuple(_MEANS))}
    emit_record({kind: plain.pop("name"), **plain, **means})
    print_table(works.head(ROWS_ON_SCREEN), "\nWorks")
    if len(works) > ROWS_ON_SCREEN:
        notify(f"{len(works) - ROWS_ON_SCREEN:,} more were left out; --json gives all.")
    print_table(career, "\nBy year")


def with_intervals(table: Any) -> Any:
    """For the screen: each mean with its interval, in one column."""
    rows = table.to_dict("records")
    means = {name: [_with_interval(row, name) for row in rows] for name in _MEANS}
    ends = [f"{name}_{end}" for name in _MEANS for end in ("low", "high")]
    return table.drop(columns=ends).assign(**means)


def _with_interval(row: dict[str, Any], name: str) -> str | None:
    values = (row[name], row[f"{name}_low"], row[f"{name}_high"])
    texts = [_MEANS[name].format(value) for value in values if value == value]  # NaN is absent
    return "{} ({} to {})".format(*texts) if len(texts) > 1 else next(iter(texts), None)
