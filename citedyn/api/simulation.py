"""Simulating a corpus: from a fit, or from parameters alone."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of
from citedyn.arguments import Names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.counterfactual import TERMS, Changes
from citedyn.platform.analysis.fitting import last_fitted
from citedyn.platform.analysis.simulation import (
    USUAL_SIZE,
    Scenario,
    check_runs,
    exponential_volumes,
    outline,
)
from citedyn.platform.corpus import Corpus
from citedyn.platform.models import new_model
from citedyn.platform.models.team import team
from citedyn.platform.network import Volumes
from citedyn.platform.selection import Selection


def simulate(
    corpus: CorpusOrName | None = None,
    model: str = "ccm",
    *,
    runs: int = 1,
    save_as: str | None = None,
    replace: bool = False,
    changes: Changes | None = None,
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

    With a corpus, your last fit (or one trained now) redraws every citation, keeping the yearly
    sizes and reference counts. `changes` makes that a counterfactual, with the rest of the fit
    kept: `{"kappa": 5}`, or with a factor `{"growth": "2x"}`. `aging=False` and `fitness=False`
    remove a term from the fit; other `settings` may need another fit, which is said. The columns
    `fit` and `changes` say what was used, and those that start with `real_` describe the corpus.

    With `placement` (ccm: `recent` or `uniform`) positions are drawn anew too, by the fitted
    parameters and the `kappa` that gives the corpus's citation radius; `{"kappa": "matched"}` asks
    for that among the fitted positions. With `parameters` no fit is used.
    Without a corpus, `publications` grow at the yearly rate `growth` over `years`, with a mean
    of `references` each.

    The CCM samples large corpora from pools unless `exact`; `sampling` says which was used.
    `save_as` stores the result as a corpus, with -1, -2 and so on for several runs.
    Under `torchrun` the runs are spread over the processes, and only the first returns rows.
    """
    size = dict(zip(USUAL_SIZE, (publications, years, references, growth), strict=True))
    size = {name: value for name, value in size.items() if value is not None}
    check_runs(runs)
    names = [f"{save_as}" + f"-{run + 1}" * (runs > 1) for run in range(runs) if save_as]
    given, changed = dict(parameters or {}), dict(changes or {})
    _check(corpus, names, size, bool(given), bool(changed))
    settings |= {"device": device, **({} if placement is None else {"placement": placement})}
    if exact and model == "ccm":
        settings["pool"] = None

    with team() as leads, ExitStack() as reserved:
        if not leads:
            return pd.DataFrame()
        if corpus is None:
            scenario = Scenario(
                new_model(model, **settings), exponential_volumes(size, seed), given
            )
        elif given:
            real = Selection.of(corpus_of(corpus), exclude).with_citations()
            scenario = Scenario(new_model(model, **settings), Volumes.of(real.network), given, real)
        else:
            changed |= {term: settings.pop(term) for term in TERMS if settings.get(term) is False}
            fit = last_fitted(corpus_of(corpus), model, exclude, **settings)
            scenario = Scenario.of_fit(fit, changed, placement)
        if names:
            from citedyn.platform.graph.transfer import reserving

            system, origin = scenario.naming["system"], scenario.naming["origin"]
            store = reserved.enter_context(reserving(names, system, origin, replace))
        rows = []
        for index, run in enumerate(scenario.runs(runs, seed)):
            if names:
                store(names[index], scenario.corpus(run))
            rows.append({**scenario.row(run), "saved_as": names[index] if names else None})
    beside = outline(scenario.real.network) if scenario.real else {}
    frame = pd.DataFrame(rows).assign(
        fit=scenario.fit,
        changes=scenario.changes,
        **{f"real_{name}": value for name, value in beside.items()},
    )
    frame.attrs["notes"] = [scenario.note]
    return frame


def _check(
    corpus: CorpusOrName | None,
    names: list[str],
    size: Mapping[str, Any],
    has_parameters: bool,
    has_changes: bool,
) -> None:
    if has_changes and (corpus is None or has_parameters):
        raise CitedynError(
            "A change is made to the fit of a corpus. Name a corpus and give no parameters, "
            "or give only parameters."
        )
    if corpus is not None and size:
        hint = "; its growth can be given as a change, such as growth=2x" * ("growth" in size)
        raise CitedynError(f"A corpus has its own size. Leave out --{next(iter(size))}{hint}.")
    if (name := corpus.name if isinstance(corpus, Corpus) else corpus) in names:
        raise CitedynError(f"A simulation may not replace {name}. Choose another --save-as.")
