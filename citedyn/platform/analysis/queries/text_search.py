"""The candidates of a search in a corpus in memory, as its full-text index would give them."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.analysis.queries.search_matching import (
    FEWEST_TITLE_WORDS,
    Search,
    text_pattern,
)
from citedyn.platform.analysis.queries.search_words import Level, Word, folded, spell
from citedyn.platform.corpus import Corpus

_TITLE_CHARACTERS = 100  # as in lookup/search_candidates.cypher


def search_candidates(
    corpus: Corpus, search: Search, level: Level, listed: np.ndarray, limit: int
) -> np.ndarray:
    """Positions that may match: the well cited and those with short titles first."""
    texts, lengths = corpus.remembered("searched texts", partial(_searched_texts, corpus))
    words, found = search.needed(level), np.flatnonzero(listed)
    if level == Level.PARTIAL:
        held = sum((_holds(texts, _pattern(search, word, level)) for word in words), lengths * 0)
        found = found[held[found] >= min(search.enough_words, FEWEST_TITLE_WORDS)]
        found = found[np.argsort(-held[found], kind="stable")[:limit]]
    else:
        for word in sorted(words, key=lambda word: -len(word.text)):  # the rarer, as a rule
            holds = _holds(texts.take(found), _pattern(search, word, level))
            found = found[holds | (corpus.years[found] == word.year)]
    found = found[pc.array_sort_indices(corpus.ids.take(found))]  # ties go by id
    weights = np.log(10 + corpus.citation_counts[found]) / (_TITLE_CHARACTERS + lengths[found])
    return found[np.argsort(-weights, kind="stable")[:limit]]


def _pattern(search: Search, word: Word, level: Level) -> str:
    if word.is_unspaced:
        return word.text
    forms = [text_pattern(word, level, r"[^\s\-]"), *word.slips(level)]
    if shape := search.abbreviations(word, level):
        forms += [spell(shape, "'?", ""), f"{word.text[0]}[a-z]{{1,2}}"]
    return rf"(^|[^a-z0-9])({'|'.join(forms)})($|[^a-z0-9])"


def _holds(texts: pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern))


def _searched_texts(corpus: Corpus) -> tuple[pa.ChunkedArray, np.ndarray]:
    """Each title with its authors, folded, and the length of the title."""
    texts, lengths = [], []
    for page in corpus.pages(["title", "authors"]):
        titles, authors = page["title"].fill_null(""), pc.binary_join(page["authors"], "\n")
        joined = pc.binary_join_element_wise(titles, authors.fill_null(""), "\n").combine_chunks()
        is_accented = pc.invert(pc.string_is_ascii(joined))
        plain = pa.array(map(folded, joined.filter(is_accented).to_pylist()), pa.string())
        texts.append(pc.replace_with_mask(pc.ascii_lower(joined), is_accented, plain))
        lengths.append(pc.utf8_length(titles).to_numpy())
    return pa.chunked_array(texts).cast(pa.large_string()), np.concatenate(lengths)
