"""Keys and ids for the titles of bibliography entries, and the benchmark's test of a title."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from citedyn.platform.tracing.tei.document import Entry

MATCHING_RATIO = 80
TEI_ID = "tei:"
_NOT_LETTERS = re.compile(r"[\W_]+")
_SHORTEST_KEY = 8
_FEWEST_CITERS = 3


def title_key(title: str) -> str:
    """The same for titles that differ only in case, spacing and punctuation.

    Empty for a title too short to identify a work.
    """
    key = _NOT_LETTERS.sub("", title.casefold())
    return key if len(key) >= _SHORTEST_KEY else ""


def title_hash(title: str) -> int:
    """63 bits that stand for a title's key, or 0 if it has none."""
    key = title_key(title)
    digest = hashlib.blake2b(key.encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1 if key else 0


def work_id(title: str) -> str:
    """The id of a publication that is known from bibliographies alone."""
    digest = hashlib.blake2b((title_key(title) or title).encode(), digest_size=8)
    return f"{TEI_ID}{digest.hexdigest()}"


def matching_titles(entries: Sequence[Entry], titles: Sequence[str]) -> np.ndarray:
    """(entries, titles) the benchmark's test: a rounded fuzz ratio of 80 or more, in lower case."""
    own = [entry.title for entry in entries]
    ratios = process.cdist(own, titles, scorer=fuzz.ratio, processor=str.lower)
    titled = np.array([bool(title) for title in own], dtype=bool)
    matches: np.ndarray = (ratios.round() >= MATCHING_RATIO) & titled[:, None]
    return matches


def pair_by_citers(
    ids: Mapping[str, Collection[str]], keys: Mapping[str, Collection[str]]
) -> dict[str, str]:
    """The title key of each bare id that the same papers cite. Both map a paper to what it cites.

    A pair needs three citers in common, half of those that cite either, and no equal rival.
    """
    id_citers = Counter(id_ for paper in keys for id_ in ids[paper])
    key_citers = Counter(key for paper in keys for key in keys[paper])
    shared: Counter[tuple[str, str]] = Counter()
    for paper, cited in keys.items():
        common = [key for key in cited if key_citers[key] >= _FEWEST_CITERS]
        shared.update(
            (id_, key) for id_ in ids[paper] if id_citers[id_] >= _FEWEST_CITERS for key in common
        )
    overlaps = {
        (id_, key): overlap
        for (id_, key), count in shared.items()
        if count >= _FEWEST_CITERS
        and (overlap := count / (id_citers[id_] + key_citers[key] - count)) >= 0.5
    }
    rivals = defaultdict(list)
    for pair, overlap in overlaps.items():
        for end in enumerate(pair):
            rivals[end].append(overlap)
    return {
        pair[0]: pair[1]
        for pair, overlap in overlaps.items()
        if all(sum(other >= overlap for other in rivals[end]) == 1 for end in enumerate(pair))
    }
