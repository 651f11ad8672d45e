"""Co-citation and coupling over a whole corpus."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.arguments import check_limit
from citedyn.platform.corpus import Corpus
from citedyn.platform.outside import with_outside
from citedyn.platform.stats.overlaps import Pairs, incidence, strongest_pairs


def corpus_pairs(
    corpus: Corpus, cocited: bool, exclude: Iterable[str], listed: np.ndarray, limit: int
) -> pd.DataFrame:
    """A row for each of the strongest pairs of `listed` works."""
    check_limit(limit)
    kept = np.ones(len(corpus) + len(corpus.outside), dtype=bool)
    kept[corpus.find_works(exclude)] = False
    links = work_links(corpus, cocited, kept & with_outside(listed, len(kept)), kept)
    pairs = strongest_pairs(links, limit)
    first, second = corpus.describe_works(pairs.first), corpus.describe_works(pairs.second)
    return first.join(second.add_prefix("other_")).assign(
        shared=pairs.shared.astype(np.int64), cosine=cosines(links, pairs)
    )


def work_links(corpus: Corpus, cocited: bool, paired: np.ndarray, counted: np.ndarray) -> csr_array:
    """A row for each work, with its citers or its references. Undated works count too.

    paired, counted: masks of the publications and outside works, for the rows and the columns.
    """
    citing, cited = corpus.all_references
    own, shared = (cited, citing) if cocited else (citing, cited)
    used = paired[own] & counted[shared]
    return incidence(own[used], shared[used], (len(paired), len(counted)))


def cosines(links: csr_array, pairs: Pairs) -> np.ndarray:
    """Salton's: what a pair shares, over the geometric mean of what each has."""
    lengths = np.diff(links.indptr).astype(float)
    return np.asarray(pairs.shared / np.sqrt(lengths[pairs.first] * lengths[pairs.second]))
