"""A flat map of the CCM's knowledge space, for a bounded sample of a corpus."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.spatial import KDTree

from citedyn.platform.analysis.fitting import knowledge_space
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.analysis.schema import EMBEDDING
from citedyn.platform.corpus import NAMING, Corpus
from citedyn.platform.provenance import Provenance

DEFAULT_POINTS, MOST_POINTS = 5_000, 20_000

_SAVED, _VERSION = "map", 2
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # its multiples spread evenly, and the same each time
_CANDIDATES_PER_POINT = 20
_NEIGHBOURS, _STRANGERS, _STEPS = 10, 16, 250
_REPULSION = 0.6
_ROOM, _SPREADING_STEPS = 1.0, 40
_ROWS_AT_ONCE = 1_000


def knowledge_map(queries: Queries, limit: int = DEFAULT_POINTS) -> pd.DataFrame:
    """id, title, year, citations, venue, field, community, x and y of up to `limit` publications.

    x and y lie between -1 and 1. The layout is saved with the corpus until the next CCM fit.
    Raises MissingStepError without that fit; `community` is empty without statistics.
    """
    queries.require(EMBEDDING)
    results, limit = queries.results, min(limit, MOST_POINTS)
    settings = {"fit": results.published["ccm", None].made_at, "limit": limit}
    wanted = Provenance(queries.fingerprint(), settings, _VERSION)
    if results.table_provenance(_SAVED) != wanted:
        results.keep_whole_table(_SAVED, wanted, _lay_out(queries.corpus, limit))
    places, names = results.table(_SAVED).to_pandas(), [*NAMING, "citations", "venue", "field"]
    known = [*names, "community"] if "community" in results.finished else names
    described = queries.describe(list(places["id"]), known).astype({"id": str})
    return described.reindex(columns=[*names, "community"]).merge(places, on="id")


def _lay_out(corpus: Corpus, limit: int) -> pa.Table:
    """A sample of the placed works, in which the chance grows with the number of links."""
    space = knowledge_space(corpus)
    network, rows = space.selection.network, np.flatnonzero(space.placed)
    lots = (rows + 1) * _GOLDEN_RATIO % 1
    is_candidate = lots < _CANDIDATES_PER_POINT * limit / len(rows)
    rows, lots = rows[is_candidate], lots[is_candidate]
    rows = rows[np.argsort(lots / (network.citations + network.references)[rows])[:limit]]
    x, y = flatten(space.vectors[rows]).T
    return pa.table({"id": corpus.ids.take(space.selection.positions[rows]), "x": x, "y": y})


def flatten(vectors: np.ndarray) -> np.ndarray:
    """(N, 2) places for (N, K) unit vectors, which keep each near its nearest by cosine.

    As in UMAP, neighbours attract and random pairs repel under a heavy-tailed kernel. All points
    move at once, from their principal components, so it needs no compiled loop.
    """
    size = len(vectors)
    if size < 3:
        return np.eye(size, 2)
    rng = np.random.default_rng(0)
    nearest = _nearest(vectors, min(_NEIGHBOURS, size - 1))
    start = principal_plane(vectors)
    start = 3 * start / (start.std() + 1e-9) + rng.normal(0, 1e-3, start.shape)
    # A place is a complex number, which halves the work of gathering.
    place = (start[:, 0] + 1j * start[:, 1]).astype(np.complex64)
    velocity = np.zeros_like(place)
    for step in range(_STEPS):
        towards = place[nearest] - place
        pull = towards / (1 + np.abs(towards) ** 2)
        force = pull.sum(axis=0)
        np.subtract.at(force, nearest.ravel(), pull.ravel())
        away = place - place[rng.integers(size, size=(_STRANGERS, size), dtype=np.int32)]
        squared = np.abs(away) ** 2
        push = (away / ((0.05 + squared) * (1 + squared))).sum(axis=0)
        # Weak repulsion at first lets groups gather before they spread.
        force += push * (_REPULSION * len(nearest) * min(1, 0.2 + 2 * step / _STEPS))
        velocity = 0.8 * velocity + force / np.maximum(np.abs(force), 1)
        place += 0.2 * (1 - step / _STEPS) * velocity
    flat = principal_plane(np.column_stack([place.real, place.imag]))
    flat = _make_room(flat / np.abs(flat).max())
    return np.asarray(flat / np.abs(flat).max())


def _make_room(places: np.ndarray) -> np.ndarray:
    """Push overlapping points apart, or a tight group would show as one dot whatever its size."""
    room = _ROOM / np.sqrt(len(places))
    for _ in range(_SPREADING_STEPS):
        distances, others = KDTree(places).query(places, min(_NEIGHBOURS, len(places)))
        overlap = np.maximum(room - distances, 0) / (distances + 1e-12)
        push = np.einsum("nk,nkd->nd", overlap, places[:, None] - places[others])
        # Short steps keep a bursting group from scattering through its neighbours.
        places = places + 0.3 * push / np.maximum(np.hypot(*push.T) / room, 1)[:, None]
    return places


def principal_plane(vectors: np.ndarray) -> np.ndarray:
    """(N, 2) the first two principal components."""
    centred = vectors - vectors.mean(axis=0)
    return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1])


def _nearest(vectors: np.ndarray, count: int) -> np.ndarray:
    """(count, N) the nearest others of each vector."""
    found = []
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        distances = -vectors[start : start + _ROWS_AT_ONCE] @ vectors.T
        np.fill_diagonal(distances[:, start:], np.inf)
        found.append(np.argpartition(distances, count - 1)[:, :count].copy())
    return np.ascontiguousarray(np.concatenate(found).T)
