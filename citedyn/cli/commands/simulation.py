"""simulate"""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.commands.fitting import Dimensions, ModelName, Offset, given
from citedyn.cli.options import AsJson, Device, Exclude, Out, Seed
from citedyn.cli.output import emit

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


def _size(text: str, default: str) -> Any:
    return Option(help=text, show_default=default, rich_help_panel="Without a corpus")


def _term(name: str) -> Any:
    text = f"--no-{name} removes it from the fit. Adding it needs another fit of the CCM."
    return Option(f"--{name}/--no-{name}", help=text, show_default=False)


@app.command(rich_help_panel="Analyse")
def simulate(
    corpus: Annotated[
        str | None, Argument(metavar="[CORPUS]", help="The corpus to regrow from its fit.")
    ] = None,
    model: ModelName = "ccm",
    save_as: Annotated[str | None, Option(metavar="NAME", help="Store it as a corpus.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace a corpus of that name.")] = False,
    runs: Annotated[int, Option(min=1, help="Runs to make; torchrun spreads them.")] = 1,
    change: Annotated[
        list[str] | None,
        Option(metavar="K=V", help="Change the fit and keep the rest: kappa=5, or growth=2x."),
    ] = None,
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
        Option(
            help="recent or uniform: draw positions anew, and match kappa to the radius.",
            rich_help_panel="CCM",
        ),
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Use no pools, however large.", rich_help_panel="CCM")
    ] = False,
    dimensions: Dimensions = None,
    c0: Offset = None,
    aging: Annotated[bool | None, _term("aging")] = None,
    fitness: Annotated[bool | None, _term("fitness")] = None,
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
        changes=dict(map(_change, change or ())),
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
        emit(rows if as_json or out else _for_reading(rows), as_json, out)


def _for_reading(rows: "pd.DataFrame") -> "pd.DataFrame":
    """The real corpus as a row above the runs. The note below the table names the fit."""
    import pandas as pd

    real = rows.filter(regex="^real_")
    table = rows.drop(columns=["fit", "changes", *real]).astype({"seed": "Int64"})
    if not real.empty:
        first = real.head(1).rename(columns=lambda name: name.removeprefix("real_"))
        table = pd.concat([first.assign(model="real"), table])[table.columns]
    table.attrs = rows.attrs
    return table


def _change(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not equals:
        raise typer.BadParameter(f"write {pair!r} as NAME=VALUE", param_hint="--change")
    return name, value


def _parameter(pair: str) -> tuple[str, float]:
    name, _, text = pair.partition("=")
    try:
        return name, float(text)
    except ValueError:
        raise typer.BadParameter(f"write {pair!r} as NAME=NUMBER", param_hint="--param") from None
