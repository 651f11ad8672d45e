"""Networks of groups that appear on the same publications: co-authors, countries, keywords."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.platform.analysis.networks.choices import (
    DEFAULT_TEAM,
    Choices,
    degrees,
    renumbered,
    strengths,
)
from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.metadata import UNDATED
from citedyn.platform.stats.blocks import blocks
from citedyn.platform.stats.overlaps import Pairs, incidence
from citedyn.progress import caveat

_COUNTS = ("publications", "citations")


def team_network(corpus: Corpus, groups: Groups, choices: Choices) -> Graph:
    """An edge's weight is the publications that both are on.

    In its fractional weight, a publication with n groups counts 1 / (n - 1), so that each of them
    gets 1 from it in all (Newman 2001).
    """
    choices.refuse("a network of groups", "outside")
    team_sizes = np.bincount(groups.publication, minlength=len(corpus))
    linking = groups.among(_small_enough(corpus, team_sizes, choices.max_team or DEFAULT_TEAM))

    def links_of(nodes: np.ndarray) -> csr_array:
        rows = nodes[linking.group]
        return incidence(linking.group[rows], linking.publication[rows], (len(nodes), len(corpus)))

    nodes = groups.sizes > 0
    rankings = {
        "publications": lambda: groups.sizes,
        "citations": lambda: _totals(groups, corpus.citation_counts),
        "strength": lambda: strengths(links_of(nodes)),
    }
    kept = choices.leading(nodes, rankings)
    links = links_of(kept)
    pairs, least = choices.pairs(links)
    fractions = _summed_over_shared(links, pairs, 1 / np.maximum(team_sizes - 1, 1))
    values = (
        {"weight": fractions, "full_weight": pairs.shared}
        if choices.fractional
        else {"weight": pairs.shared, "fractional_weight": fractions}
    )
    kept = kept & ((degrees(pairs.first, pairs.second, len(kept)) > 0) | choices.isolates)
    source, target = renumbered(kept, pairs.first, pairs.second)
    ids, names = groups.ids.filter(kept), groups.names.filter(kept)
    describe = partial(_describe, corpus, groups, kept)
    return Graph(ids, source, target, values, describe, _COUNTS, min_weight=least, names=names)


def _small_enough(corpus: Corpus, team_sizes: np.ndarray, most: int) -> np.ndarray:
    too_large = team_sizes > most
    if count := int(too_large.sum()):
        largest = int(team_sizes.argmax())
        caveat(
            f"Publications that list more than {most:,} names make no edges. That leaves out "
            f"{count:,}, of which the largest is {corpus.ids[largest].as_py()!r} with "
            f"{team_sizes[largest]:,}. Raise --max-team to count them."
        )
    return np.asarray(~too_large)


def _summed_over_shared(links: csr_array, pairs: Pairs, weights: np.ndarray) -> np.ndarray:
    """(P,) the sum of positive `weights` over the columns that each pair shares."""
    wanted = incidence(pairs.first, pairs.second, (links.shape[0],) * 2)
    rows = np.flatnonzero(np.diff(wanted.indptr))
    weighted = links.multiply(weights).T.tocsr()
    work = (links @ np.diff(weighted.indptr).astype(np.int64))[rows]
    sums = ((links[rows[part]] @ weighted).multiply(wanted[rows[part]]) for part in blocks(work))
    return np.concatenate([part.sorted_indices().data for part in sums])


def _totals(groups: Groups, values: np.ndarray) -> np.ndarray:
    return np.bincount(groups.group, values[groups.publication], len(groups)).astype(np.int64)


def _describe(corpus: Corpus, groups: Groups, kept: np.ndarray) -> Iterator[pa.Table]:
    dated = groups.among(corpus.years != UNDATED)
    first_year = np.full(len(groups), UNDATED)
    np.minimum.at(first_year, dated.group, corpus.years[dated.publication])
    undated = dated.sizes == 0
    mean_year = _totals(dated, corpus.years) / np.maximum(dated.sizes, 1)
    columns = {
        "id": groups.ids,
        "label": groups.names,
        "publications": groups.sizes,
        "citations": _totals(groups, corpus.citation_counts),
        "first_year": pa.array(first_year, mask=undated),
        "mean_year": pa.array(mean_year, mask=undated),
    }
    yield pa.table(columns).filter(kept)
