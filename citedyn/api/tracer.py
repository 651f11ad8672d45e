"""Training and evaluating rankers on PST-Bench, and making a submission to it."""

import json
import time
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from citedyn.arguments import as_names
from citedyn.errors import CitedynError
from citedyn.files import PathLike, atomic, check_destination, local_path
from citedyn.platform.tracing.contributions import feature_contributions
from citedyn.platform.tracing.evaluation import (
    compare_rankers,
    labelled_papers,
)
from citedyn.platform.tracing.labels import official_vector
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers import LLM, RANKER_NAMES, check_settings, new_ranker
from citedyn.platform.tracing.rankers.llm import language_model
from citedyn.platform.tracing.rankers.storage import load_ranker, save_ranker, shipped_ranker
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import notify

_MOST_NOTICES = 5


def train_tracer(
    *paths: PathLike, out: PathLike, ranker: str = "default", **settings: Any
) -> dict[str, Any]:
    """Fit a ranker to the annotated papers of a release, with complete labels, and save it.

    Args:
        paths: The release's folder or archive.
        out: The .npz file to write, for the `model` of `trace` and `submit_tracer`.
        ranker: default, mentions, rule, forest, line, prone, netsmf, ccm or encoder.
        settings: `seed` and `device`; for the encoder also `text_model`, `tokens` and `epochs`.
    """
    started, out = time.perf_counter(), check_destination(out, [".npz"])
    check_settings([ranker], settings)
    documents, labels = _labelled(paths)
    save_ranker(new_ranker(ranker, settings).fit(documents, labels), out)
    return {
        "ranker": ranker,
        "papers": len(documents),
        "entries": sum(len(paper) for paper in labels),
        "sources": sum(int(paper.sum()) for paper in labels),
        "file": str(out),
        "bytes": out.stat().st_size,
        "seconds": time.perf_counter() - started,
    }


def evaluate_tracer(
    *paths: PathLike,
    rankers: Iterable[str] | None = None,
    folds: int = 5,
    papers: int | None = None,
    llm_url: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float = 180,
    rerank: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Cross-validate rankers by paper: all but encoder and llm, unless `rankers` names them.

    Args:
        papers: Score only a random sample of this many. The folds are those of all the papers.
        llm_url: With `llm_model`, `llm_timeout` and `rerank`, as for `trace`.

    Returns:
        A row for each ranker. `complete` and `official` are its mean average precision under the
        two label rules, each with its standard `_error` and its value on the `_reserved` third of
        the papers. `brier` is the mean squared error of its scores, taken as probabilities.
        The row of llm counts its `failed_replies`, and the `unscored` papers that it leaves out.
        It has the `default`'s score on the rest, and the paired `gain` with its `gain_error`.
    """
    usual = [name for name in RANKER_NAMES if name != "encoder"]
    names = as_names(rankers) or usual
    llm = language_model(LLM in names, llm_url, llm_model, llm_timeout, rerank)
    check_settings(["default" if name == LLM else name for name in names], settings)
    if papers is not None and papers < 1:
        raise CitedynError("--papers must be 1 or more.")
    _check_folds(folds)
    documents, labels = _labelled(paths)
    return compare_rankers(names, settings, llm, documents, labels, folds, papers)


def tracer_features(*paths: PathLike, folds: int = 5, seed: int = 0) -> pd.DataFrame:
    """What each feature contributes to the random forest, as in table 2 of Zhang et al. (2024).

    Returns:
        A row for each feature, the weightiest first. `weight` is its share of the forest's fall in
        impurity, and `published` is the table's. `loss` is the mean average precision that held-out
        papers lose when the feature is shuffled among their entries, give or take `loss_error`.
    """
    _check_folds(folds)
    documents, labels = _labelled(paths)
    table = feature_contributions(documents, labels, folds, seed)
    table.attrs["notes"] = [
        "The release has no citation counts, so `citations` counts the training papers'."
    ]
    return table


def submit_tracer(
    *paths: PathLike,
    out: PathLike,
    split: str = "valid",
    model: PathLike | None = None,
    device: str = "auto",
) -> dict[str, Any]:
    """Write `{paper id: [score for b0, b1, ...]}` for a split, as the benchmark takes it.

    Entries without an analytic title score 0, since the official labels never count them. Vectors
    have the lengths of the example submission, and a paper that cannot be read gets zeros.
    """
    out = check_destination(out, [".json"])
    ranker = shipped_ranker() if model is None else load_ranker(local_path(model), device)
    release = Release(paths)
    if split not in release.splits:
        splits = " or ".join(sorted(release.splits))
        raise CitedynError(f"The release has no split {split!r}. Use --split {splits}.")
    lengths = release.examples.get(split, {})
    ids = list(dict.fromkeys([*(paper.id for paper in release.splits[split]), *lengths]))
    documents = [document for document in release.documents(ids) if document.entries]
    _tell_of_faults(release)
    if not documents:
        raise CitedynError(f"No paper of {split} has a TEI bibliography. Add the paper-xml folder.")
    scored = zip(documents, ranker.score(documents), strict=True)
    vectors = {d.name: official_vector(d, scores).round(6).tolist() for d, scores in scored}
    submission = {id_: vectors.get(id_, []) for id_ in ids}
    for id_, length in lengths.items():
        submission[id_] = (submission[id_] + [0.0] * length)[:length]
    with atomic(out) as scratch:
        scratch.write_text(json.dumps(submission), encoding="utf-8")
    unscored = len(ids) - len(vectors)
    return {"split": split, "papers": len(ids), "unscored": unscored, "file": str(out)}


def _labelled(paths: Iterable[PathLike]) -> tuple[list[Document], list[np.ndarray]]:
    release = Release(paths)
    documents, labels = labelled_papers(release)
    _tell_of_faults(release)
    return documents, labels


def _check_folds(folds: int) -> None:
    if folds < 2:
        raise CitedynError("Cross-validation needs --folds 2 or more.")


def _tell_of_faults(release: Release) -> None:
    faults = [f"Malformed: {place}" for place in release.malformed] + release.unreadable
    for fault in faults[:_MOST_NOTICES]:
        notify(fault)
    if faults:
        notify(f"Left out {len(faults):,} papers that could not be read.")
