"""Changes to the default ranker, each against it on the same folds. None is shipped."""

from collections.abc import Sequence
from functools import partial
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from scipy.spatial.distance import pdist
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_approximation import Nystroem

from benchmarks.tracing import ARCHIVE
from citedyn.platform.tracing.evaluation import held_out_scores, labelled_papers, paired_gain
from citedyn.platform.tracing.features.similarity import unit_rows
from citedyn.platform.tracing.features.table import Description, describe
from citedyn.platform.tracing.labels import complete_labels
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers.base import Documents, by_document
from citedyn.platform.tracing.rankers.listwise import fit_listwise
from citedyn.platform.tracing.rankers.stacked import Stacked

Labels = Sequence[np.ndarray]


class Default(Stacked):
    """Without the calibration, which changes no order and takes three quarters of the time."""

    def fit(self, documents: Documents, labels: Labels) -> Self:
        self._fit_blend([describe(d) for d in documents], np.concatenate(labels))
        return self

    def score(self, documents: Documents) -> list[np.ndarray]:
        return by_document(self._evidence([describe(d) for d in documents])[:, 0], documents)


class WithRuleLabels(Default):
    def __init__(self, documents: Documents, labels: Labels) -> None:
        super().__init__()
        self.documents, self.labels = documents, labels

    def fit(self, documents: Documents, labels: Labels) -> Self:
        return super().fit([*documents, *self.documents], [*labels, *self.labels])


class WithGraph(Default):
    """What the other training papers make of a work, by their coupling with this one."""

    def fit(self, documents: Documents, labels: Labels) -> Self:
        self.papers = [describe(d) for d in documents]
        self.works = np.setdiff1d(np.concatenate([p.works for p in self.papers]), [0])
        prominence = [paper.features["sentences_shared"] for paper in self.papers]
        self.cites = self._matrix(self.papers, [np.ones(len(own)) for own in labels]).sign()
        self.dwells, self.sources = (self._matrix(self.papers, v) for v in (prominence, labels))
        self.rarity = np.log(len(documents) / (1 + self.cites.sum(axis=0)))
        self.profiles = self._profiles(self.papers)
        return super().fit(documents, labels)

    def _matrix(self, papers: list[Description], values: Labels) -> csr_array:
        """(papers, works) a value for each entry that is a known work."""
        works = np.concatenate([paper.works for paper in papers])
        rows = np.repeat(np.arange(len(papers)), [len(paper.works) for paper in papers])
        at = np.searchsorted(self.works, works).clip(max=len(self.works) - 1)
        known = np.concatenate(values) * (self.works[at] == works).astype(float)
        return csr_array((known, (rows, at)), shape=(len(papers), len(self.works)))

    def _profiles(self, papers: list[Description]) -> csr_array:
        weights = [0.5 + paper.features["sentences_shared"] for paper in papers]
        return unit_rows(self._matrix(papers, weights) * self.rarity)

    def _tables(self, described: list[Description], counted: bool) -> list[np.ndarray]:
        couplings = (self._profiles(described) @ self.profiles.T).toarray()
        tables = []
        for at, table in enumerate(super()._tables(described, counted)):
            paper, others = described[at], np.arange(len(self.papers)) != (at if counted else -1)
            columns = np.searchsorted(self.works, paper.works).clip(max=len(self.works) - 1)
            kept = np.outer(others, self.works[columns] == paper.works)
            cites, dwells, sources = (
                matrix[:, columns].toarray() * kept
                for matrix in (self.cites, self.dwells, self.sources)
            )
            cocited = cites.T @ cites / np.sqrt(np.outer(*[cites.sum(axis=0) + 1] * 2))
            np.fill_diagonal(cocited, 0)
            weight = paper.features["mentions_shared"]
            new = [
                np.log1p(sources.sum(axis=0)),
                cocited @ weight / max(weight.sum(), 1),
                *(np.log1p(5 * couplings[at] @ matrix) for matrix in (cites, dwells, sources)),
            ]
            tables.append(np.column_stack([table[:, :-2], *new, table[:, -2:]]))
        return tables


class Averaged(Default):
    """The default's two models, a listwise model with a Gaussian kernel, and randomised trees."""

    def fit(self, documents: Documents, labels: Labels) -> Self:
        super().fit(documents, labels)
        design, table = self._inputs(documents, counted=True)
        truth = np.concatenate(labels)
        paper = np.repeat(np.arange(len(labels)), [len(own) for own in labels])
        gamma = 1 / np.median(pdist(table[truth], "sqeuclidean"))
        self.kernel = Nystroem(gamma=gamma, n_components=truth.sum()).fit(table[truth])
        wide = self._widened(design, table)
        penalties = np.full(wide.shape[1], self.word_penalty)
        penalties[: len(self.arrays["scale"])] = 2 * self.feature_penalty
        self.weights = fit_listwise(wide, truth, paper, penalties)
        self.forest = ExtraTreesRegressor(min_samples_leaf=4, max_features=0.08, random_state=0)
        self.forest.fit(table, truth)
        return self

    def score(self, documents: Documents) -> list[np.ndarray]:
        design, table = self._inputs(documents, counted=False)
        kernel = self._widened(design, table) @ self.weights
        forest = np.log(self.forest.predict(table) + 0.005)
        both = np.concatenate(super().score(documents))
        return by_document(2 * both + kernel + forest, documents)

    def _inputs(self, documents: Documents, counted: bool) -> tuple[csr_array, np.ndarray]:
        described = [describe(d) for d in documents]
        relative = self._relative(self._tables(described, counted))
        table = (relative * self.arrays["scale"])[:, described[0].details.shape[1] :]
        return self._design(described, relative), table.clip(-4, 6)

    def _widened(self, design: csr_array, table: np.ndarray) -> csr_array:
        return hstack([design, csr_array(2 * self.kernel.transform(table))], format="csr")


def compare(documents: Documents, labels: Labels, ruled: Documents, rules: Labels) -> pd.DataFrame:
    default = dict(enumerate(held_out_scores(Default, documents, labels)))
    variants = {
        "rule labels": partial(WithRuleLabels, ruled, rules),
        "graph features": WithGraph,
        "four models": Averaged,
    }
    rows = {}
    for name, new in variants.items():
        scores = list(enumerate(held_out_scores(new, documents, labels)))
        for papers, own in (("all", scores), ("reserved", scores[::3])):
            rows[name, papers] = paired_gain(documents, labels, dict(own), default)
    return pd.DataFrame(rows).T


def main() -> None:
    release = Release([ARCHIVE])
    titles = {paper: list(own.values()) for paper, own in release.rule_sources.items()}
    ruled = sorted((d for d in release.documents(titles) if d.entries), key=lambda d: d.name)
    rules = [complete_labels(document, titles[document.name]) for document in ruled]
    print(compare(*labelled_papers(release), ruled, rules).round(3))


if __name__ == "__main__":
    main()
