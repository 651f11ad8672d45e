"""Cross-validation by paper on the annotated part of PST-Bench."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.tracing.labels import average_precision, complete_labels, official_vector
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers import LLM, new_ranker
from citedyn.platform.tracing.rankers.base import Documents, Ranker, assign_folds
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import notify, progress

if TYPE_CHECKING:
    from citedyn.platform.tracing.rankers.llm.ranking import LanguageModel

FEWEST_PAPERS = 10

Scores = Mapping[int, np.ndarray]  # by the position of the paper


def labelled_papers(release: Release) -> tuple[list[Document], list[np.ndarray]]:
    """The annotated papers that have a bibliography, in order of id, and their complete labels."""
    titles = {p.id: [source.title for source in p.sources] for p in release.papers if p.sources}
    documents = sorted((d for d in release.documents(titles) if d.entries), key=lambda d: d.name)
    labels = [complete_labels(document, titles[document.name]) for document in documents]
    usable = sum(bool(paper.any()) for paper in labels)
    if usable < FEWEST_PAPERS:
        raise CitedynError(
            f"Only {usable} papers have both an annotated source and a TEI file that lists it, and "
            f"{FEWEST_PAPERS} are needed. Give the whole release, with its paper-xml folder."
        )
    return documents, labels


def compare_rankers(
    names: Sequence[str],
    settings: dict[str, Any],
    llm: LanguageModel | None,
    documents: Documents,
    labels: Sequence[np.ndarray],
    folds: int,
    papers: int | None,
) -> pd.DataFrame:
    """A row for each ranker, on the same folds and the same sample of so many papers."""
    seed = settings.get("seed", 0)
    sample = sample_of(len(documents), papers, seed)

    @cache
    def held_out(name: str) -> Scores:
        unfitted = partial(new_ranker, name, settings)
        scores = held_out_scores(unfitted, documents, labels, folds, seed)
        return {paper: scores[paper] for paper in sample}

    rows = []
    for name in names:
        started = time.perf_counter()
        if llm and name == LLM:
            scores = asked_scores(llm, documents, held_out("default"))
            more = paired_gain(documents, labels, scores, held_out("default"))
            more |= {"failed_replies": llm.failed, "unscored": len(sample) - len(scores)}
        else:
            scores, more = held_out(name), {}
        summary = summarise(documents, labels, scores) | more
        rows.append({"ranker": name, **summary, "seconds": time.perf_counter() - started})
    return pd.DataFrame(rows)


def held_out_scores(
    unfitted: Callable[[], Ranker],
    documents: Documents,
    labels: Sequence[np.ndarray],
    folds: int = 5,
    seed: int = 0,
) -> list[np.ndarray]:
    """Each paper's scores from a ranker that was fitted to the other folds alone."""
    fold_of = assign_folds(len(documents), folds, seed)
    scores: dict[int, np.ndarray] = {}
    with progress("Cross-validating", folds) as advance:
        for fold in np.unique(fold_of):
            held = [paper for paper, own in enumerate(fold_of) if own == fold]
            kept = [paper for paper, own in enumerate(fold_of) if own != fold]
            ranker = unfitted().fit([documents[i] for i in kept], [labels[i] for i in kept])
            scores.update(zip(held, ranker.score([documents[i] for i in held]), strict=True))
            advance(1)
    return [scores[paper] for paper in range(len(documents))]


def sample_of(size: int, papers: int | None, seed: int) -> list[int]:
    """A larger sample holds each smaller one, so that cached replies serve again."""
    order = np.random.default_rng(seed).permutation(size)
    return sorted(order[:papers].tolist())


def asked_scores(model: LanguageModel, documents: Documents, default: Scores) -> Scores:
    """A language model's scores for the papers of `default`, less those that it failed on."""
    scores = {}
    with progress("Asking the model", len(default)) as advance:
        for paper, own in default.items():
            try:
                scores[paper], _ = model.score(documents[paper], own)
            except CitedynError as error:
                if model.gave_up:
                    raise CitedynError(f"{error}\n{model.tally}") from None
                notify(str(error))
            advance(1)
    if not scores:
        raise CitedynError(f"No paper was scored. {model.tally}")
    notify(model.tally)
    return scores


def summarise(
    documents: Documents, labels: Sequence[np.ndarray], scores: Scores
) -> dict[str, float]:
    """Mean average precision under both label rules, over the papers with a source under each.

    `reserved` is every third paper: the default ranker was designed on the other two thirds.
    """
    summary: dict[str, float] = {"papers": len(scores)}
    for rule, values in _precisions(documents, labels, scores).items():
        summary[str(rule)] = values.mean()
        summary[f"{rule}_papers"] = values.count()
        summary[f"{rule}_error"] = values.sem()
        summary[f"{rule}_reserved"] = values[values.index % 3 == 0].mean()
    errors = np.concatenate([own - labels[paper] for paper, own in scores.items()])
    return summary | {"brier": float(np.mean(errors**2))}


def paired_gain(
    documents: Documents, labels: Sequence[np.ndarray], scores: Scores, default: Scores
) -> dict[str, float]:
    """Under complete labels and on the papers of `scores`: the default's score, and the gain."""
    same = {paper: default[paper] for paper in scores}
    ours, theirs = (_precisions(documents, labels, own)["complete"] for own in (scores, same))
    gain = ours - theirs
    return {"default": theirs.mean(), "gain": gain.mean(), "gain_error": gain.sem()}


def _precisions(documents: Documents, labels: Sequence[np.ndarray], scores: Scores) -> pd.DataFrame:
    rows = [
        {
            "complete": average_precision(labels[paper], own),
            "official": average_precision(
                official_vector(documents[paper], labels[paper]),
                official_vector(documents[paper], own),
            ),
        }
        for paper, own in scores.items()
    ]
    return pd.DataFrame(rows, index=list(scores))
