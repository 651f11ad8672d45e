"""From what a caller gives, a `Corpus` or a stored name, to something to analyse.

The graph is imported on use, so that work in memory never touches it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Union

from citedyn.deferred import np
from citedyn.errors import CitedynError
from citedyn.platform.analysis.queries.base import Queries
from citedyn.platform.conditions import Condition, Where, parse_conditions

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus

CorpusOrName = Union["Corpus", str]


def queries_of(corpus: CorpusOrName, where: Where = None, self_citations: bool = True) -> Queries:
    """A stored corpus answers in Cypher, unless conditions call for its columns."""
    conditions = parse_conditions(where)
    if not self_citations:
        corpus = corpus_of(corpus).without_self_citations()
    if not isinstance(corpus, str):
        return _in_memory(corpus, conditions)
    from citedyn.platform.graph.catalog import find_corpus
    from citedyn.platform.graph.queries import CypherQueries

    stored = CypherQueries(find_corpus(corpus))
    return _in_memory(stored.corpus, conditions) if conditions else stored


def corpus_of(corpus: CorpusOrName, self_citations: bool = True) -> Corpus:
    return queries_of(corpus, self_citations=self_citations).corpus


def listed_in(corpus: Corpus, where: Where) -> np.ndarray:
    from citedyn.platform.analysis.listing import meeting

    return meeting(corpus, parse_conditions(where))


@contextmanager
def publishing(corpus: CorpusOrName) -> Iterator[Queries]:
    """A corpus that results are published to. A stored one is held against other writers."""
    if not isinstance(corpus, str):
        yield _in_memory(corpus, [])
        return
    from citedyn.platform.graph.queries import held

    with held(corpus) as queries:
        yield queries


def stored_name(corpus: object) -> str:
    if isinstance(corpus, str):
        return corpus
    raise _not_a_name(corpus)


def _in_memory(corpus: object, conditions: list[Condition]) -> Queries:
    from citedyn.platform.analysis.queries.arrays import ArrayQueries
    from citedyn.platform.corpus import Corpus

    if not isinstance(corpus, Corpus):
        raise _not_a_name(corpus)
    return ArrayQueries(corpus, conditions)


def _not_a_name(corpus: object) -> CitedynError:
    from citedyn.platform.corpus import Corpus

    remedy = (
        "Store it first, with citedyn.save"
        if isinstance(corpus, Corpus)
        else "Make a Corpus of files or DataFrames with citedyn.read"
    )
    return CitedynError(f"A {type(corpus).__name__} is not the name of a stored corpus. {remedy}.")
