"""The statistical rankers of Zhang et al. (2024, section 5.1), and the count of mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from citedyn.platform.tracing.features.cues import SECTIONS, SIGNAL_WORDS
from citedyn.platform.tracing.features.renown import learn_renown, renown_features
from citedyn.platform.tracing.features.table import describe
from citedyn.platform.tracing.rankers.base import Documents, Ranker
from citedyn.platform.tracing.rankers.trees import grow_trees, leaf_values
from citedyn.platform.tracing.tei.document import Document

# Characters on each side of a mention in which signal words count as near it.
_SIGNAL_REACH = 100
_DESCRIBED = (
    *("mentions", "entries", "earliness", "shared_authors", "title_words_like_abstract"),
    *(f"in_{section}" for section in SECTIONS),
)
FOREST_FEATURES = (*_DESCRIBED, "citations", "share_of_mentions", "near_signal_words")
FOREST_SETTINGS = {
    "boosting": "rf",
    "objective": "regression",
    "num_leaves": 64,
    "min_data_in_leaf": 20,
    "bagging_freq": 1,
    "bagging_fraction": 0.632,
    "feature_fraction_bynode": 0.3,
}


@dataclass(kw_only=True, eq=False)
class MentionCount(Ranker):
    """An entry's share of the paper's mentions."""

    name = "mentions"

    def score(self, documents: Documents) -> list[np.ndarray]:
        return [_share_of_mentions(document) for document in documents]


@dataclass(kw_only=True, eq=False)
class SignalWords(Ranker):
    """1 for an entry that is mentioned near "inspired by" or "motivated by", and otherwise 0."""

    name = "rule"

    def score(self, documents: Documents) -> list[np.ndarray]:
        return [_near_signal_words(document) for document in documents]


@dataclass(kw_only=True, eq=False)
class Forest(Ranker):
    """A random forest on counts, position, author overlap and similarity (Valenzuela et al. 2015).

    A reference's citations are those from the training papers.
    """

    name = "forest"

    trees: int = 100

    def fit(self, documents: Documents, labels: Sequence[np.ndarray]) -> Self:
        table = self.training_table(documents)
        self.arrays |= grow_trees(
            table, np.concatenate(labels), self.trees, self.seed, **FOREST_SETTINGS
        )
        return self

    def score(self, documents: Documents) -> list[np.ndarray]:
        votes = (leaf_values(self.arrays, self.table(d, counted=False)) for d in documents)
        return [vote.mean(axis=1).clip(0, 1) for vote in votes]

    def training_table(self, documents: Documents) -> np.ndarray:
        """Count the citations of these papers, and give a row for each of their entries."""
        self.arrays = learn_renown([describe(document) for document in documents])
        return np.vstack([self.table(document, counted=True) for document in documents])

    def table(self, document: Document, counted: bool) -> np.ndarray:
        """(entries, FOREST_FEATURES). counted: whether the paper is one of the training papers."""
        described = describe(document)
        return np.column_stack(
            [
                *(described.features[name] for name in _DESCRIBED),
                renown_features(self.arrays, described, counted)[:, 0],
                _share_of_mentions(document),
                _near_signal_words(document),
            ]
        )


def _share_of_mentions(document: Document) -> np.ndarray:
    entries = np.array([mention.entry for mention in document.mentions], dtype=int)
    return np.bincount(entries, minlength=len(document.entries)) / max(len(entries), 1)


def _near_signal_words(document: Document) -> np.ndarray:
    near = np.zeros(len(document.entries))
    for entry, paragraph, start, end in document.mentions:
        text = document.paragraphs[paragraph].text
        if SIGNAL_WORDS.search(text, max(start - _SIGNAL_REACH, 0), end + _SIGNAL_REACH):
            near[entry] = 1
    return near
