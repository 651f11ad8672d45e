"""Simulating a corpus: from a fit, or from parameters alone."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa

from citedyn.api.access import CorpusOrName, corpus_of
from citedyn.arguments import Names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.fitting import fitted
from citedyn.platform.building import simulated_corpus
from citedyn.platform.models import new_model
from citedyn.platform.models.base import Model
from citedyn.platform.models.team import Run, simulate_together, team
from citedyn.platform.network import Network, Volumes
from citedyn.platform.selection import Selection
from citedyn.progress import progress

USUAL_SIZE = {"publications": 10_000, "years": 40, "references": 12.0, "growth": 0.05}
LAST_YEAR = 2025
MOST_RUNS = 10_000
_SIZE_RANGES = {
    "publications": (2, 10**9),
    "years": (1, 1000),
    "references": (0.01, 10_000),
    "growth": (-0.5, 0.5),
}
_BYTES_PER_CITATION, _BYTES_PER_PUBLICATION = 24, 64


@dataclass(frozen=True)
class _Subject:
    """What to simulate. A corpus is regrown; volumes are grown from `parameters`."""

    model: Model
    source: Network | Volumes
    parameters: dict[str, float] = field(default_factory=dict)
    system: str = "science"
    described: pa.Table | None = None


def simulate(
    corpus: CorpusOrName | None = None,
    model: str = "ccm",
    *,
    runs: int = 1,
    save_as: str | None = None,
    replace: bool = False,
    parameters: Mapping[str, float] | None = None,
    publications: int | None = None,
    years: int | None = None,
    references: float | None = None,
    growth: float | None = None,
    placement: str | None = None,
    exact: bool = False,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
    **settings: Any,
) -> pd.DataFrame:
    """Draw citation graphs from a model; returns a row for each run.

    With a corpus, its fit (trained now if there is none) redraws every citation, keeping the
    yearly sizes and reference counts. With `placement` (ccm: `recent` or `uniform`) positions
    are drawn anew too, by the fitted parameters. With `parameters` no fit is used.
    Without a corpus, `publications` grow at the yearly rate `growth` over `years`, with a mean
    of `references` each.

    The CCM samples large corpora from pools unless `exact`; `sampling` says which was used.
    `save_as` stores the result as a corpus, with -1, -2 and so on for several runs.
    Under `torchrun` the runs are spread over the processes, and only the first returns rows.
    """
    size = dict(zip(USUAL_SIZE, (publications, years, references, growth), strict=True))
    size = {name: value for name, value in size.items() if value is not None}
    if corpus is not None and size:
        raise CitedynError(f"{corpus} has its own size. Leave out --{next(iter(size))}.")
    if not 1 <= runs <= MOST_RUNS:
        raise CitedynError(f"--runs must be from 1 to {MOST_RUNS:,}, not {runs}.")
    names = [f"{save_as}" + f"-{run + 1}" * (runs > 1) for run in range(runs) if save_as]
    if corpus in names:
        raise CitedynError(f"A simulation may not replace {corpus}. Choose another --save-as.")
    settings |= {"device": device, **({} if placement is None else {"placement": placement})}
    if exact and model == "ccm":
        settings["pool"] = None
    given = dict(parameters or {})

    with team() as leads, ExitStack() as reserved:
        if not leads:
            return pd.DataFrame()
        unfitted = new_model(model, **settings)
        if corpus is None:
            subject = _Subject(unfitted, _volumes({**USUAL_SIZE, **size}, seed), given)
        else:
            subject = _stored_subject(corpus, unfitted, settings, given, exclude, bool(names))
        origin = f"simulated by {model}" + (f" from {corpus}" if corpus else "")
        if names:
            from citedyn.platform.graph.transfer import reserving

            store = reserved.enter_context(reserving(names, subject.system, origin, replace))
        rows, seeds = [], range(seed, seed + runs)
        with progress(f"Simulating {model}", runs) as advance:
            drawn = simulate_together(subject.model, subject.source, seeds, subject.parameters)
            for index, run in enumerate(drawn):
                if names:
                    store(names[index], simulated_corpus(run.network, subject.described))
                rows.append({**_summary(subject, run), "saved_as": names[index] if names else None})
                advance(1)
    return pd.DataFrame(rows)


def _stored_subject(
    corpus: CorpusOrName,
    unfitted: Model,
    settings: dict[str, Any],
    parameters: dict[str, float],
    exclude: Names,
    describe: bool,
) -> _Subject:
    selection = Selection.of(corpus_of(corpus), exclude).with_citations()
    whole, network = selection.corpus, selection.network
    if parameters:
        return _Subject(unfitted, Volumes.of(network), parameters, whole.system)
    model: Any = fitted(selection, unfitted.name, **settings).model
    if "placement" in settings:
        return _Subject(model, Volumes.of(network), model.growth_parameters(), whole.system)
    pages = whole.pages(whole.metadata.schema.names, selection.positions)
    return _Subject(model, network, {}, whole.system, pa.concat_tables(pages) if describe else None)


def _volumes(size: Mapping[str, Any], seed: int) -> Volumes:
    """Exponential growth, and reference lists of very unequal length, as in real corpora."""
    for name, (low, high) in _SIZE_RANGES.items():
        if not low <= size[name] <= high:
            raise CitedynError(f"--{name} must be from {low:,} to {high:,}, not {size[name]}.")
    count, span = size["publications"], size["years"]
    needed = count * (_BYTES_PER_PUBLICATION + size["references"] * _BYTES_PER_CITATION)
    if needed > (free := psutil.virtual_memory().available):
        raise CitedynError(
            f"That corpus needs {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is free. "
            "Use fewer --publications or --references."
        )
    share = np.cumsum(np.exp(size["growth"] * np.arange(span)))
    yearly = np.diff(np.round(count * share / share[-1]).astype(np.int64), prepend=0)
    rng = np.random.default_rng(seed)
    lengths = rng.poisson(rng.gamma(3, size["references"] / 3, count))
    return Volumes(np.repeat(np.arange(LAST_YEAR - span, LAST_YEAR) + 1, yearly), lengths)


def _summary(subject: _Subject, run: Run) -> dict[str, Any]:
    model, corpus = subject.model, run.network
    ages = corpus.citation_years - corpus.years[corpus.cited]
    return {
        "model": model.name,
        "seed": run.seed,
        "sampling": model.sampling(corpus.size) if hasattr(model, "sampling") else "exact",
        "publications": corpus.size,
        "citations": corpus.citation_count,
        "most_cited": int(corpus.citations.max()),
        "uncited_share": float(np.mean(corpus.citations == 0)),
        "mean_age_cited": float(ages.mean()) if len(ages) else None,
        "seconds": run.seconds,
    }
