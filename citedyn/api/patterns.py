"""Citation patterns, and the measures of bibliometrics. All only read."""

from __future__ import annotations

from collections.abc import Sequence

from citedyn.api.access import CorpusOrName, corpus_of, listed_in, queries_of
from citedyn.arguments import Names, as_names, most_rows
from citedyn.deferred import pd
from citedyn.errors import CitedynError
from citedyn.platform.analysis.queries.base import Period
from citedyn.platform.analysis.queries.naming import resolve
from citedyn.platform.conditions import Where


def pattern(
    corpus: CorpusOrName, name: str, *, citations: Sequence[int] = (), exclude: Names = None
) -> pd.DataFrame:
    """The table behind one curve. `attrs["fit"]` holds what was fitted to it, if anything.

    Args:
        name: `growth` of publications, citations and reference lists; the distribution of
            `degrees` or of `beauty`; the `attachment` curve; the `aging` function; the `spectrum`
            of cited years; or the citation `radius`, which needs a CCM fit.
        citations: The counts at which to take the aging function. By default 25, 50 and 100,
            scaled down for a small corpus.
        exclude: Ids to leave out, with the citations that they make and receive.
    """
    from citedyn.platform.analysis.patterns import PATTERNS, Patterns
    from citedyn.platform.selection import Selection
    from citedyn.platform.stats.yearly import YearlyCitations

    if name not in PATTERNS:
        raise CitedynError(f"There is no pattern {name!r}. Choose from: {', '.join(PATTERNS)}.")
    if citations and (name != "aging" or min(citations) < 0):
        raise CitedynError("--citations takes counts of 0 or more, and only for the aging pattern.")
    selection = Selection.of(corpus_of(corpus), exclude).with_citations()
    patterns = Patterns(selection, YearlyCitations.of(selection.network), sorted(set(citations)))
    return getattr(patterns, name)


def beauties(
    corpus: CorpusOrName, *, where: Where = None, exclude: Names = None, limit: int = 20
) -> pd.DataFrame:
    """The greatest sleeping beauties among the works that slept and woke. Needs `stats`.

    `woken_by` lists up to three works that cited the beauty from its awakening to the third year
    after, and are cited together with it, the most often first.
    """
    queries, exclude = queries_of(corpus, where), as_names(exclude)
    queries.check_ids(exclude)
    return queries.beauties(exclude, most_rows(limit))


def cocited(
    corpus: CorpusOrName,
    id: str | None = None,
    *,
    where: Where = None,
    exclude: Names = None,
    limit: int = 20,
) -> pd.DataFrame:
    """The works most often cited together with one, or without `id` the most co-cited pairs.

    `shared` counts the works that cite both, and `cosine` scales it to lie between 0 and 1.
    """
    return _related("cocited", corpus, id, where, as_names(exclude), limit)


def coupled(
    corpus: CorpusOrName,
    id: str | None = None,
    *,
    where: Where = None,
    exclude: Names = None,
    limit: int = 20,
) -> pd.DataFrame:
    """The works that share most references with one, or without `id` the most coupled pairs.

    `shared` counts the works that both cite, and `cosine` scales it to lie between 0 and 1.
    """
    return _related("coupled", corpus, id, where, as_names(exclude), limit)


def outside(
    corpus: CorpusOrName,
    by: str = "citations",
    *,
    since: int | None = None,
    until: int | None = None,
    limit: int | None = 20,
) -> pd.DataFrame:
    """The works that the corpus cites and lacks, by `citations` or by `beauty`.

    One has a beauty only if it appeared within the years that the corpus covers.
    """
    from citedyn.platform.analysis.outside_works import rank_outside_works

    return rank_outside_works(corpus_of(corpus), by, Period(since, until), limit)


def main_path(corpus: CorpusOrName, *, exclude: Names = None) -> pd.DataFrame:
    """The chain of citations that carries most paths through the corpus, oldest work first.

    Each work cites the one before it; `weight` is the share of all paths that use that citation.
    """
    from citedyn.platform.selection import Selection
    from citedyn.platform.stats.main_path import find_main_path

    selection = Selection.of(corpus_of(corpus), exclude).with_citations()
    rows, weights = find_main_path(selection.network)
    return selection.describe(rows).assign(weight=weights)


def _related(
    relation: str,
    corpus: CorpusOrName,
    id: str | None,
    where: Where,
    exclude: list[str],
    limit: int,
) -> pd.DataFrame:
    queries = queries_of(corpus, where if id is not None else None)
    exclude = [resolve(queries, other, outside=True) for other in exclude]
    if id is not None:
        own = resolve(queries, str(id), outside=relation == "cocited")
        return queries.related(relation, own, exclude, most_rows(limit))

    from citedyn.platform.stats.pairs import corpus_pairs

    whole = queries.corpus
    return corpus_pairs(whole, relation == "cocited", exclude, listed_in(whole, where), limit)
