"""Searching the titles and authors of a corpus in memory, as its full-text index would."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.analysis.queries.base import search_words
from citedyn.platform.corpus import Corpus

_ID_SCORE = 1e9
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # Lucene's BM25


def relevance(corpus: Corpus, text: str, listed: np.ndarray) -> np.ndarray:
    """(N,) positive for the publication with this id, and for the strictest kind of match."""
    texts = pa.concat_tables(corpus.pages(["title", "authors"])).combine_chunks()
    joined = (texts["title"].fill_null(""), pc.binary_join(texts["authors"], " ").fill_null(""))
    words = _words(pc.binary_join_element_wise(*joined, " ").combine_chunks())
    owners, coded = pc.list_parent_indices(words).to_numpy(), words.flatten().dictionary_encode()
    scores = np.zeros(len(corpus))
    whole, stems = (_words(pa.array([" ".join(part)]))[0].as_py() for part in search_words(text))
    for matches, terms in ((pc.equal, whole), (pc.starts_with, stems), (_within_one_edit, stems)):
        found = listed & any(terms)
        for term in filter(None, terms):
            hits = np.asarray(matches(coded.dictionary, term))[coded.indices.to_numpy()]
            found &= np.bincount(owners[hits], minlength=len(corpus)) > 0
        if found.any():
            lengths = np.bincount(owners, minlength=len(corpus))
            norm = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean()
            # Lucene gives every match of a prefix the same score.
            scores = found / (1.0 if matches is pc.starts_with else 1 + _SATURATION * norm)
            break
    scores[listed & np.asarray(pc.equal(corpus.ids, text.strip()))] = _ID_SCORE
    return scores


def _within_one_edit(known: pa.Array, word: str) -> np.ndarray:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    return np.asarray(process.cdist([word], known.to_pylist(), scorer=OSA.distance)[0] <= 1)


def _words(texts: pa.Array) -> pa.ListArray:
    plain = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKD"), r"\p{Mn}", "")
    return pc.split_pattern_regex(pc.utf8_lower(plain), r"[^\pL\pN]+")
