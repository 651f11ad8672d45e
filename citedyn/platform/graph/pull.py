"""Reading a corpus's ids, years and citations out of Neo4j as arrays."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.platform.graph.read_cache import cached_read
from citedyn.platform.graph.store import in_parallel
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.metadata import UNDATED
from citedyn.platform.network import distinct, pair, unpair
from citedyn.progress import progress

Page = TypeVar("Page")

PAGE = 20_000
_KEYS = pa.schema(
    {"node": pa.int64(), "id": pa.string(), "year": pa.int32(), "ordinal": pa.int64()}
)


class Keys(NamedTuple):
    """(N,) in order of year and id. `nodes` are `id()`s, which Neo4j reuses after a deletion."""

    nodes: np.ndarray
    ids: pa.Array
    years: np.ndarray
    ordinals: np.ndarray


def pull_nodes(stored: StoredCorpus) -> np.ndarray:
    return np.array(stored.rows("store/pull_nodes")[0]["nodes"], dtype=np.int64)


def pull_properties(
    stored: StoredCorpus, nodes: np.ndarray, names: list[str]
) -> dict[str, np.ndarray]:
    """For each name, an array of the driver's values."""

    def page(rows: slice) -> list[list[object]]:
        return list(stored.rows("store/read_properties", nodes=nodes[rows], names=names)[0][0])

    pages = list(in_pages(page, len(nodes), "Reading properties")) if len(nodes) else []
    return {
        name: np.fromiter((value for part in pages for value in part[at]), object, len(nodes))
        for at, name in enumerate(names)
    }


def pull_keys(stored: StoredCorpus, outside: bool = False) -> Keys:
    """Of its publications, or of its outside works."""
    read = partial(_read_keys, stored.outside if outside else stored)
    table = cached_read(stored, "outside works" if outside else "publications", read)
    nodes, years, ordinals = (table[name].to_numpy() for name in ("node", "year", "ordinal"))
    return Keys(nodes, table["id"].combine_chunks(), years, ordinals)


def pull_references(
    stored: StoredCorpus, publications: Keys, outside: Keys | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The citations, or the references to `outside` works, as sorted and distinct positions."""

    def read() -> pa.Table:
        if outside is None:
            citing, cited = pull_edges(stored, publications.nodes)
            pairs = pair(citing, cited)[citing != cited]
        else:
            query = "store/pull_outside_references"
            pairs = pair(*pull_edges(stored, publications.nodes, outside.nodes, query))
        return pa.table([*unpair(distinct(pairs))], names=["citing", "cited"])

    table = cached_read(stored, "citations" if outside is None else "outside references", read)
    return np.array(table["citing"]), np.array(table["cited"])


def pull_edges(
    stored: StoredCorpus,
    nodes: np.ndarray,
    targets: np.ndarray | None = None,
    query: str = "store/pull_citations",
) -> tuple[np.ndarray, np.ndarray]:
    """The citations from `nodes` to `targets`, or among `nodes`, as positions in those."""
    position_of = positions_by_node(nodes if targets is None else targets)

    def page(rows: slice) -> np.ndarray:
        (row,) = stored.rows(query, nodes=nodes[rows])
        citing, cited = unpack(np.fromiter(row["pairs"], np.int64, len(row["pairs"])))
        # Looking the far end up here spares the server a label check on every edge.
        cited = position_of(cited)
        return np.stack([citing + rows.start, cited]).astype(np.int32)[:, cited >= 0]

    citing, cited = np.hstack(list(in_pages(page, len(nodes), "Reading citations")))
    return citing, cited


def positions_by_node(nodes: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function from node ids to their positions in `nodes`, or -1."""
    places = np.zeros(nodes.max(initial=0) + 2, dtype=np.int32)  # untouched pages take no memory
    places[nodes] = np.arange(1, len(nodes) + 1)
    return lambda wanted: places.take(wanted, mode="clip") - 1


def unpack(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Undo the packing of store/pull_citations: a row of the page, and a 40-bit node id."""
    return pairs >> 40, pairs & (2**40 - 1)


def in_pages(
    work: Callable[[slice], Page],
    count: int,
    description: str,
    size: int = PAGE,
    parallel: bool = True,
) -> Iterator[Page]:
    """Map over pages of `count` rows, in order and on several threads. There is at least one."""
    if count <= size:
        yield work(slice(0, size))
        return
    with progress(description, count) as advance:
        pages = (slice(at, at + size) for at in range(0, count, size))
        for page in (in_parallel if parallel else map)(work, pages):
            yield page
            advance(size)


def _read_keys(stored: StoredCorpus) -> pa.Table:
    nodes = pull_nodes(stored)

    def page(rows: slice) -> pa.Table:
        (row,) = stored.rows("store/pull_keys", nodes=nodes[rows], undated=UNDATED)
        return pa.table(dict(row), schema=_KEYS)

    table = pa.concat_tables(in_pages(page, len(nodes), "Reading publications"))
    table = table.take(np.argsort(table["ordinal"].to_numpy(), kind="stable"))
    if _is_in_order(table):
        return table
    return table.sort_by([("year", "ascending"), ("id", "ascending")])


def _is_in_order(keys: pa.Table) -> bool:
    """Unless the corpus was edited, its ordinals are right, which saves sorting text."""
    steps, ids = np.diff(keys["year"].to_numpy().astype(np.int64)), keys["id"]
    ascends = np.asarray(pc.less(ids[:-1], ids[1:]))
    return bool(np.all((steps > 0) | (steps == 0) & ascends))
