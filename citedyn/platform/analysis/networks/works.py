"""Networks whose nodes are works: citation, co-citation and coupling."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.analysis.networks.choices import Choices, degrees, renumbered, strengths
from citedyn.platform.analysis.networks.graph import Graph
from citedyn.platform.analysis.tables import publication_pages
from citedyn.platform.corpus import Corpus
from citedyn.platform.outside import with_outside
from citedyn.platform.stats.pairs import cosines, work_links

# Names that a network gives to columns of its own, or that Gephi does, in any case.
_RESERVED = ("id", "label", "outside", "timeset")


def citation_network(corpus: Corpus, listed: np.ndarray, choices: Choices) -> Graph:
    choices.refuse("the citation network", "min_weight", "fractional", "max_team")
    citing, cited = corpus.all_references if choices.outside else (corpus.citing, corpus.cited)
    nodes = np.append(listed, np.zeros(len(corpus.outside), bool))
    if choices.outside:
        nodes[len(corpus) + corpus.outside.work[listed[corpus.outside.citing]]] = True

    def strength() -> np.ndarray:
        within = nodes[citing] & nodes[cited]
        return degrees(citing[within], cited[within], len(nodes))

    kept = choices.leading(nodes, {"citations": partial(_citations, corpus), "strength": strength})
    within = kept[citing] & kept[cited]
    values = {"weight": np.ones(within.sum(), np.int8)}
    return _graph(corpus, kept, (citing[within], cited[within]), values, choices, directed=True)


def pair_network(corpus: Corpus, listed: np.ndarray, choices: Choices, cocited: bool) -> Graph:
    """As in `cocited` and `coupled`, a pair of `listed` works is counted in the whole corpus."""
    choices.refuse("a network of works", "fractional", "max_team")
    is_own = np.arange(len(corpus) + len(corpus.outside)) < len(corpus)
    counted = is_own | (choices.outside is not False)
    nodes = with_outside(listed, len(is_own)) & (counted if cocited else is_own)
    kept = choices.leading(
        nodes,
        {
            "citations": partial(_citations, corpus),
            "strength": lambda: strengths(work_links(corpus, cocited, nodes, counted)),
        },
    )
    links = work_links(corpus, cocited, kept, counted)
    pairs, least = choices.pairs(links)
    values = {"weight": pairs.shared, "cosine": cosines(links, pairs)}
    return _graph(corpus, kept, (pairs.first, pairs.second), values, choices, min_weight=least)


def _graph(
    corpus: Corpus,
    kept: np.ndarray,
    ends: tuple[np.ndarray, np.ndarray],
    values: Mapping[str, np.ndarray],
    choices: Choices,
    directed: bool = False,
    min_weight: int = 1,
) -> Graph:
    """An outside work is a node only where it has an edge, or is among the `top`."""
    stands_alone = (np.arange(len(kept)) < len(corpus)) | (choices.top is not None)
    kept = kept & ((degrees(*ends, len(kept)) > 0) | (stands_alone & choices.isolates))
    ids = pa.concat_arrays([corpus.ids, corpus.outside.ids.cast(corpus.ids.type)]).filter(kept)
    source, target = renumbered(kept, *ends)
    describe = partial(_describe, corpus, kept)
    return Graph(ids, source, target, values, describe, ("citations",), directed, min_weight)


def _citations(corpus: Corpus) -> np.ndarray:
    return np.append(corpus.citation_counts, corpus.outside.citation_counts)


def _describe(corpus: Corpus, kept: np.ndarray) -> Iterator[pa.Table]:
    """The publications and then the outside works, with the same columns."""
    positions, citations = np.flatnonzero(kept), _citations(corpus)
    own = publication_pages(corpus, kept[: len(corpus)], embeddings=False)
    first = next(own)
    outside = corpus.outside.table(np.flatnonzero(kept[len(corpus) :]))
    outside = pa.concat_tables([first[:0], outside], promote_options="permissive")
    names, start = _free_names(first.column_names), 0
    for page in chain([first], own, [outside]):
        part, start = positions[start : start + len(page)], start + len(page)
        title = pc.if_else(pc.equal(page["title"], ""), None, page["title"])
        columns = {
            "id": page["id"],
            "label": pc.coalesce(title, page["id"]),
            "outside": part >= len(corpus),
            "citations": citations[part],
        }
        others = {new: page[name] for name, new in names.items()}
        if page is outside:
            others.pop("citations", None)
        yield pa.table(columns | others)


def _free_names(names: list[str]) -> dict[str, str]:
    """What to call each column but the id. A user's `label` becomes `user_label`."""
    free = {}
    for name in names:
        new = name
        while new.lower() in _RESERVED or (new != name and new in names):
            new = f"user_{new}"
        free[name] = new
    del free["id"]
    return free
