"""Citations against those of like publications: the same year, and the same field or topic."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from citedyn.deferred import np, pa, pd
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus

NO_FIELD = -1
LEAST_PEERS = 10  # fewer have no top tenth, and a mean that is mostly the work itself
_TOP = 0.1


class Standing(NamedTuple):
    """(N,) `ratio` of citations to the peers' mean, and how far each is in their `top` tenth."""

    ratio: np.ndarray
    top: np.ndarray


def standing(citations: np.ndarray, years: np.ndarray, fields: np.ndarray) -> Standing:
    """Peers are the works of one year and field, or of the whole year where those are too few.

    Works that tie at the edge of the top tenth share what is left of it (Waltman and Schreiber
    2013), so that it is exactly a tenth. Where no peer is cited, both values are NaN.

    >>> found = standing(np.array([0, 0, 3, 3, 3]), np.zeros(5, int), np.full(5, NO_FIELD))
    >>> found.ratio.round(2).tolist(), found.top.round(2).tolist()
    ([0.0, 0.0, 1.67, 1.67, 1.67], [0.0, 0.0, 0.17, 0.17, 0.17])
    """
    from citedyn.platform.network import pair

    cell = pd.factorize(pair(years, fields + 1))[0]
    has_peers = (fields != NO_FIELD) & (np.bincount(cell)[cell] >= LEAST_PEERS)
    in_field, in_year = _among(citations, cell), _among(citations, pd.factorize(years)[0])
    return Standing(*np.where(has_peers, in_field, in_year))


def fields_of(corpus: Corpus, find_topics: Callable[[], pa.Array]) -> np.ndarray:
    """(N,) a number for the field of each of the corpus's works, or else for its topic."""
    from citedyn.platform.groups.base import encoded
    from citedyn.platform.groups.spellings import by_id_or_name

    named = by_id_or_name(corpus.texts(["field"])["field"])
    numbers, distinct = encoded(named.id)
    fields = np.full(len(corpus), NO_FIELD)
    fields[named.publication] = numbers
    if (fields == NO_FIELD).any():
        topics = find_topics()
        has_topic = np.flatnonzero(np.asarray(topics.is_valid()) & (fields == NO_FIELD))
        fields[has_topic] = len(distinct) + encoded(topics.take(has_topic))[0]
    return fields


def _among(citations: np.ndarray, cell: np.ndarray) -> Standing:
    from citedyn.platform.network import pair

    sizes, totals = np.bincount(cell), np.bincount(cell, citations)
    mean = np.where(totals > 0, totals / sizes, np.nan)[cell]
    counts, tie, tied = np.unique(pair(cell, citations), return_inverse=True, return_counts=True)
    of = counts >> 32
    above = np.cumsum(sizes)[of] - np.cumsum(tied)
    top = np.clip((_TOP * sizes[of] - above) / tied, 0, 1)[tie]
    return Standing(citations / mean, np.where(np.isnan(mean), np.nan, top))


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    selection, rows = measuring.selection, measuring.selection.positions
    citations = measuring.corpus.citation_counts[rows]
    fields = fields_of(measuring.corpus, lambda: measuring.topics)[rows]
    return {"normalised_citations": standing(citations, selection.network.years, fields).ratio}


MEASURE = Measure(
    [
        Property(
            "normalised_citations",
            float,
            "Citations over the mean of its year and field, or topic",
        )
    ],
    _compute,
    columns=["field"],
)
