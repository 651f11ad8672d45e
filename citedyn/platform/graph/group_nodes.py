"""Authors, venues, institutions and topics as nodes, brought up to date by their differences.

A group that stays keeps its node, and so whatever a user has set on it.
"""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.cypher import cypher
from citedyn.platform.analysis.group_tables import measured_groups
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.schema import COLUMNS, NODE_METHODS, VERSIONS
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.catalog import labels_in_use
from citedyn.platform.graph.group_links import update_links
from citedyn.platform.graph.outside_works import NO_NODES
from citedyn.platform.graph.pull import in_pages, pull_nodes
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.graph.writeback import as_parameter, write_properties
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import NODES, TOPIC, Node, find_groups
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Result
from citedyn.progress import caveat

_NODE_BATCH = 10_000


def publish_group_nodes(corpus: Corpus, results: StoredResults) -> None:
    """The caller holds the corpus. Topics and all measures wait until it has its statistics."""
    stored = results.stored
    measures = results.current("normalised")
    kinds = [kind for kind in NODES if kind != TOPIC or results.current("topics")]
    constrained = dict(map(tuple, stored.store.rows(cypher("groups/constraints"))))
    kinds = [kind for kind in kinds if _is_free(stored, NODES[kind].label, constrained)]
    with results.writing([_result(corpus, NODE_METHODS[kind], measures) for kind in kinds]):
        in_use = labels_in_use(stored.store)
        for kind in kinds:
            node, nodes = NODES[kind], stored.of_kind(NODES[kind].label)
            groups = groups_of(corpus, kind) if kind == TOPIC else find_groups(corpus, kind)
            old = pull_nodes(nodes) if nodes.label in in_use else NO_NODES
            if len(groups) or len(old):
                values = _values(corpus, kind, groups, measures)
                _update(nodes, node, groups, values, old, results.publication_nodes)


def _result(corpus: Corpus, method: str, measures: Result | None) -> Result:
    inputs, settings = corpus.column_fingerprint(*COLUMNS[method]), {"measured": bool(measures)}
    provenance = Provenance(inputs, settings, VERSIONS[method])
    return Result(method, provenance, [], measures.excluded if measures else [])


def _is_free(stored: StoredCorpus, label: str, constraints: Mapping[str, str]) -> bool:
    """A user's own authors may have to have distinct names, for example, and ours do not."""
    if name := constraints.get(label):
        caveat(f"{stored.name} gets no {label} nodes, as this database constrains those: {name}.")
    return not name


def _values(
    corpus: Corpus, kind: str, groups: Groups, measures: Result | None
) -> dict[str, pa.Array]:
    if measures is None or len(groups) == 0:
        return {"name": groups.names}
    rows = measured_groups(corpus, kind, groups, measures.excluded).drop(columns="id")
    if kind == TOPIC:
        from citedyn.platform.analysis.topics import topic_facts  # SciPy is slow to import

        rows = rows.join(topic_facts(corpus, groups))
    table = pa.Table.from_pandas(rows, preserve_index=False)
    return {name: table[name].combine_chunks() for name in table.column_names}


def _update(
    stored: StoredCorpus,
    node: Node,
    groups: Groups,
    values: dict[str, pa.Array],
    old_nodes: np.ndarray,
    publications: np.ndarray,
) -> None:
    old = _read(stored, old_nodes, ["id", *values])
    was = pc.index_in(groups.ids, pa.array(map(str, old["id"]), pa.string()))
    was = was.fill_null(-1).to_numpy()
    kept, new = np.flatnonzero(was >= 0), np.flatnonzero(was < 0)
    nodes = np.empty(len(groups), dtype=np.int64)
    nodes[kept] = old_nodes[was[kept]]
    if len(gone := np.delete(old_nodes, was[kept])):
        stored.run("groups/delete_nodes", nodes=gone)
    differences = (old[n][was[kept]] != as_parameter(v.take(kept)) for n, v in values.items())
    if len(changed := kept[np.any(list(differences), axis=0)]):
        write_properties(stored, nodes[changed], {n: v.take(changed) for n, v in values.items()})
    if len(new):
        stored.run("groups/index")
        nodes[new] = _create(stored, node, pa.table({"id": groups.ids, **values}).take(new))
    update_links(stored, node, groups, nodes, kept, publications)


def _read(stored: StoredCorpus, nodes: np.ndarray, names: list[str]) -> dict[str, np.ndarray]:
    def page(rows: slice) -> list[list[object]]:
        return list(stored.rows("store/read_properties", nodes=nodes[rows], names=names)[0][0])

    pages = list(in_pages(page, len(nodes), "Reading groups")) if len(nodes) else []
    return {
        name: np.fromiter((value for part in pages for value in part[at]), object, len(nodes))
        for at, name in enumerate(names)
    }


def _create(stored: StoredCorpus, node: Node, table: pa.Table) -> np.ndarray:
    def send(rows: slice) -> np.ndarray:
        (row,) = stored.write("groups/create_nodes", rows=as_parameter(table[rows]))
        return np.array(row["nodes"], np.int64)

    description = f"Storing {node.label.lower()}s"
    return np.concatenate(list(in_pages(send, len(table), description, _NODE_BATCH)))
