"""forecast, prospects"""

from typing import Annotated, Any

import typer

import citedyn
from citedyn.cli.commands.suggesting import Manuscript, emit_manuscript_forecast
from citedyn.cli.options import AsJson, CorpusName, Device, Exclude, Limit, Out, Seed, Until, Where
from citedyn.cli.output import emit, print_notes
from citedyn.progress import notify

app = typer.Typer()

FORECASTER_NAMES = "default, zero, recent, or a model of `fit`"
Years = Annotated[int, typer.Option(min=1, metavar="H", help="How many years after the cutoff.")]
OptionalYears = Annotated[
    int | None,
    typer.Option(min=1, metavar="H", help="Years after the cutoff. Default: 5."),
]
Forecaster = Annotated[str, typer.Option(help=f"{FORECASTER_NAMES}.")]
Published = Annotated[
    str | None, typer.Option(metavar="YEARS", help="Only works of these years, such as 1990-1999.")
]
By = Annotated[
    str | None,
    typer.Option(
        metavar="KIND",
        help="Groups instead: author, venue, institution, country, topic or a column.",
    ),
]
Level = Annotated[float, typer.Option(help="The share of outcomes that an interval holds.")]


@app.command(rich_help_panel="Forecast")
def forecast(
    corpus: CorpusName,
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Of publications, or of groups. Default: all."),
    ] = None,
    years: OptionalYears = None,
    by: By = None,
    manuscript: Manuscript = None,
    published: Published = None,
    where: Where = None,
    until: Until = None,
    model: Forecaster = "default",
    level: Level = 0.8,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Forecast each year's new citations and their total, with intervals.

    The cutoff is the last complete year unless --until gives another. With --by, the forecast is
    of the works that each group has so far, and for authors of their h-index too. With
    --manuscript, it is of a work not yet published, whose topic and nearest works are shown.
    """
    options = _options(
        years, until, level, exclude, device, seed, model=model, published=published, where=where
    )
    if manuscript:
        yearly = citedyn.forecast(corpus, ids or (), by=by, manuscript=manuscript, **options)
        emit_manuscript_forecast(yearly, as_json, out)
    elif out and not as_json:
        written = citedyn.forecast(corpus, ids or (), by=by, out=out, **options)
        notify(f"Wrote {written.at[0, 'rows']:,} rows to {out}")
        print_notes(written)
    elif ids or as_json:
        emit(citedyn.forecast(corpus, ids or (), by=by, **options), as_json, out)
    else:
        top = citedyn.prospects(corpus, by=by, **options)
        emit(top, title=f"The most new citations expected in {top.attrs['years']} years")
        notify("For a forecast year by year, give IDs, --out or --json.")


@app.command(rich_help_panel="Forecast")
def prospects(
    corpus: CorpusName,
    years: OptionalYears = None,
    kind: Annotated[str, typer.Option(help="top or awakenings.")] = "top",
    by: By = None,
    limit: Limit = 20,
    published: Published = None,
    where: Where = None,
    until: Until = None,
    model: Forecaster = "default",
    level: Level = 0.8,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank the publications likely to be cited most, or dormant ones likely to wake."""
    options = _options(
        years, until, level, exclude, device, seed, model=model, published=published, where=where
    )
    emit(citedyn.prospects(corpus, kind, by=by, limit=limit, **options), as_json, out)


def _options(
    years: int | None,
    until: Until,
    level: float,
    exclude: Exclude,
    device: str,
    seed: int,
    **more: Any,
) -> dict[str, Any]:
    shared = {"years": years, "until": until, "level": level, "device": device, "seed": seed}
    return {**shared, "exclude": exclude, **more}
