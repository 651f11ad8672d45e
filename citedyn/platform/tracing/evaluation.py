"""Cross-validation by paper on the annotated part of PST-Bench."""

from collections.abc import Callable, Sequence

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.tracing.labels import average_precision, complete_labels, official_vector
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers.base import Documents, Ranker, assign_folds
from citedyn.platform.tracing.tei.document import Document
from citedyn.progress import progress

FEWEST_PAPERS = 10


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


def held_out_scores(
    new_ranker: Callable[[], Ranker],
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
            ranker = new_ranker().fit([documents[i] for i in kept], [labels[i] for i in kept])
            scores.update(zip(held, ranker.score([documents[i] for i in held]), strict=True))
            advance(1)
    return [scores[paper] for paper in range(len(documents))]


def summarise(
    documents: Documents, labels: Sequence[np.ndarray], scores: Sequence[np.ndarray]
) -> dict[str, float]:
    """Mean average precision under both label rules, over the papers with a source under each.

    `reserved` is every third paper: the default ranker was designed on the other two thirds.
    """
    papers = list(zip(documents, labels, scores, strict=True))
    precisions = {
        "complete": [average_precision(truth, score) for _, truth, score in papers],
        "official": [
            average_precision(official_vector(document, truth), official_vector(document, score))
            for document, truth, score in papers
        ],
    }
    summary = {}
    for rule, values in precisions.items():
        summary[rule] = float(np.nanmean(values))
        summary[f"{rule}_papers"] = int(np.isfinite(values).sum())
        summary[f"{rule}_error"] = float(np.nanstd(values) / np.sqrt(np.isfinite(values).sum()))
        summary[f"{rule}_reserved"] = float(np.nanmean(values[::3]))
    errors = np.concatenate(scores) - np.concatenate(labels)
    return summary | {"brier": float(np.mean(errors**2))}
