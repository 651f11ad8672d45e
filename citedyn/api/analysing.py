"""From downloaded files to findings, in one call."""

import os
import re
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace as changed
from os import PathLike as FilePath
from pathlib import Path
from typing import Any

from citedyn.api.loading import Input, format_of, read
from citedyn.errors import CitedynError, CitedynWarning
from citedyn.files import PathLike, local_path
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.background import free_name, storing
from citedyn.progress import notify

_LONGEST_NAME = 40
_FILES = {"report": "report.html", "measures": "measures.csv", "forecast": "forecast.csv"}


def analyse(
    *inputs: Input,
    corpus: str | None = None,
    out: PathLike | None = None,
    replace: bool = False,
    horizon: int = 5,
    device: str = "auto",
    on_findings: Callable[[dict[str, Any]], None] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Read files of any format, then measure, forecast, fit the CCM, store and write the report.

    Args:
        corpus: The name to store it under. The default is taken from the files, with a number if
            the store has that name and `replace` is not given.
        out: The folder for report.html, measures.csv and forecast.csv. By default NAME-analysis.
        horizon: The years to forecast, if the corpus has that long a history.
        on_findings: Called with the result so far, after the measures and after the forecast.
        options: As for `read`.

    Returns:
        The `corpus`'s name, its `load` report, `stats`, the `ccm`, the tables `most_cited`,
        `topics`, `rising_topics`, `authors`, `venues`, `most_cited_outside`, `sleeping_beauties`,
        `most_disruptive` and `prospects`, the `forecast_record` and the `files`. `skipped` has the
        reason for each step that the corpus is too small for.
    """
    started = time.perf_counter()
    if not (inputs or options.get("query") or options.get("filter")):
        raise CitedynError(
            "Give the files to analyse, or their folder, or a topic with --query. "
            "To try it without data, run: citedyn demo"
        )
    options["format"] = format_of(options.get("format", "auto"), inputs, options)
    stem = corpus or _stem(inputs, options)
    _destinations(out or f"{stem}-analysis", inputs)
    if device != "auto":
        from citedyn.platform.models.device import choose_device

        choose_device(device)
    is_fixed, show = bool(corpus or replace), on_findings or (lambda found: None)
    with storing(lambda stored: stem if is_fixed else free_name(stem, stored), replace) as job:
        notify("1/4 Reading")
        options["name"] = stem
        job.begin(whole := read(*inputs, **options))
        notify("2/4 Measuring")
        from citedyn.api.findings import Findings  # while the server starts

        findings = Findings(whole, device)
        findings.measure()
        show(findings.found)
        job.offer()
        notify("3/4 Forecasting, and fitting the CCM")
        findings.forecast(horizon)  # first, since the fit needs the memory that an import takes
        show(findings.found)
        findings.fit()
        job.offer()
        if job.name != stem:
            notify(f"{stem} is taken, so this is {job.name}. Give --replace to reuse a name.")
            whole = changed(whole, name=job.name)
        notify(f"4/4 Writing the report, and storing the corpus as {job.name}")
        files = _destinations(out or f"{job.name}-analysis", inputs)
        files = _write(whole, files, findings.found["horizon"], device)
        loaded = job.finish()
    for summary in filter(None, (findings.found["stats"], findings.found["ccm"])):
        summary["corpus"] = job.name
    return {
        "corpus": job.name,
        **findings.found,
        "load": loaded,
        "files": {kind: str(path.resolve()) for kind, path in files.items()},
        "seconds": time.perf_counter() - started,
    }


def _write(
    corpus: Corpus, files: dict[str, Path], horizon: int | None, device: str
) -> dict[str, Path]:
    """Returns the files that there was something to put in."""
    from citedyn.api.exporting import export
    from citedyn.api.forecasting import forecast
    from citedyn.api.reporting import report

    files["report"].parent.mkdir(parents=True, exist_ok=True)
    export(corpus, files["measures"], embeddings=False)
    if horizon:
        with warnings.catch_warnings(action="ignore", category=CitedynWarning):  # said already
            forecast(corpus, years=horizon, device=device, out=files["forecast"])
    report(corpus, files["report"], device=device)
    return {kind: path for kind, path in files.items() if horizon or kind != "forecast"}


def _stem(inputs: Sequence[Input], options: dict[str, Any]) -> str:
    paths = _paths(inputs)
    source = options.get("query") or "corpus"
    if paths:  # several files are named for their folder
        source = paths[0].name.split(".")[0] if len(paths) == 1 else paths[0].parent.name
    return "-".join(re.findall(r"\w+", source.lower()))[:_LONGEST_NAME] or "corpus"


def _destinations(out: PathLike, inputs: Sequence[Input]) -> dict[str, Path]:
    folder = local_path(out)
    files = {kind: folder / name for kind, name in _FILES.items()}
    nearest = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if nearest.is_file():
        raise CitedynError(f"{nearest} is a file. Give --out a folder.")
    if not os.access(nearest, os.W_OK):
        raise CitedynError(f"Cannot write in {nearest.resolve()}. Give --out another folder.")
    if clashes := {path.resolve() for path in files.values()} & set(_paths(inputs)):
        raise CitedynError(f"The results would replace {min(clashes)}. Give another --out.")
    return files


def _paths(inputs: Sequence[Input]) -> list[Path]:
    return [local_path(one).resolve() for one in inputs if isinstance(one, str | FilePath)]
