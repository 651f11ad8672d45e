"""simulate"""

from typing import Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.commands.fitting import Aging, Dimensions, Fitness, ModelName, Offset, given
from citedyn.cli.options import AsJson, Device, Exclude, Out, Seed
from citedyn.cli.output import emit

app = typer.Typer()


def _size(text: str, default: str) -> Any:
    return Option(help=text, show_default=default, rich_help_panel="Without a corpus")


@app.command(rich_help_panel="Analyse")
def simulate(
    corpus: Annotated[
        str | None, Argument(metavar="[CORPUS]", help="The corpus to regrow from its fit.")
    ] = None,
    model: ModelName = "ccm",
    save_as: Annotated[str | None, Option(metavar="NAME", help="Store it as a corpus.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a corpus of that name.")] = False,
    runs: Annotated[int, Option(min=1, help="Runs to make; torchrun spreads them.")] = 1,
    param: Annotated[
        list[str] | None,
        Option(metavar="K=V", help="Grow from parameters, such as kappa=15, and use no fit."),
    ] = None,
    publications: Annotated[int | None, _size("How many to create.", "10000")] = None,
    years: Annotated[int | None, _size("How many years they span.", "40")] = None,
    references: Annotated[float | None, _size("Mean references of each.", "12")] = None,
    growth: Annotated[float | None, _size("Yearly rate of growth.", "0.05")] = None,
    placement: Annotated[
        str | None,
        Option(help="recent or uniform: draw positions anew.", rich_help_panel="CCM"),
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Use no pools, however large.", rich_help_panel="CCM")
    ] = False,
    dimensions: Dimensions = None,
    c0: Offset = None,
    aging: Aging = None,
    fitness: Fitness = None,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Regrow a corpus from its fitted model, or grow one from parameters alone."""
    rows = citedyn.simulate(
        corpus,
        model,
        runs=runs,
        save_as=save_as,
        replace=replace,
        parameters=dict(map(_parameter, param or ())),
        publications=publications,
        years=years,
        references=references,
        growth=growth,
        placement=placement,
        exact=exact,
        exclude=exclude,
        seed=seed,
        device=device,
        **given(dimensions=dimensions, c0=c0, aging=aging, fitness=fitness),
    )
    if not rows.empty:  # under torchrun, only the first process has any
        emit(rows, as_json, out)


def _parameter(pair: str) -> tuple[str, float]:
    name, _, text = pair.partition("=")
    try:
        return name, float(text)
    except ValueError:
        raise typer.BadParameter(f"write {pair!r} as NAME=NUMBER", param_hint="--param") from None
