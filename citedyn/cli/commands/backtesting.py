"""backtest"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

import citedyn
from citedyn.cli.commands.forecasting import FORECASTER_NAMES, By, Level, Years
from citedyn.cli.options import AsJson, CorpusName, Device, Exclude, Out, Seed
from citedyn.cli.output import emit, print_notes, print_table
from citedyn.progress import notify

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


@app.command(rich_help_panel="Forecast")
def backtest(
    corpus: CorpusName,
    until: Annotated[
        list[str],
        typer.Option(metavar="YEAR", help="Forecast from the end of this year. Repeatable."),
    ],
    years: Years,
    by: By = None,
    model: Annotated[
        list[str] | None, typer.Option(help=f"{FORECASTER_NAMES}. Repeatable; all if not given.")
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
    min_publications: Annotated[
        int, typer.Option(min=1, help="With --by, score groups with this many by the cutoff.")
    ] = 5,
    level: Level = 0.8,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Score every forecaster against the citations that really came."""
    scores = citedyn.backtest(
        corpus,
        until=until,
        years=years,
        by=by,
        models=model or (),
        protocol=protocol,
        min_citations=min_citations,
        min_publications=min_publications,
        level=level,
        exclude=exclude,
        device=device,
        seed=seed,
    )
    if as_json or out:
        emit(scores, as_json, out)
        return
    subjects = "groups" if by else "publications"
    measures = [name.removesuffix("_low") for name in scores if name.endswith("_low")]
    cutoffs = scores.groupby("until") if "until" in scores else [(until[0].split(",")[0], scores)]
    for cutoff, rows in cutoffs:
        halves = {name: (rows[f"{name}_high"] - rows[f"{name}_low"]) / 2 for name in measures}
        span = f"{int(cutoff) + 1} to {int(cutoff) + years}"
        _print(
            rows.set_index("forecaster"), halves, f"{rows[subjects].iloc[0]:,} {subjects}, {span}"
        )
    notify(
        "behind_best is the paired difference in total error. ± is half a 95% bootstrap interval."
    )
    if "until" in scores:
        pooled = scores.groupby("forecaster", sort=False)[measures]
        _print(pooled.mean(), dict(pooled.sem()), "The mean of the cutoffs")
        notify("There, ± is the standard error between cutoffs, whose years may overlap.")
    print_notes(scores)


def _print(values: "pd.DataFrame", margins: Mapping[str, Iterable[float]], title: str) -> None:
    """A row for each measure, and a column for each forecaster."""
    shown = values[list(margins)].astype(object)
    for name, margin in margins.items():
        shown[name] = [f"{v:.2f} ±{m:.2f}" for v, m in zip(values[name], margin, strict=True)]
    print_table(shown.T.rename_axis("measure").reset_index(), title)
