"""From downloaded files to findings, in one call."""

import re
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace as changed
from itertools import count
from os import PathLike as FilePath
from pathlib import Path
from typing import Any

import pandas as pd

from citedyn.api.exporting import export
from citedyn.api.fitting import fit
from citedyn.api.forecasting import forecast, prospects
from citedyn.api.groups import groups
from citedyn.api.loading import Input, read
from citedyn.api.patterns import outside
from citedyn.api.queries import top
from citedyn.api.reporting import report
from citedyn.api.statistics import stats
from citedyn.api.topics import topics, trends
from citedyn.errors import CitedynError, CitedynWarning
from citedyn.files import PathLike
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.sufficiency import TooSmallError, longest_horizon, require_citations
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.catalog import list_corpora
from citedyn.platform.graph.store import connect
from citedyn.platform.graph.transfer import reserving
from citedyn.platform.models.device import choose_device
from citedyn.progress import notify

_LISTED = 5
_LONGEST_NAME = 40
_FILES = {"report": "report.html", "measures": "measures.csv", "forecast": "forecast.csv"}


def analyse(
    *inputs: Input,
    corpus: str | None = None,
    out: PathLike | None = None,
    replace: bool = False,
    horizon: int = 5,
    device: str = "auto",
    **options: Any,
) -> dict[str, Any]:
    """Read files of any format, then measure, fit the CCM, forecast, store and write the report.

    Args:
        corpus: The name to store it under. The default is taken from the files, and is never one
            that the store has.
        out: The folder for report.html, measures.csv and forecast.csv. By default NAME-analysis.
        horizon: The years to forecast, if the corpus has that long a history.
        options: As for `read`.

    Returns:
        The `corpus`'s name, its `load` report, `stats`, the `ccm`, the tables `most_cited`,
        `topics`, `rising_topics`, `authors`, `venues`, `most_cited_outside`, `sleeping_beauties`,
        `most_disruptive` and `prospects`, the `forecast_record` and the `files`. `skipped` has the
        reason for each step that the corpus is too small for.
    """
    started = time.perf_counter()
    choose_device(device)
    notify("1/5 Reading")
    whole = read(*inputs, **options)
    name = corpus or _free_name(inputs, options)
    files = _destinations(Path(out or f"{name}-analysis"), inputs)
    whole = changed(whole, name=name)
    with reserving([name], whole.system, whole.origin, replace) as save:
        files["report"].parent.mkdir(parents=True, exist_ok=True)
        found = _findings(whole, horizon, device)
        notify(f"4/5 Storing it as {name}")
        loaded = save(name, whole)
    notify("5/5 Writing the report")
    export(whole, files["measures"], embeddings=False)
    if found["horizon"]:
        with warnings.catch_warnings(action="ignore", category=CitedynWarning):  # said already
            forecast(whole, years=found["horizon"], device=device, out=files["forecast"])
    else:
        del files["forecast"]
    report(whole, files["report"], device=device)
    return {
        "corpus": name,
        **{key: loaded[key] for key in ("publications", "citations", "outside_works")},
        "load": loaded,
        **found,
        "files": {kind: str(path.resolve()) for kind, path in files.items()},
        "seconds": time.perf_counter() - started,
    }


def _findings(corpus: Corpus, horizon: int, device: str) -> dict[str, Any]:
    skipped = {}

    def attempt(step: str, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return work(corpus, *arguments)
        except TooSmallError as reason:
            skipped[step] = str(reason)
            return None

    notify("2/5 Measuring")
    summary = stats(corpus)
    notify("3/5 Fitting the CCM, and forecasting")
    ccm = fit(corpus, device=device) if attempt("fit", require_citations) else None
    years = attempt("forecast", longest_horizon, horizon)
    rising = years and prospects(corpus, years=years, limit=_LISTED, device=device)
    return {
        "most_cited": summary.pop("most_cited"),
        "topics": topics(corpus, limit=_LISTED),
        "rising_topics": trends(corpus, rising=True, limit=_LISTED),
        "authors": _leading(corpus, "author"),
        "venues": _leading(corpus, "venue"),
        "most_cited_outside": outside(corpus, limit=_LISTED),
        "sleeping_beauties": summary.pop("sleeping_beauties"),
        "most_disruptive": top(corpus, "disruption", limit=_LISTED),
        "horizon": years,
        "prospects": rising,
        "forecast_record": None if rising is None else rising.attrs["record"],
        "stats": summary,
        "ccm": ccm,
        "skipped": skipped,
    }


def _leading(corpus: Corpus, kind: str) -> pd.DataFrame | None:
    return groups(corpus, kind, limit=_LISTED) if len(groups_of(corpus, kind)) > 1 else None


def _free_name(inputs: Sequence[Input], options: dict[str, Any]) -> str:
    paths = _paths(inputs)
    source = options.get("query") or "corpus"
    if paths:  # several files are named for their folder
        source = paths[0].name.split(".")[0] if len(paths) == 1 else paths[0].parent.name
    stem = "-".join(re.findall(r"\w+", source.lower()))[:_LONGEST_NAME] or "corpus"
    taken = {stored.name for stored in list_corpora(connect())}
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _destinations(folder: Path, inputs: Sequence[Input]) -> dict[str, Path]:
    files = {kind: folder.expanduser() / name for kind, name in _FILES.items()}
    if folder.exists() and not folder.is_dir():
        raise CitedynError(f"{folder} is a file. Give --out a folder.")
    if clashes := {path.resolve() for path in files.values()} & set(_paths(inputs)):
        raise CitedynError(f"The results would replace {min(clashes)}. Give another --out.")
    return files


def _paths(inputs: Sequence[Input]) -> list[Path]:
    return [Path(one).expanduser().resolve() for one in inputs if isinstance(one, str | FilePath)]
