"""Fitting a model and publishing its values."""

import time
from typing import Any

import pandas as pd

from citedyn.api.access import CorpusOrName, publishing, queries_of
from citedyn.arguments import Names
from citedyn.platform.analysis.fitting import publish_fit
from citedyn.platform.frames import to_frame
from citedyn.platform.models import new_model
from citedyn.platform.models.team import team


def fit(
    corpus: CorpusOrName,
    model: str = "ccm",
    *,
    until: int | None = None,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
    **settings: Any,
) -> dict[str, Any]:
    """Fit a model, save it, and give the publications its values.

    A fit with `until` is saved but leaves the publications alone. If an earlier call was
    interrupted after training, this one resumes from its saved model. Returns the global
    parameters, and `seconds` for each stage. `settings` are the fields of the model's class.

    Under `torchrun` the processes share a CCM's table, and all but the first return {}.
    """
    with team() as leads:
        if not leads:
            return {}
        learner = new_model(model, seed=seed, device=device, **settings)
        started = time.perf_counter()
        with publishing(corpus) as queries:
            pulling = time.perf_counter() - started
            outcome = publish_fit(queries.corpus, learner, until, exclude)
    return outcome | {"seconds": {"pull": pulling, **outcome["seconds"]}}


def fits(corpus: CorpusOrName) -> pd.DataFrame:
    """The fits of a corpus, newest first."""
    rows = [
        [f.method, f.cutoff, f.state, f.made_at, [*f.excluded], f.parameters, f.provenance.settings]
        for f in queries_of(corpus).results.fits
    ]
    names = ("model", "cutoff", "state", "fitted_at", "excluded", "parameters", "settings")
    return to_frame(names, rows)
