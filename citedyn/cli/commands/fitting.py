"""fit, fits"""

from typing import Annotated, Any

import typer

import citedyn
from citedyn.cli.options import AsJson, CorpusName, Device, Exclude, Seed, Until
from citedyn.cli.output import emit, emit_record

app = typer.Typer()


def _ccm(text: str, *names: str, default: str | bool = False) -> Any:
    return typer.Option(*names, help=text, show_default=default, rich_help_panel="CCM")


ModelName = Annotated[str, typer.Option(help="ccm, ltcm, hawkes or pam.")]
Dimensions = Annotated[int | None, _ccm("Of the embedding, from 3.", default="128")]
Offset = Annotated[float | None, _ccm("Offset on citation counts; pam has it too.", default="20")]
Aging = Annotated[bool | None, _ccm("Add log-normal aging.", "--aging/--no-aging")]
Fitness = Annotated[bool | None, _ccm("Give each a fitness.", "--fitness/--no-fitness")]


def given(**settings: Any) -> dict[str, Any]:
    """The settings that the user chose, so that the others keep their model's defaults."""
    return {name: value for name, value in settings.items() if value is not None}


@app.command(rich_help_panel="Analyse")
def fit(
    corpus: CorpusName,
    model: ModelName = "ccm",
    until: Until = None,
    exclude: Exclude = None,
    device: Device = "auto",
    seed: Seed = 0,
    dimensions: Dimensions = None,
    c0: Offset = None,
    aging: Aging = None,
    fitness: Fitness = None,
    steps: Annotated[int | None, _ccm("Passes over the citations.", default="9")] = None,
    step_length: Annotated[float | None, _ccm("Of the first pass.", default="auto")] = None,
    precision: Annotated[str | None, _ccm("float32 or bfloat16.", default="auto")] = None,
    memory: Annotated[float | None, _ccm("GB to use on the device.", default="all")] = None,
    block_rows: Annotated[int | None, _ccm("Publications a block.", default="auto")] = None,
    checkpoint_seconds: Annotated[float | None, _ccm("Between checkpoints.", default="30")] = None,
    as_json: AsJson = False,
) -> None:
    """Fit a model and write its parameters to the nodes."""
    settings = given(
        dimensions=dimensions,
        c0=c0,
        aging=aging,
        fitness=fitness,
        steps=steps,
        step_length=step_length,
        precision=precision,
        memory=memory,
        block_rows=block_rows,
        checkpoint_seconds=checkpoint_seconds,
    )
    result = citedyn.fit(
        corpus, model, until=until, exclude=exclude, seed=seed, device=device, **settings
    )
    if result:  # under torchrun, only the first process has one
        emit_record(result, as_json)


@app.command(rich_help_panel="Analyse")
def fits(corpus: CorpusName, as_json: AsJson = False) -> None:
    """List the fits of a corpus."""
    emit(citedyn.fits(corpus), as_json)
