"""How close a reference's title, and what is said of it, are to the paper's own subject."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.tracing.features.contexts import Context
from citedyn.platform.tracing.tei.document import Document

_WORD = re.compile(r"[^\W\d_]{2,}")
_STEM_LENGTH = 6
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "al also an and are as at be been by can et for from has have in into is it its not of on "
        "or our such than that the their these this to toward towards use used using via was we "
        "were which with",
    )
)


def stems(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return [word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in _STOP_WORDS]


def similarity_features(
    document: Document, contexts: list[Context], parts: dict[str, str], weight: np.ndarray
) -> dict[str, np.ndarray]:
    """A word's rarity is judged within the paper, so nothing is tied to one field's vocabulary."""
    size = len(document.entries)
    titles = [stems(entry.title) for entry in document.entries]
    texts = [stems(text) for text in parts.values()]
    said: list[list[str]] = [[] for _ in range(size)]
    for context in contexts:
        said[context.mention.entry] += stems(f"{context.before} {context.after}")

    features: dict[str, np.ndarray] = {}
    for kind, terms in (("words", list), ("pairs", pairwise)):
        counts = _count(terms(words) for words in (*titles, *said, *texts))
        present = counts[:size].sign()
        rarity = np.log((size + 1) / (present.sum(axis=0) + 0.5))
        vectors = unit_rows(counts.log1p() * rarity)
        of_title, of_said, of_part = vectors[:size], vectors[size : 2 * size], vectors[2 * size :]
        usage = counts[2 * size :].log1p().T
        length = present.sum(axis=1).clip(1)[:, None]
        tables = {
            f"title_{kind}_like": (of_title @ of_part.T).toarray(),
            f"title_{kind}_used": (present @ usage).toarray() / length,
            f"context_{kind}_like": (of_said @ of_part.T).toarray(),
        }
        for prefix, table in tables.items():
            features |= {f"{prefix}_{name}": table[:, at] for at, name in enumerate(parts)}
        body = usage[:, [list(parts).index("body")]].toarray()[:, 0]
        features[f"title_{kind}_peak"] = (present * (body * rarity)).max(axis=1).toarray()
        others = of_title @ (of_title.T @ weight) - weight * of_title.power(2).sum(axis=1)
        features[f"title_{kind}_central"] = others / max(weight.sum(), 1)
        features[f"context_{kind}_like_own_title"] = (of_title * of_said).sum(axis=1)
    # Runs of letters also match within compounds, as BERT does in ALBERT.
    short = (*(entry.title for entry in document.entries), parts["title"], parts["abstract"])
    runs = _count(map(_runs_of_letters, short))
    runs = unit_rows(runs.log1p() * np.log((size + 3) / (runs.sign().sum(axis=0) + 0.5)))
    to_title, to_abstract = (runs[:size] @ runs[size:].T).toarray().T
    features |= {"title_letters_like_title": to_title, "title_letters_like_abstract": to_abstract}
    features["title_length"] = np.log1p([len(words) for words in titles])
    return features


def _runs_of_letters(text: str) -> list[str]:
    words = (f" {word} " for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS)
    return [word[at : at + 4] for word in words for at in range(len(word) - 3)]


def _count(rows: Iterable[Iterable[object]]) -> csr_array:
    """(rows, distinct terms) how often each row has each term."""
    vocabulary: dict[object, int] = {}
    columns: list[int] = []
    starts = [0]
    for terms in rows:
        columns += [vocabulary.setdefault(term, len(vocabulary)) for term in terms]
        starts.append(len(columns))
    shape = len(starts) - 1, len(vocabulary) + 1
    counts = csr_array((np.ones(len(columns)), np.array(columns, dtype=int), starts), shape=shape)
    counts.sum_duplicates()
    return counts


def unit_rows(rows: csr_array) -> csr_array:
    return csr_array(rows / np.sqrt(rows.power(2).sum(axis=1)).clip(1e-9)[:, None])
