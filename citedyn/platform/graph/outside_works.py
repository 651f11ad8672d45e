"""A stored corpus's outside works: nodes under a label of their own, and REFERS_TO edges."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.platform.graph.pull import Keys, in_pages, pull_keys, pull_references
from citedyn.platform.graph.store import LINK_BATCH, NODE_BATCH
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_metadata import StoredMetadata
from citedyn.platform.graph.writeback import as_parameter
from citedyn.platform.network import distinct, pair, unpair
from citedyn.platform.outside import NO_OUTSIDE, Outside
from citedyn.platform.results import Results
from citedyn.platform.staged import OUTSIDE_REFERENCES, OUTSIDE_WORKS, Staged

NO_NODES = np.empty(0, np.int64)


def pull_outside(stored: StoredCorpus, publications: Keys) -> Outside:
    works = pull_keys(stored, outside=True)
    if len(works.nodes) == 0:
        return NO_OUTSIDE
    titles = StoredMetadata(stored.outside, works, Results())
    return Outside(works.ids, works.years, *pull_references(stored, publications, works), titles)


def create_outside(stored: StoredCorpus, staged: Staged, publications: np.ndarray) -> None:
    """For a new corpus, whose publications have these node ids by ordinal."""
    works, references = _read(staged)
    nodes = _create_works(stored, works)
    _link(stored, "store/create_outside_references", publications, nodes, references)


def update_outside(
    stored: StoredCorpus,
    staged: Staged,
    publications: np.ndarray,
    old: Outside,
    is_whole: bool,
) -> None:
    """Within an addition's transaction. If `is_whole`, what the staged files lack has gone."""
    works, references = _read(staged)
    old_nodes = old.metadata.keys.nodes if isinstance(old.metadata, StoredMetadata) else NO_NODES
    was = pc.index_in(works["id"], old.ids).fill_null(-1).to_numpy()
    is_new, earlier = was < 0, old.table()
    created = _create_works(stored, works.filter(is_new))
    stored.write("store/reveal_added_outside", nodes=created)
    known, known_nodes = works.filter(~is_new), old_nodes[was[~is_new]]
    differs = _differ(known, earlier.take(was[~is_new]))
    redescribed = zip(known_nodes[differs].tolist(), known.filter(differs).to_pylist(), strict=True)
    corrections = [{"node": node, "values": values} for node, values in redescribed]
    stored.outside.write("store/correct_publications", corrections=corrections)

    nodes, places = np.concatenate([old_nodes, created]), was.copy()
    places[is_new] = len(old) + np.arange(len(created))
    citing, work = unpair(references)
    wanted, held = distinct(pair(citing, places[work])), pair(old.citing, old.work)
    _link(
        stored,
        "store/create_outside_references",
        publications,
        nodes,
        np.setdiff1d(wanted, held, True),
    )
    if is_whole:
        _link(
            stored,
            "store/delete_outside_references",
            publications,
            nodes,
            np.setdiff1d(held, wanted, True),
        )
        stored.write("store/delete_outside_works", nodes=np.delete(old_nodes, was[~is_new]))


def _read(staged: Staged) -> tuple[pa.Table, np.ndarray]:
    """The works, and the references as pairs."""
    works, references = OUTSIDE_WORKS.empty_table(), OUTSIDE_REFERENCES.empty_table()
    if staged.outside_works and staged.outside_references:
        works, references = map(
            parquet.read_table, (staged.outside_works, staged.outside_references)
        )
    return works, pair(references["citing"].to_numpy(), references["work"].to_numpy())


def _differ(given: pa.Table, stored: pa.Table) -> np.ndarray:
    differences = (
        pc.not_equal(given[name], stored[name]).fill_null(given[name].is_valid())
        for name in ("year", "title")
    )
    return np.asarray(pc.or_(*differences))


def _create_works(stored: StoredCorpus, works: pa.Table) -> np.ndarray:
    def send(rows: slice) -> np.ndarray:
        columns = {name: as_parameter(works[name][rows]) for name in works.column_names}
        return np.array(stored.write("store/create_outside_works", **columns)[0]["nodes"], int)

    pages = in_pages(
        send, len(works), "Storing outside works", NODE_BATCH, parallel=not stored.transaction
    )
    return np.concatenate(list(pages))


def _link(
    stored: StoredCorpus, query: str, publications: np.ndarray, works: np.ndarray, pairs: np.ndarray
) -> None:
    citing, work = unpair(pairs)
    citing, work = publications[citing], works[work]

    def send(rows: slice) -> None:
        stored.write(query, citing=citing[rows], work=work[rows])

    if len(pairs):
        list(
            in_pages(
                send,
                len(pairs),
                "Storing outside references",
                LINK_BATCH,
                parallel=not stored.transaction,
            )
        )
