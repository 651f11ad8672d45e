"""What each feature contributes to the random forest: table 2 of Zhang et al. (2024)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from citedyn.platform.tracing.labels import average_precision
from citedyn.platform.tracing.rankers.base import Documents, assign_folds, by_document
from citedyn.platform.tracing.rankers.statistical import FOREST_FEATURES, FOREST_SETTINGS, Forest
from citedyn.platform.tracing.rankers.trees import grow_booster
from citedyn.progress import progress

# The table's weights, under our names. It has the reciprocal of `entries`, which splits alike.
_PUBLISHED = {
    "citations": 0.48,
    "entries": 0.26,
    "share_of_mentions": 0.17,
    "near_signal_words": 0.02,
    "shared_authors": 0.02,
}


def feature_contributions(
    documents: Documents, labels: Sequence[np.ndarray], folds: int, seed: int
) -> pd.DataFrame:
    """Impurity favours features with many values, so the loss on held-out papers is given too."""
    fold_of = assign_folds(len(documents), folds, seed)
    gains, losses = np.zeros(len(FOREST_FEATURES)), []
    with progress("Cross-validating", folds) as advance:
        for fold in np.unique(fold_of):
            gain, loss = _in_one_fold(documents, labels, fold_of == fold, seed)
            gains += gain
            losses.append(loss)
            advance(1)
    by_paper = pd.DataFrame(np.vstack(losses))
    table = pd.DataFrame(
        {
            "feature": FOREST_FEATURES,
            "weight": gains / (gains.sum() or 1),
            "published": [_PUBLISHED.get(name, np.nan) for name in FOREST_FEATURES],
            "loss": by_paper.mean(),
            "loss_error": by_paper.sem(),
        }
    )
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def _in_one_fold(
    documents: Documents, labels: Sequence[np.ndarray], is_held: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """(features,) falls in impurity, and (held papers, features) losses of average precision."""
    forest, random = Forest(seed=seed), np.random.default_rng(seed)
    kept, held = np.flatnonzero(~is_held).tolist(), np.flatnonzero(is_held).tolist()
    training = forest.training_table([documents[paper] for paper in kept])
    truth = np.concatenate([labels[paper] for paper in kept])
    booster = grow_booster(training, truth, forest.trees, seed, **FOREST_SETTINGS)

    papers = [documents[paper] for paper in held]
    tables = [forest.table(paper, counted=False) for paper in papers]
    table = np.vstack(tables)
    shuffled = np.vstack([random.permutation(rows) for rows in tables])

    def precisions(rows: np.ndarray) -> np.ndarray:
        scores = by_document(booster.predict(rows, num_threads=1), papers)
        return np.array(
            [average_precision(labels[p], s) for p, s in zip(held, scores, strict=True)]
        )

    intact = precisions(table)
    one_at_a_time = np.eye(len(FOREST_FEATURES), dtype=bool)
    losses = [intact - precisions(np.where(column, shuffled, table)) for column in one_at_a_time]
    return booster.feature_importance("gain"), np.column_stack(losses)
