"""Fitting models to a corpus, and reusing the fits that it has."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from citedyn.arguments import Names
from citedyn.errors import DamagedFileError
from citedyn.memory import paged, release_freed
from citedyn.platform.analysis.fit_notes import describe_fit, fit_details
from citedyn.platform.analysis.schema import DERIVED, EMBEDDING, VERSIONS, missing_step
from citedyn.platform.corpus import Corpus
from citedyn.platform.models import new_model
from citedyn.platform.models.base import Model
from citedyn.platform.models.storage import as_archive, from_archive
from citedyn.platform.models.team import fit_together
from citedyn.platform.provenance import Provenance, digest
from citedyn.platform.results import COMPLETE, WRITING, Result
from citedyn.platform.selection import Selection
from citedyn.progress import caveat, notify


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model, what it was fitted to, and a phrase that says which fit it is."""

    model: Model
    selection: Selection
    origin: str

    @property
    def note(self) -> str:
        return f"From {self.origin}."


class KnowledgeSpace(NamedTuple):
    """vectors: (N, K) of the selection's rows. placed: (N,) whether a link told where one lies."""

    selection: Selection
    vectors: np.ndarray
    placed: np.ndarray
    note: str


def publish_fit(
    corpus: Corpus, learner: Model, until: int | None, exclude: Names
) -> dict[str, Any]:
    """Train, or resume from the model of a fit whose publishing was interrupted, and publish."""
    whole = Selection.of(corpus, exclude)
    selection, results = whole.until(until), corpus.results
    file, seconds = _model_file(selection, learner), {"train": 0.0, "placement": 0.0}
    interrupted = any(fit.file == file and fit.state == WRITING for fit in results.fits)
    if saved := _load(corpus, file, learner.device) if interrupted else None:
        notify(f"Resuming from the saved {learner.name} model, without training again.")
    else:
        seconds |= _train(learner, selection).seconds
    model, started = saved or learner, time.perf_counter()
    values = selection.spread(model.node_properties()) if until is None else {}
    provenance = Provenance(corpus.fingerprint, model.settings, VERSIONS[model.name])
    fit = Result(model.name, provenance, [*values], whole.excluded, until, model.parameters, file)
    results.publish([fit], {name: own.cast(DERIVED[name].type) for name, own in values.items()})
    return {
        "corpus": corpus.name,
        "model": model.name,
        "cutoff": until,
        "publications": selection.network.size,
        "citations": selection.network.citation_count,
        **model.parameters,
        "settings": model.settings,
        "resumed": saved is not None,
        "seconds": seconds | {"write": time.perf_counter() - started},
    }


def fitted(selection: Selection, name: str, *, device: str = "auto", **settings: Any) -> Fitted:
    """A model of exactly these publications and citations: a saved one, or else a new one.

    The user's own `fit` is preferred if it has whatever `settings` are given. Nothing is published.
    """
    learner = new_model(name, device=device, **settings)
    runtime = {key: value for key, value in settings.items() if key not in learner.settings}
    for fit in selection.corpus.results.fits:
        agrees = {**fit.provenance.settings, **runtime}.items() >= settings.items()
        is_usable = fit.method == name and agrees and _is_of(fit, selection)
        if is_usable and (model := _load(selection.corpus, str(fit.file), device)):
            vars(model).update(runtime)
            return Fitted(model, selection, describe_fit(fit))
    return exactly_fitted(selection, learner)


def last_fitted(
    corpus: Corpus, name: str, exclude: Names = None, *, device: str = "auto", **settings: Any
) -> Fitted:
    """The user's fit of all years, with what it excludes. Says so if another had to be made.

    That one differs from the user's only in the `exclude` and the `settings` that are given.
    """
    last = corpus.results.current(name)
    if last is None:
        selection = Selection.of(corpus, exclude).with_citations()
        if any(fit.method == name for fit in corpus.results.fits):
            caveat(f"Your {name} fit is out of date or ends at a cutoff, so another is used.")
        return fitted(selection, name, device=device, **settings)
    selection = Selection.of(corpus, exclude or last.excluded).with_citations()
    own = last.provenance.settings
    differences = [f"{k}={v}" for k, v in settings.items() if k in own and own[k] != v]
    differences += ["another --exclude"] * (list(selection.excluded) != list(last.excluded))
    if differences:
        new_model(name, **settings)  # a wrong setting is refused before it is announced
        caveat(
            f"Having {' and '.join(differences)} needs another fit than {describe_fit(last)}, "
            "which stays as it is."
        )
    return fitted(selection, name, device=device, **{**own, **settings})


def exactly_fitted(selection: Selection, learner: Model, *, is_users: bool = False) -> Fitted:
    """As `fitted`, with every setting as `learner` has it. is_users: they asked for this fit."""
    if saved := _load(selection.corpus, _model_file(selection, learner), learner.device):
        learner.parameters, learner.arrays = saved.parameters, saved.arrays
        learner.seconds = saved.seconds
    else:
        _train(learner, selection)
    details = fit_details(learner.settings, selection.excluded, selection.network.last_year)
    whose = (
        f"your {learner.name} fit" if is_users else f"a fit of {learner.name} made for the purpose"
    )
    return Fitted(learner, selection, f"{whose} ({details})")


def knowledge_space(corpus: Corpus, exclude: Iterable[str] = ()) -> KnowledgeSpace:
    """The positions of the published CCM fit, without what it or the caller excludes."""
    if corpus.results.on_demand and not corpus.results.current("ccm"):
        publish_fit(corpus, new_model("ccm"), None, ())
    if (fit := corpus.results.current("ccm")) is None:
        raise missing_step(EMBEDDING, corpus.title)
    selection = Selection.of(corpus, fit.excluded)
    placed = selection.network.linked
    if archive := corpus.results.model(str(fit.file)):
        vectors = archive[1][EMBEDDING]
    else:  # the model was saved on another machine, and only the graph has its positions
        flat = corpus.column(EMBEDDING, selection.positions).flatten()
        vectors = flat.to_numpy().reshape(len(placed), -1)
    if set(exclude) - set(fit.excluded):
        whole, selection = selection, Selection.of(corpus, [*fit.excluded, *exclude])
        rows = np.searchsorted(whole.positions, selection.positions)
        vectors, placed = vectors[rows], placed[rows]
    return KnowledgeSpace(selection, vectors, placed, f"From {describe_fit(fit)}.")


def _is_of(fit: Result, selection: Selection) -> bool:
    if fit.state != COMPLETE or list(fit.excluded) != list(selection.excluded):
        return False
    years, last = selection.corpus.years, selection.corpus.coverage.last_year or 0
    ends = [min(fit.cutoff or last, last), selection.network.years[-1:].sum()]
    return len(set(np.searchsorted(years, ends, side="right"))) == 1


def _model_file(selection: Selection, model: Model) -> str:
    """Named for the network alone, so a model outlives the addition of later years."""
    inputs = digest(selection.network.fingerprint, str(selection.network.partial_year))
    return f"{model.name}-{Provenance(inputs, model.settings, VERSIONS[model.name]).key}.npz"


def _train(model: Model, selection: Selection) -> Model:
    results = selection.corpus.results
    if hasattr(model, "checkpoints"):
        model.checkpoints = model.checkpoints or results.checkpoints
    release_freed()
    fit_together(model, selection.network)
    model.arrays = {name: paged(array) for name, array in model.arrays.items()}
    results.keep_model(_model_file(selection, model), as_archive(model))
    release_freed()
    return model


def _load(corpus: Corpus, file: str, device: str) -> Model | None:
    archive = corpus.results.model(file)
    try:
        return from_archive(archive, file, device) if archive else None
    except DamagedFileError as error:
        caveat(f"{error} It is not used.")
        return None
