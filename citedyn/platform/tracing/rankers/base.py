"""The interface that every ranker shares."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from citedyn.platform.tracing.tei.document import Document

Documents = Sequence[Document]


@dataclass(kw_only=True, eq=False)
class Ranker(ABC):
    """Settings go in the constructor; all that `fit` learns goes in `arrays`.

    `score` is given documents alone, so the labels of a scored paper have no way in.
    """

    name: ClassVar[str]

    seed: int = 0
    device: str = "auto"
    arrays: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @property
    def settings(self) -> dict[str, Any]:
        names = (setting.name for setting in fields(self) if setting.init)
        return {name: getattr(self, name) for name in names if name != "device"}

    def fit(self, documents: Documents, labels: Sequence[np.ndarray]) -> Self:
        """Learn from papers, each with (entries,) booleans that mark its sources."""
        return self

    @abstractmethod
    def score(self, documents: Documents) -> list[np.ndarray]:
        """For each paper, (entries,) scores from 0 to 1."""


def by_document(values: np.ndarray, documents: Documents) -> list[np.ndarray]:
    """Cut a row for each entry of all the documents into an array for each document."""
    return np.split(values, np.cumsum([len(document.entries) for document in documents]))[:-1]


def assign_folds(size: int, folds: int, seed: int) -> np.ndarray:
    """(size,) the fold of each paper."""
    return np.random.default_rng(seed).permutation(size) % folds
