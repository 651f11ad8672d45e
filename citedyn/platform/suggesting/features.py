"""What the ranker sees of each work near a reference list.

All of it is local, and mostly in shares, so that one set of weights serves any corpus.
"""

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from citedyn.platform.metadata import UNDATED
from citedyn.platform.suggesting.neighbourhood import Neighbourhood

SHORT_LIST = 5  # added to a list's length, so that a list of one is no perfect match
_RECENT_YEARS = (1, 3, 10)
_TITLE_CHARACTERS = 200
_STEM_LETTERS = 6
_TINY = 1e-9


def describe(near: Neighbourhood) -> np.ndarray:
    """(L, F)."""
    snapshot, works = near.snapshot, near.works
    citations, lengths = snapshot.citation_counts(works), snapshot.index.lengths[works]
    ages, memory = _ages(near)
    recent = [
        citations - snapshot.citation_counts(works, snapshot.present - years)
        for years in _RECENT_YEARS
    ]
    columns = [
        near.is_given,
        works >= snapshot.index.publications,
        *np.log1p([citations, lengths, *recent, citations / (ages + 1)]),
        *np.log1p(1000 * near.visits),
        *_timing(near, ages, memory),
        *_direct_links(near, citations, lengths, ages / memory),
        *_similar_lists(near, citations, lengths, ages, memory),
        *_cocitation(near, citations),
        *_titles(near),
        *np.log([near.is_given.sum(), memory, 1 + citations[near.is_given].mean()]),
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)


def _ages(near: Neighbourhood) -> tuple[np.ndarray, float]:
    """(L,) ages, and how many years back the citations among these works usually reach.

    An undated work counts as being as old as the others usually are.
    """
    years = near.snapshot.index.years[near.works]
    dated, ages = years != UNDATED, (near.snapshot.present - years.astype(float)).clip(min=0)
    ages[~dated] = np.median(ages[dated]) if dated.any() else 0
    lags = ages[near.cites.indices] - np.repeat(ages, np.diff(near.cites.indptr))
    return ages, float(np.expm1(np.log1p(lags.clip(min=0)).sum() / max(len(lags), 1))) + 0.5


def _timing(near: Neighbourhood, ages: np.ndarray, memory: float) -> list[np.ndarray]:
    given, logs = np.sort(ages[near.is_given]), np.log1p(ages)
    younger, not_older = (np.searchsorted(given, ages, side) for side in ("left", "right"))
    return [
        logs,
        ages == 0,
        np.log1p(ages / memory),
        logs - logs[near.is_given].mean(),
        logs - np.log1p(given[0]),
        younger / len(given),
        (not_older - younger) / len(given),
    ]


def _direct_links(
    near: Neighbourhood, citations: np.ndarray, lengths: np.ndarray, staleness: np.ndarray
) -> list[np.ndarray]:
    """Citing the references, being cited by them, and citing what they cite."""
    cites, given = near.cites, near.is_given.astype(np.float32)
    rarity, brevity = 1 / np.sqrt(1 + citations), 1 / np.sqrt(SHORT_LIST + lengths)
    citing = cites @ np.column_stack([given, given * rarity])
    cited = cites.T @ np.column_stack([given, given * brevity, given * np.exp(-staleness)])
    coupling = brevity * (cites @ (cited[:, 1] * rarity))
    shares = [citing[:, 1] * brevity, cited[:, 1], cited[:, 2], coupling]
    return [*np.log1p([citing[:, 0], cited[:, 0]]), *map(_relative, shares)]


def _similar_lists(
    near: Neighbourhood, citations: np.ndarray, lengths: np.ndarray, ages: np.ndarray, memory: float
) -> list[np.ndarray]:
    """The share of similar publications that cite a work, among all and among those that could."""
    cites, rarity = near.cites, (1 + citations) ** -0.3
    brevity, freshness = 1 / np.sqrt(SHORT_LIST + lengths), np.exp(-ages / memory)
    wanted = near.is_given * rarity
    similarity = (cites @ wanted + wanted) * brevity
    # A second round takes what those publications cite as part of the list.
    likely = cites.T @ (similarity**2 * freshness) + similarity**2 * freshness
    wanted = np.maximum(wanted, likely / (likely.max() + _TINY) * rarity)
    wider = (cites @ wanted + wanted) * brevity
    votes = np.column_stack(
        [
            similarity,
            similarity**3,
            similarity * freshness,
            similarity**2 * freshness,
            similarity**2 * freshness**3,
            wider**2,
            wider**3 * freshness,
        ]
    )
    votes /= votes.sum(axis=0) + _TINY
    shares, order = cites.T @ votes, np.argsort(ages, kind="stable")
    since = np.vstack([np.zeros(votes.shape[1]), votes[order].cumsum(axis=0)])
    could = sum(since[np.searchsorted(ages[order], ages, side)] for side in ("left", "right")) / 2
    return [
        *np.log1p(100 * shares.T),
        *np.log1p(100 * shares / (could + 0.03)).T[[0, 1, 3, 6]],
        *np.log1p(100 * votes.T[[1, 3, 6]]),
        np.log1p(cites.T @ (similarity > 0)) - np.log1p(citations),
        np.log1p(10 * similarity),
    ]


def _cocitation(near: Neighbourhood, citations: np.ndarray) -> list[np.ndarray]:
    given = np.flatnonzero(near.is_given)
    together = near.cites.T @ near.cites[:, given].toarray()
    together[given, np.arange(len(given))] = 0
    of_reference, of_work = together / (citations[given] + 2), together / (citations[:, None] + 2)
    cosine = np.sqrt(of_reference * of_work)
    return [
        (together > 0).mean(axis=1),
        np.log1p(together.sum(axis=1)),
        of_reference.max(axis=1),
        of_work.max(axis=1),
        cosine.max(axis=1),
        np.log1p(100 * of_reference.mean(axis=1)),
        np.log1p(100 * cosine.mean(axis=1)),
    ]


def _titles(near: Neighbourhood) -> list[np.ndarray]:
    """Cosines with the references' titles. A word counts by how rare it is nearby."""
    titles = near.snapshot.index.titles.take(near.works).fill_null("")
    plain = pc.utf8_lower(pc.utf8_slice_codeunits(titles, 0, _TITLE_CHARACTERS))
    split = pc.utf8_split_whitespace(pc.replace_substring(plain, "-", " "))
    stems = pc.utf8_slice_codeunits(pc.utf8_trim(split.flatten(), ".,:;?()\"'"), 0, _STEM_LETTERS)
    word, starts = stems.dictionary_encode().indices.to_numpy(), split.offsets.to_numpy()
    row = np.repeat(np.arange(len(titles)), np.diff(starts))
    weight = np.log(len(titles) / np.bincount(word)[word]).clip(min=0)
    weight *= pc.binary_length(stems).to_numpy() > 1
    weight /= np.sqrt(np.bincount(row, weight**2) + _TINY)[row]
    words = csr_array((weight, word, starts))
    given = np.flatnonzero(near.is_given)
    cosines = words @ words[given].toarray().T
    cosines[given, np.arange(len(given))] = 0
    return [cosines.max(axis=1), np.log1p(30 * cosines.mean(axis=1)), words.sum(axis=1) > 0]


def _relative(values: np.ndarray) -> np.ndarray:
    return np.log1p(20 * values / (values.max() + _TINY))
