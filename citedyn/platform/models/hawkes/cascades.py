"""Simulating a year of the model as a graph, so that indirect citations are true triangles.

A direct citation starts a cascade: each reference of a cited work may be copied, and so on.
Cascades are drawn freely and then packed into the reference lists, since cutting one short at
the end of a list would lower the rate of copying.
"""

import numpy as np

from citedyn.platform.models.wiring import (
    Year,
    distinct,
    draw_references,
    draw_weighted,
    pair,
    unpair,
)
from citedyn.platform.ranges import expand_ranges

_ROOTS_AT_ONCE = 20_000
_FIRST_BATCH_SHARE = 8
# This many references give each year's mean appeal to about 1%.
_REFERENCES_AVERAGED = 200_000


def cite_in_cascades(
    year: Year,
    direct: np.ndarray,
    copying: np.ndarray,
    appeal: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """The year's sorted pairs. direct: (N,) weights.

    copying: (N,) the mean chance that a reference of each work is copied. appeal: (N,) how that
    chance is shared among the works referred to, which therefore cannot make cascades explode.
    """
    copying = copying / _mean_appeal(year, appeal)
    total, longest = int(year.wanted.sum()), int(year.wanted.max())
    starts = np.concatenate([[0], np.cumsum(year.past.references)])
    cumulative, batch = np.cumsum(direct), min(total // _FIRST_BATCH_SHARE + 1, _ROOTS_AT_ONCE)
    members, sizes = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    while sum(map(len, members)) < total:
        roots = draw_weighted(cumulative, batch, rng)
        cascade, cited = _spread(roots, starts, year.past.cited, copying, appeal, longest, rng)
        members.append(cited)
        sizes.append(np.bincount(cascade))
    size = np.concatenate(sizes)
    size = size[np.cumsum(size) <= total]
    owners, lengths = _pack(size, year.wanted, rng)
    cascade, place = expand_ranges(0, size)
    kept = place < lengths[cascade]
    cited = np.concatenate(members)[: len(cascade)]
    made = pair(year.past.size + owners[cascade[kept]], cited[kept])
    return draw_references(direct, year.wanted, rng, made)


def _mean_appeal(year: Year, appeal: np.ndarray) -> np.ndarray:
    """(N,) over the references of the works of each one's age."""
    some = slice(None, None, year.past.citation_count // _REFERENCES_AVERAGED + 1)
    age, span = year.ages[year.past.citing[some]], year.ages[0] + 1
    total, count = (np.bincount(age, x, span) for x in (appeal[year.past.cited[some]], None))
    return np.where(total > 0, total / count.clip(min=1), 1)[year.ages]


def _spread(
    roots: np.ndarray,
    starts: np.ndarray,
    references: np.ndarray,
    copying: np.ndarray,
    appeal: np.ndarray,
    longest: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The cascade and the cited work of every member, each cascade in order of discovery."""
    frontier = seen = pair(np.arange(len(roots)), roots)
    generations, sizes = [frontier], np.ones(len(roots), dtype=np.int64)
    while len(frontier):
        cascade, cited = unpair(frontier)
        growing = (cited < len(starts) - 1) & (sizes[cascade] < longest)
        cascade, cited = cascade[growing], cited[growing]
        parent, offered = expand_ranges(starts[cited], starts[cited + 1] - starts[cited])
        targets = references[offered]
        copied = rng.random(len(parent)) < copying[cited][parent] * appeal[targets]
        frontier = distinct(pair(cascade[parent[copied]], targets[copied]))
        frontier = frontier[~np.isin(frontier, seen, assume_unique=True)]
        seen = np.concatenate([seen, frontier])
        generations.append(frontier)
        sizes += np.bincount(unpair(frontier)[0], minlength=len(roots))
    cascade, cited = unpair(np.concatenate(generations))
    order = np.argsort(cascade, kind="stable")
    return cascade[order], cited[order]


def _pack(
    sizes: np.ndarray, room: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The list that takes each cascade, and how many of its members fit. The largest go first."""
    room, lengths = room.astype(np.int64), sizes.clip(max=room.max())
    owners = np.zeros(len(sizes), dtype=np.int64)
    for length in range(int(lengths.max(initial=0)), 0, -1):
        waiting = np.flatnonzero(lengths == length)
        if len(waiting):
            places = rng.permutation(np.repeat(np.arange(len(room)), room // length))
            places = places[: len(waiting)]
            owners[waiting[: len(places)]] = places
            lengths[waiting[len(places) :]] -= 1
            room -= length * np.bincount(places, minlength=len(room))
    return owners, lengths
