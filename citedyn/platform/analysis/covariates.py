"""Reading the default forecaster's covariates from a corpus.

Publishers' counts and users' columns may have been filled in at any time, and are never read.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.analysis.cutoffs import respelt_until
from citedyn.platform.analysis.schema import FORECAST_TEXTS
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.covariates import AUTHOR, OUTSIDE, VENUE, WORD, Covariates, incidence
from citedyn.platform.groups.base import encoded
from citedyn.platform.groups.kinds import find_groups
from citedyn.platform.groups.phrases import stem_of
from citedyn.platform.network import distinct, pair, unpair
from citedyn.platform.selection import Selection

# Of a larger team, the first authors and the last count. Its cost then does not grow with it.
_MOST_AUTHORS = 10
_MONTH = r"^\d+-(?P<month>\d\d)"
# (M,) positions in the corpus, ascending, and (M,) a trait of each. No pair is repeated.
_Pairs = tuple[np.ndarray, np.ndarray]


def read_covariates(selection: Selection, until: int | None) -> Covariates:
    """For the rows of the selection's network. Nothing after `until` has a part in them."""
    corpus = selection.corpus if until is None else respelt_until(selection.corpus, until)
    positions, row = selection.positions, selection.row_of_each()
    traits = {}
    for kind, find in {AUTHOR: _authors, VENUE: _venues, WORD: _words, OUTSIDE: _outside}.items():
        publication, trait = find(corpus)
        rows = row[publication]
        if (kept := rows >= 0).any():
            traits[kind] = incidence(len(positions), rows[kept], trait[kept])
    season = _seasons(corpus)[positions]
    return Covariates(traits, None if np.isnan(season).all() else season)


def _authors(corpus: Corpus) -> _Pairs:
    authors = find_groups(corpus, AUTHOR)
    publication = authors.publication
    kept = (authors.positions < _MOST_AUTHORS) | (np.diff(publication, append=-1) != 0)
    return publication[kept], authors.group[kept]


def _venues(corpus: Corpus) -> _Pairs:
    venues = find_groups(corpus, VENUE)
    return venues.publication, venues.group


def _outside(corpus: Corpus) -> _Pairs:
    return corpus.outside.citing, corpus.outside.work


def _words(corpus: Corpus) -> _Pairs:
    """The stems of titles and keywords. A page at a time, since split text takes much room."""
    numbers, pairs, start = {"": -1}, [], 0
    for page in corpus.metadata.texts(FORECAST_TEXTS, np.arange(len(corpus))):
        texts = [column.combine_chunks() for column in page.columns]
        owners = np.concatenate([pc.list_parent_indices(cells).to_numpy() for cells in texts])
        whole = pa.concat_arrays([cells.flatten() for cells in texts])
        words = pc.utf8_split_whitespace(pc.replace_substring_regex(whole, r"[^\pL\pM\pN ]+", " "))
        spelling, spellings = encoded(pc.utf8_lower(words.flatten()))
        stems = map(stem_of, spellings.to_pylist())
        number = np.array([numbers.setdefault(s, len(numbers)) for s in stems], np.int32)[spelling]
        publication = start + owners[pc.list_parent_indices(words).to_numpy()]
        pairs.append(distinct(pair(publication, number)[number >= 0]))
        start += len(page)
    return unpair(np.concatenate(pairs))


def _seasons(corpus: Corpus) -> np.ndarray:
    months = pc.struct_field(pc.extract_regex(corpus.column("date"), _MONTH), "month")
    return (months.cast(pa.float32()).to_numpy(zero_copy_only=False) - 0.5) / 12
