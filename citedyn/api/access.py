"""From what a caller gives, a `Corpus` or a stored name, to something to analyse.

The graph is imported on use, so that work in memory never touches it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from citedyn.errors import CitedynError
from citedyn.platform.analysis.listing import meeting
from citedyn.platform.analysis.queries.arrays import ArrayQueries
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.conditions import Where, parse_conditions
from citedyn.platform.corpus import Corpus

CorpusOrName = Corpus | str


def queries_of(corpus: CorpusOrName, where: Where = None, self_citations: bool = True) -> Queries:
    """A stored corpus answers in Cypher, unless conditions call for its columns."""
    conditions = parse_conditions(where)
    if not self_citations:
        corpus = corpus_of(corpus).without_self_citations()
    if isinstance(corpus, Corpus):
        return ArrayQueries(corpus, conditions)
    from citedyn.platform.graph.catalog import find_corpus
    from citedyn.platform.graph.queries import CypherQueries

    stored = CypherQueries(find_corpus(stored_name(corpus)))
    return ArrayQueries(stored.corpus, conditions) if conditions else stored


def corpus_of(corpus: CorpusOrName, self_citations: bool = True) -> Corpus:
    return queries_of(corpus, self_citations=self_citations).corpus


def listed_in(corpus: Corpus, where: Where) -> np.ndarray:
    return meeting(corpus, parse_conditions(where))


@contextmanager
def publishing(corpus: CorpusOrName) -> Iterator[Queries]:
    """A corpus that results are published to. A stored one is held against other writers."""
    if isinstance(corpus, Corpus):
        yield ArrayQueries(corpus)
        return
    from citedyn.platform.graph.queries import held

    with held(stored_name(corpus)) as queries:
        yield queries


def stored_name(corpus: object) -> str:
    if isinstance(corpus, str):
        return corpus
    remedy = (
        "Store it first, with citedyn.save"
        if isinstance(corpus, Corpus)
        else ("Make a Corpus of files or DataFrames with citedyn.read")
    )
    raise CitedynError(f"A {type(corpus).__name__} is not the name of a stored corpus. {remedy}.")
