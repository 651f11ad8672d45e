"""The most co-cited and the most coupled pairs of a whole corpus."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.platform.corpus import Corpus
from citedyn.platform.outside import with_outside
from citedyn.platform.stats.blocks import blocks


def corpus_pairs(
    corpus: Corpus, cocited: bool, exclude: Iterable[str], listed: np.ndarray, limit: int
) -> pd.DataFrame:
    """A row for each pair of `listed` works. Undated and outside works count too."""
    (citing, cited), size = corpus.all_references, len(corpus) + len(corpus.outside)
    kept = np.ones(size, dtype=bool)
    kept[corpus.find_works(exclude)] = False
    own, shared = (cited, citing) if cocited else (citing, cited)
    used = (kept & with_outside(listed, size))[own] & kept[shared]
    links = csr_array(
        (np.ones(used.sum(), np.int32), (own[used], shared[used])), shape=(size, size)
    )
    pairs = strongest_pairs(links, limit)
    first, second = (
        corpus.describe_works(pairs.pop(end).to_numpy()) for end in ("first", "second")
    )
    return pd.concat([first, second.add_prefix("other_"), pairs], axis=1)


def strongest_pairs(links: csr_array, limit: int) -> pd.DataFrame:
    """The pairs of rows with the most columns in common: first, second, shared and cosine.

    No pair shares more than its shorter row holds. So rows are taken longest first, each against
    the longer ones, until the rest are too short to make the list.
    """
    lengths = np.diff(links.indptr)
    order = np.argsort(-lengths, kind="stable")
    links, lengths = links[order], lengths[order]
    best, to_beat = np.empty((3, 0), dtype=np.int64), 0
    longer, covered = links[:0].T, 0
    for block in blocks(links @ np.bincount(links.indices, minlength=links.shape[1])):
        if lengths[block.start] <= to_beat:
            break
        if block.stop > covered:  # doubling keeps the cost of transposing linear
            covered = 2 * block.stop
            longer = links[:covered].T.tocsr()
        product = (links[block] @ longer).tocoo()
        kept = (product.data > to_beat) & (product.col < product.row + block.start)
        found = [product.col[kept], product.row[kept] + block.start, product.data[kept]]
        best = np.hstack([best, found])
        best = best[:, np.lexsort((best[0], best[1], -best[2]))[:limit]]
        to_beat = best[2, -1] if best.shape[1] == limit else 0
    first, second = np.sort(order[best[:2]], axis=0)
    cosine = best[2] / np.sqrt(lengths[best[0]].astype(float) * lengths[best[1]])
    return pd.DataFrame({"first": first, "second": second, "shared": best[2], "cosine": cosine})
