"""Taking a corpus out, as a table or as a network."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa

from citedyn.api.access import CorpusOrName, corpus_of, listed_in
from citedyn.api.rows import streamed
from citedyn.errors import CitedynError
from citedyn.files import TABLE_SUFFIXES, PathLike, check_destination
from citedyn.platform.analysis.networks.choices import Choices
from citedyn.platform.analysis.networks.kinds import CITATION, network_of
from citedyn.platform.analysis.tables import citation_pages, publication_pages
from citedyn.platform.conditions import Where
from citedyn.platform.frames import to_pandas
from citedyn.platform.views.network_files import FORMATS, write_network


def export(
    corpus: CorpusOrName,
    out: PathLike | None = None,
    *,
    citations: bool = False,
    embeddings: bool = True,
    where: Where = None,
    network: str | None = None,
    min_weight: int | None = None,
    top: int | None = None,
    by: str | None = None,
    isolates: bool = True,
    outside: bool | None = None,
    fractional: bool = False,
    max_team: int | None = None,
) -> pd.DataFrame:
    """A row for each publication in order of time, each citation, or each edge of a network.

    With `out`, that file is written, and its name and counts are returned. A .csv or .parquet file
    takes the rows. A .graphml, .gexf, .net (Pajek) or .json (VOSviewer) file takes a network.

    Args:
        where: Keeps the publications that meet it, and the citations among them.
        network: `citation`, `cocitation`, `coupling`, `coauthorship`, `institution`, `country`, or
            a column of lists such as `keywords`.
        min_weight: The fewest citers, references or publications that a pair must share. By
            default 1, or the least that leaves no more than 2 million pairs.
        top: Keeps this many nodes, the highest `by` their `citations`, `strength` (the total
            weight of their edges) or, for groups, `publications`.
        isolates: Whether to keep the nodes that have no edge.
        outside: Whether outside works count. By default they do in co-citation and coupling.
        fractional: Whether a publication with n groups gives each pair 1 / (n - 1) of `weight`.
        max_team: A publication with more groups than this, by default 500, makes no edges.
    """
    if out is not None:
        check_destination(out, [*TABLE_SUFFIXES, *FORMATS])
    is_network_file = out is not None and Path(out).suffix.lower() in FORMATS
    choices = Choices(min_weight, top, by, isolates, outside, fractional, max_team)
    if citations and network not in (None, CITATION):
        raise CitedynError("Give either --citations or --network.")
    if network is None and not is_network_file:
        choices.refuse("the table of publications or citations")
        whole = corpus_of(corpus)
        listed = listed_in(whole, where)
        if citations:
            return _rows(citation_pages(whole, listed), out)
        return _rows(publication_pages(whole, listed, embeddings), out)

    graph = network_of(corpus_of(corpus), network or CITATION, where, choices)
    counts = {"nodes": len(graph.ids), "edges": len(graph.source), "min_weight": graph.min_weight}
    if out is None:
        return to_pandas(graph.edge_table())
    if not is_network_file:
        return _rows(graph.edge_table(), out).assign(**counts)
    write_network(graph, out)
    return pd.DataFrame([{"file": str(out), **counts}])


def _rows(pages: Iterator[pa.Table], out: PathLike | None) -> pd.DataFrame:
    """The rows themselves, or the name of the file that they were streamed to and their number."""
    return to_pandas(pages) if out is None else streamed(pages, out)
