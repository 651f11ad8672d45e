"""The words around an entry's mentions, in its title and among its authors, as hashed counts."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.tracing.features.authors import person
from citedyn.platform.tracing.features.contexts import Context
from citedyn.platform.tracing.features.similarity import stems
from citedyn.platform.tracing.tei.document import Document

_BUCKETS = 2**18
# The first six letters of a word, or a mark that shapes a sentence.
_TOKEN = re.compile(r"([a-z]{1,6}|[,.()])(?:(?<=[a-z])[a-z]*)?")

Terms = tuple[int, float, Iterable[str]]  # an entry, a weight, and terms that each get it once


def wording(document: Document, contexts: list[Context]) -> dict[str, csr_array]:
    """(entries, buckets) for each kind of term."""
    kinds: dict[str, list[Terms]] = {"near": [], "sentence": [], "following": []}
    for context in contexts:
        before, after, following = (
            _TOKEN.findall(text.lower())
            for text in (context.before, context.after, context.following)
        )
        near = [
            *(f"<{word}" for word in before[-6:]),
            *(f">{word}" for word in after[:4]),
            *(f"{' '.join(before[-length:])} @" for length in (1, 2)),
            *(f"@ {' '.join(after[:length])}" for length in (1, 2)),
        ]
        for rows, terms in zip(kinds.values(), (near, before + after, following), strict=True):
            rows.append((context.mention.entry, context.group**-0.5, terms))
    entries = list(enumerate(document.entries))
    kinds["title"] = [(at, 1, stems(entry.title)) for at, entry in entries]
    kinds["authors"] = [(at, 1, map(person, entry.authors)) for at, entry in entries]
    return {kind: _hashed(rows, len(entries)) for kind, rows in kinds.items()}


def _hashed(rows: list[Terms], size: int) -> csr_array:
    buckets = [{crc32(term.encode()) % _BUCKETS for term in terms} for _, _, terms in rows]
    lengths = np.array([len(found) for found in buckets], dtype=int)
    entries = np.repeat(np.array([row[0] for row in rows], dtype=np.int32), lengths)
    weights = np.repeat(np.array([row[1] for row in rows], dtype=np.float32), lengths)
    columns = np.array([bucket for found in buckets for bucket in found], dtype=np.int32)
    return csr_array((weights, (entries, columns)), shape=(size, _BUCKETS)).log1p()
