"""`citedyn trace` and `citedyn tracer`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import citedyn
from citedyn.cli.options import AsJson, Device, Out, Seed
from citedyn.cli.output import emit, emit_record, print_table
from citedyn.platform.tracing.rankers import RANKER_NAMES
from citedyn.progress import notify

app = typer.Typer()
tracer = typer.Typer(help="Train, evaluate and submit rankers on PST-Bench.", no_args_is_help=True)
app.add_typer(tracer, name="tracer", rich_help_panel="Trace sources")

_ROWS_SHOWN = 5
_RANKERS = f"One of {', '.join(RANKER_NAMES)}."

Data = Annotated[list[Path], Argument(metavar="PATH...", help="PST-Bench: its folder or archive.")]
Model = Annotated[
    Path | None, Option(help="A file from `tracer train`, in place of the shipped ranker.")
]
Folds = Annotated[int, Option(min=2, help="Parts into which the papers are split.")]
TextModel = Annotated[str | None, Option(help="For the encoder: a Hugging Face name or a folder.")]
Tokens = Annotated[int | None, Option(min=16, help="For the encoder: input length; 96 if unset.")]
Epochs = Annotated[int | None, Option(min=1, help="For the encoder: passes; 1 if unset.")]
LlmUrl = Annotated[
    str | None,
    Option(metavar="URL", help="For llm: an OpenAI-compatible API. Its key is CITEDYN_LLM_KEY."),
]
LlmModel = Annotated[str | None, Option(metavar="NAME", help="For llm: the model on that server.")]
LlmTimeout = Annotated[float, Option(metavar="SECONDS", help="For llm: the wait for each reply.")]
Rerank = Annotated[bool, Option("--rerank", help="For llm: only reorder the default's best ten.")]


@app.command(rich_help_panel="Trace sources")
def trace(
    paths: Annotated[
        list[Path],
        Argument(metavar="PAPER...", help="TEI files made by GROBID, PDFs, or folders of them."),
    ],
    corpus: Annotated[
        str | None, Option(metavar="NAME", help="Store the likeliest sources there, as predicted.")
    ] = None,
    grobid: Annotated[
        str | None, Option(metavar="URL", help="The GROBID server to which PDFs are sent.")
    ] = None,
    grobid_timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long to wait for each PDF.")
    ] = 180,
    keep_tei: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each PDF's TEI there, as NAME.tei.xml.")
    ] = None,
    model: Model = None,
    ranker: Annotated[str, Option(help="default, or llm to ask a language model.")] = "default",
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_timeout: LlmTimeout = 180,
    rerank: Rerank = False,
    limit: Annotated[
        int | None, Option(min=1, help="Rows for each paper: 5 on screen, and otherwise all.")
    ] = None,
    device: Device = "auto",
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Rank a paper's references by the chance that it builds on them. Needs no database."""
    found = citedyn.trace(
        *paths,
        corpus=corpus,
        model=model,
        device=device,
        grobid=grobid,
        grobid_timeout=grobid_timeout,
        keep_tei=keep_tei,
        ranker=ranker,
        llm_url=llm_url,
        llm_model=llm_model,
        llm_timeout=llm_timeout,
        rerank=rerank,
    )
    if as_json or out:
        emit(found[found["rank"] <= limit] if limit else found, as_json, out)
    else:
        for _, rows in found.groupby((found["rank"] == 1).cumsum()):
            shown = rows.drop(columns=["paper", "paper_id", "rank"], errors="ignore")
            title = f"{rows['paper'].iloc[0]}: {len(rows)} references"
            print_table(shown.head(limit or _ROWS_SHOWN), title)
    if corpus:
        edges, paper = found["stored_as"].count(), found["paper_id"].iloc[0]
        command = shlex.join(["citedyn", "sources", corpus, paper, "--depth", "0"])
        notify(f"Stored {edges} predicted sources. To follow them: {command}")
    for failure in found.attrs["failures"]:
        notify(f"Error: {failure}")
    raise typer.Exit(1 if found.attrs["failures"] else 0)


@tracer.command()
def train(
    paths: Data,
    out: Annotated[Path, Option(help="The .npz file to write.")] = Path("tracer.npz"),
    ranker: Annotated[str, Option(help=_RANKERS)] = "default",
    text_model: TextModel = None,
    tokens: Tokens = None,
    epochs: Epochs = None,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Fit a ranker to the annotated papers, and save it for `--model`."""
    encoder = {"text_model": text_model, "tokens": tokens, "epochs": epochs}
    done = citedyn.train_tracer(*paths, out=out, ranker=ranker, seed=seed, device=device, **encoder)
    emit_record(done, as_json)


@tracer.command()
def evaluate(
    paths: Data,
    ranker: Annotated[
        list[str] | None,
        Option(help=f"{_RANKERS} Or llm. Repeatable; all but encoder and llm if unset."),
    ] = None,
    folds: Folds = 5,
    text_model: TextModel = None,
    tokens: Tokens = None,
    epochs: Epochs = None,
    papers: Annotated[int | None, Option(min=1, help="Score only a sample of this many.")] = None,
    llm_url: LlmUrl = None,
    llm_model: LlmModel = None,
    llm_timeout: LlmTimeout = 180,
    rerank: Rerank = False,
    seed: Seed = 0,
    device: Device = "auto",
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Cross-validate rankers by paper: mean average precision under both label rules."""
    encoder = {"text_model": text_model, "tokens": tokens, "epochs": epochs}
    table = citedyn.evaluate_tracer(
        *paths,
        rankers=ranker,
        folds=folds,
        papers=papers,
        llm_url=llm_url,
        llm_model=llm_model,
        llm_timeout=llm_timeout,
        rerank=rerank,
        seed=seed,
        device=device,
        **encoder,
    )
    emit(table, as_json, out)


@tracer.command()
def features(
    paths: Data, folds: Folds = 5, seed: Seed = 0, as_json: AsJson = False, out: Out = None
) -> None:
    """What each feature contributes to the random forest, beside PST-Bench's table 2."""
    emit(citedyn.tracer_features(*paths, folds=folds, seed=seed), as_json, out)


@tracer.command()
def submit(
    paths: Data,
    out: Annotated[Path, Option(help="The .json file to write.")] = Path("submission.json"),
    split: Annotated[str, Option(help="valid or test.")] = "valid",
    model: Model = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Score a split in the benchmark's format. Entries without an analytic title get 0."""
    done = citedyn.submit_tracer(*paths, out=out, split=split, model=model, device=device)
    emit_record(done, as_json)
