"""forecast, prospects, backtest"""

from typing import Annotated, Any

import typer

import citedyn
from citedyn.cli.options import AsJson, CorpusName, Device, Exclude, Limit, Out, Seed, Until, Where
from citedyn.cli.output import emit
from citedyn.progress import notify

app = typer.Typer()

_NAMES = "default, zero, recent, or a model of `fit`"
Years = Annotated[int, typer.Option(min=1, metavar="H", help="How many years after the cutoff.")]
Forecaster = Annotated[str, typer.Option(help=f"{_NAMES}.")]
Published = Annotated[
    str | None, typer.Option(metavar="YEARS", help="Only works of these years, such as 1990-1999.")
]
Level = Annotated[float, typer.Option(help="The share of outcomes that an interval holds.")]


@app.command(rich_help_panel="Forecast")
def forecast(
    corpus: CorpusName,
    years: Years,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Default: all.")
    ] = None,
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

    The cutoff is the last complete year unless --until gives another.
    """
    options = _options(
        years, until, level, exclude, device, seed, model=model, published=published, where=where
    )
    if ids or as_json or out:
        emit(citedyn.forecast(corpus, ids or (), **options), as_json, out)
    else:
        top = citedyn.prospects(corpus, **options)
        emit(top, title=f"The most new citations expected in {years} years")
        notify("For a forecast year by year, give IDs, --out or --json.")


@app.command(rich_help_panel="Forecast")
def prospects(
    corpus: CorpusName,
    years: Years,
    kind: Annotated[str, typer.Option(help="top or awakenings.")] = "top",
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
    emit(citedyn.prospects(corpus, kind, limit=limit, **options), as_json, out)


@app.command(rich_help_panel="Forecast")
def backtest(
    corpus: CorpusName,
    until: Annotated[int, typer.Option(metavar="YEAR", help="Forecast from the end of this year.")],
    years: Years,
    model: Annotated[
        list[str] | None, typer.Option(help=f"{_NAMES}. Repeatable; all if not given.")
    ] = None,
    protocol: Annotated[
        str,
        typer.Option(
            help="standard: ages 2 to 10, with 5 citations. "
            "paper: age 5, with 15 citations, and the true future volumes."
        ),
    ] = "standard",
    min_citations: Annotated[
        int | None, typer.Option(min=0, help="Score publications with this many by the cutoff.")
    ] = None,
    level: Level = 0.8,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Score every forecaster against the citations that really came."""
    options = _options(years, until, level, exclude, device, seed)
    scores = citedyn.backtest(
        corpus, models=model or (), protocol=protocol, min_citations=min_citations, **options
    )
    if as_json or out:
        emit(scores, as_json, out)
        return
    shown = scores[["forecaster"]].copy()
    for name in (column[:-4] for column in scores.columns if column.endswith("_low")):
        cells = zip(scores[name], scores[f"{name}_low"], scores[f"{name}_high"], strict=True)
        shown[name.removesuffix("_error")] = [f"{v:.2f} ±{(b - a) / 2:.2f}" for v, a, b in cells]
    shown.attrs = scores.attrs
    emit(
        shown,
        title=f"{scores['publications'].iloc[0]:,} publications, {until + 1} to {until + years}",
    )
    notify(
        "Total, annual, top10 and top5 are errors. Behind best is the paired difference in total "
        "error. ± is half of a 95% bootstrap interval."
    )


def _options(
    years: int, until: Until, level: float, exclude: Exclude, device: str, seed: int, **more: Any
) -> dict[str, Any]:
    shared = {"years": years, "until": until, "level": level, "device": device, "seed": seed}
    return {**shared, "exclude": exclude, **more}
