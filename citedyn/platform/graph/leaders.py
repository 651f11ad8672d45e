"""The publications that lead each ranking in each year, noted when a large corpus gets a result.

A ranking then reads a few nodes in place of all. The note holds as long as its result does, and
whoever uses it compares its values with those on the nodes.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from citedyn.deferred import np, pa
from citedyn.files import atomic
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.schema import DERIVED, METHOD_OF, RANKED
from citedyn.platform.properties import reliability_flag
from citedyn.platform.provenance import digest
from citedyn.platform.results import Results

if TYPE_CHECKING:
    from citedyn.platform.graph.stored import StoredCorpus

BEAUTIES = "beauties"
# For each ranking, the property that it goes by, and any that a work must have to be in it.
RANKINGS = {
    name: (name, reliability_flag(name)) if DERIVED[name].evidence else (name,) for name in RANKED
} | {BEAUTIES: ("beauty", "awakening_year")}
FEWEST_PUBLICATIONS = 5_000  # fewer are all read in 20 ms
# Below this, each year's leaders would be most of the corpus, so only the overall ones are noted.
FEWEST_BY_YEAR = 50_000
KEPT = 250  # of each year: more than a page of the explorer shows
FOLDER = "leaders"


def note_leaders(
    stored: StoredCorpus, results: Results, nodes: np.ndarray, values: Mapping[str, pa.Array]
) -> None:
    """For the rankings that these values, which have just been published, decide alone."""
    rankings = {name: needs for name, needs in RANKINGS.items() if {*needs} <= values.keys()}
    if len(nodes) < FEWEST_PUBLICATIONS or not rankings:
        return
    is_by_year = len(nodes) >= FEWEST_BY_YEAR
    years = list(_years(stored, nodes)) if is_by_year else [(0, len(nodes))]
    for ranking, (by, *needs) in rankings.items():
        scores = values[by].to_numpy(zero_copy_only=False).astype(float)
        for column in map(values.__getitem__, needs):
            scores[~np.asarray(column.cast(pa.bool_()).fill_null(False))] = np.nan
        best = np.concatenate([start + _highest(scores[start:stop]) for start, stop in years])
        best = best[np.argsort(-scores[best], kind="stable")]
        ids, dated = _read(stored, nodes[best], "id", "year")
        note = {"of": _origin(results, ranking), "ids": ids, "years": dated, "by_year": is_by_year}
        with suppress(OSError):  # without room for it, the ranking reads every node
            _path(stored, ranking).parent.mkdir(parents=True, exist_ok=True)
            with atomic(_path(stored, ranking)) as scratch:
                scratch.write_text(json.dumps(note | {"values": scores[best].tolist()}))


def noted_leaders(
    stored: StoredCorpus,
    results: Results,
    ranking: str,
    years: Period,
    exclude: Sequence[str],
    limit: int,
) -> dict[str, float] | None:
    """The ranking's ids and values, in order. None if all nodes have to be read."""
    if ranking not in RANKINGS or limit + len(exclude) > KEPT:
        return None
    try:
        note = json.loads(_path(stored, ranking).read_bytes())
        if note["of"] != _origin(results, ranking) or not (note["by_year"] or years == Period()):
            return None
        rows = zip(note["ids"], note["years"], note["values"], strict=True)
        dated = ((id_, value) for id_, year, value in rows if years.has(year))
        return dict(islice((row for row in dated if row[0] not in exclude), limit))
    except (OSError, KeyError, TypeError, ValueError):
        return None


def forget_leaders(stored: StoredCorpus, edit: str) -> None:
    """Of the rankings whose properties an edit names, since it may raise another work's."""
    for ranking, needs in RANKINGS.items():
        if any(name in edit for name in needs):
            _path(stored, ranking).unlink(missing_ok=True)


def origin_of(results: Results, methods: Sequence[str]) -> str:
    """It changes when any of these results is made again, or goes out of date."""
    made = map(results.current, methods)
    return digest(*(f"{r.made_at} {r.provenance.key}" if r else "" for r in made))


def _highest(scores: np.ndarray) -> np.ndarray:
    """Ascending positions that include the KEPT highest; of equals, the earlier."""
    among = np.flatnonzero(~np.isnan(scores))
    if len(among) <= KEPT:
        return among
    least = np.partition(scores[among], -KEPT)[-KEPT]
    above = np.flatnonzero(scores > least)
    return np.sort(np.append(above, np.flatnonzero(scores == least)[: KEPT - len(above)]))


def _years(stored: StoredCorpus, nodes: np.ndarray) -> Iterator[tuple[int, int]]:
    """The stretches of `nodes`, which are in order of year, that have one year each."""
    edges = np.array([0, len(nodes) - 1])
    while True:
        (years,) = _read(stored, nodes[edges], "year")
        spans = zip(pairwise(edges), pairwise(years), strict=True)
        changes = [span for span, (earlier, later) in spans if earlier != later]
        if not (middles := [(low + high) // 2 for low, high in changes if high - low > 1]):
            return pairwise([0, *(high for _, high in changes), len(nodes)])
        edges = np.union1d(np.ravel(changes), middles)


def _read(stored: StoredCorpus, nodes: np.ndarray, *names: str) -> list[list[object]]:
    (row,) = stored.rows("store/read_properties", nodes=nodes, names=names)
    return list(row["columns"])


def _origin(results: Results, ranking: str) -> str:
    return origin_of(results, [METHOD_OF[name] for name in RANKINGS[ranking]])


def _path(stored: StoredCorpus, ranking: str) -> Path:
    return stored.folder / FOLDER / f"{ranking}.json"
