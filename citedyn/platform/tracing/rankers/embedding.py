"""Rankers by the cosine between a paper and its reference, in an embedding of the citation graph.

The graph joins the training papers and the scored ones, from their bibliographies alone, with
works matched by title. It holds nothing from the annotations.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.network import Network
from citedyn.platform.tracing.rankers import factorisation
from citedyn.platform.tracing.rankers.base import Documents, Ranker, by_document
from citedyn.platform.tracing.tei.matching import title_hash

_CITING, _CITED, _CITING_YEAR, _CITED_YEAR = range(4)
_YEAR_OF_UNDATED = 2000


@dataclass(kw_only=True, eq=False)
class Embedding(Ranker):
    dimensions: int = 128

    def fit(self, documents: Documents, labels: Sequence[np.ndarray]) -> Self:
        self.arrays = {"citations": _citations(documents)}
        return self

    def score(self, documents: Documents) -> list[np.ndarray]:
        scored = _citations(documents)
        citations = np.vstack([scored, self.arrays["citations"]])
        works, ends = np.unique(citations[:, [_CITING, _CITED]], return_inverse=True)
        years = np.zeros(len(works), dtype=int)
        years[ends[:, _CITED]] = citations[:, _CITED_YEAR]
        years[ends[:, _CITING]] = citations[:, _CITING_YEAR]
        vectors = self._embed(ends[:, _CITING], ends[:, _CITED], years)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        cosines = vectors[ends[: len(scored)]].prod(axis=1).sum(axis=1)
        return by_document(((1 + cosines) / 2).clip(0, 1).astype(float), documents)

    @abstractmethod
    def _embed(self, citing: np.ndarray, cited: np.ndarray, years: np.ndarray) -> np.ndarray:
        """(N, K) from (E,) ends and (N,) years."""


class Factorised(Embedding):
    """Embeds with the function of its own name."""

    def _embed(self, citing: np.ndarray, cited: np.ndarray, years: np.ndarray) -> np.ndarray:
        ones = np.ones(len(citing), dtype=np.float32)
        directed = csr_array((ones, (citing, cited)), shape=(len(years), len(years)))
        method = getattr(factorisation, self.name)
        return np.asarray(method((directed + directed.T).sign(), self.dimensions, self.seed))


class Line(Factorised):
    name = "line"


class ProNE(Factorised):
    name = "prone"


class NetSMF(Factorised):
    name = "netsmf"


class CommunityModel(Embedding):
    name = "ccm"

    def _embed(self, citing: np.ndarray, cited: np.ndarray, years: np.ndarray) -> np.ndarray:
        from citedyn.platform.models import model_class

        order = np.argsort(years, kind="stable")
        position = np.argsort(order)
        corpus = Network.from_edges(years[order], position[citing], position[cited])
        settings = {"dimensions": self.dimensions, "seed": self.seed, "device": self.device}
        model = model_class("ccm")(**settings).fit(corpus)  # type: ignore[arg-type]
        return np.asarray(model.arrays["ccm_embedding"][position], dtype=np.float32)


def _citations(documents: Documents) -> np.ndarray:
    """(entries, 4) both works and both years. A paper is as recent as its newest reference."""
    rows = []
    for document in documents:
        citing = _work(document.title, document.name)
        year = max(entry.year or _YEAR_OF_UNDATED for entry in document.entries)
        for entry in document.entries:
            cited = _work(entry.title, f"{document.name} {entry.key}")
            rows.append((citing, cited, year, entry.year or _YEAR_OF_UNDATED))
    return np.array(rows, dtype=np.int64)


def _work(title: str, place: str) -> int:
    """A work without a usable title is matched to no other."""
    return title_hash(title) or crc32(place.encode(errors="replace"))
