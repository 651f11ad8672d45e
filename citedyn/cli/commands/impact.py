"""breakthroughs, same-fitness, hawkes-figure, impact-factor, timeliness"""

from typing import Annotated

import typer

import citedyn
from citedyn.cli.commands.forecasting import Level
from citedyn.cli.options import (
    AsJson,
    CorpusName,
    Exclude,
    FalseDiscoveries,
    Limit,
    Out,
    PublicationId,
    Seed,
    Until,
    Where,
)
from citedyn.cli.output import emit, emit_record, print_json

app = typer.Typer()


@app.command(rich_help_panel="Forecast")
def breakthroughs(
    corpus: CorpusName,
    limit: Limit = 20,
    until: Until = None,
    false_discoveries: FalseDiscoveries = 0.05,
    where: Where = None,
    exclude: Exclude = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Find young publications with more citations than luck explains."""
    found = citedyn.breakthroughs(
        corpus,
        limit=limit,
        until=until,
        false_discoveries=false_discoveries,
        where=where,
        exclude=exclude,
    )
    emit(found, as_json, out)


@app.command(rich_help_panel="Forecast")
def same_fitness(
    corpus: CorpusName,
    first: PublicationId,
    second: PublicationId,
    until: Until = None,
    exclude: Exclude = None,
    as_json: AsJson = False,
) -> None:
    """Give the chance that two publications share a fitness."""
    verdict = citedyn.same_fitness(corpus, first, second, until=until, exclude=exclude)
    if as_json:
        print_json(verdict)
        return
    import pandas as pd

    table = pd.DataFrame(verdict["publications"])
    table.attrs["notes"] = verdict["notes"]
    emit(table)
    emit_record(
        {
            "chance that they share a fitness": verdict["chance"],
            "chance of so wide a gap if they do": verdict["luck"],
        }
    )


@app.command(rich_help_panel="Forecast")
def hawkes_figure(
    corpus: CorpusName,
    figure: Annotated[
        str,
        typer.Argument(
            help="1a: citations by fitness. 1b: their spread at equal fitness. 2: their "
            "distribution. 3: direct citations by all. 4: fitness by timeliness."
        ),
    ],
    by: Annotated[
        str, typer.Option(help="For figure 4: topic, field, venue or a column of your own.")
    ] = "topic",
    until: Until = None,
    exclude: Exclude = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Tabulate one of Golosovsky's figures, measured against predicted."""
    found = citedyn.hawkes_figure(corpus, figure, by=by, until=until, exclude=exclude, seed=seed)
    emit(found, as_json, out)


@app.command(rich_help_panel="Forecast")
def impact_factor(
    corpus: CorpusName,
    venues: Annotated[
        list[str] | None, typer.Argument(metavar="[VENUE]...", help="Default: the highest.")
    ] = None,
    limit: Limit = 20,
    until: Until = None,
    level: Level = 0.8,
    exclude: Exclude = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Forecast next year's five-year impact factor of venues, with margins."""
    found = citedyn.impact_factor(
        corpus, venues or (), limit=limit, until=until, level=level, exclude=exclude
    )
    emit(found, as_json, out)


@app.command(rich_help_panel="Forecast")
def timeliness(
    corpus: CorpusName,
    groups: Annotated[
        list[str] | None, typer.Argument(metavar="[GROUP]...", help="Show these year by year.")
    ] = None,
    by: Annotated[
        str, typer.Option(help="field, venue, community or a column of your own.")
    ] = "field",
    min_publications: Annotated[int, typer.Option(min=1, help="Rank no smaller year.")] = 10,
    limit: Limit = 20,
    until: Until = None,
    exclude: Exclude = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Measure the head start that a growing field gave its publications; 1 is none."""
    found = citedyn.timeliness(
        corpus,
        groups or (),
        by=by,
        min_publications=min_publications,
        limit=limit,
        until=until,
        exclude=exclude,
    )
    emit(found, as_json, out)
