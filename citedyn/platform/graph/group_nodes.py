"""Authors, venues, institutions and topics as nodes, brought up to date by their differences.

A group that stays keeps its node, and so whatever a user has set on it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.cypher import cypher
from citedyn.platform.analysis.group_tables import measured_groups
from citedyn.platform.analysis.grouping import groups_of
from citedyn.platform.analysis.schema import COLUMNS, NODE_METHODS, VERSIONS
from citedyn.platform.corpus import Corpus
from citedyn.platform.graph.catalog import labels_in_use
from citedyn.platform.graph.group_leaders import note_group_leaders
from citedyn.platform.graph.group_links import update_links
from citedyn.platform.graph.outside_works import NO_NODES
from citedyn.platform.graph.pull import in_pages, pull_nodes, pull_properties
from citedyn.platform.graph.store import NODE_BATCH
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_results import StoredResults
from citedyn.platform.graph.writeback import as_parameter, write_properties
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import NODES, TOPIC, Node, unshadowed
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Result, Results
from citedyn.progress import caveat


class GroupNodes(NamedTuple):
    """What the nodes of one kind are to be. `values` are their properties, beside the id."""

    result: Result
    node: Node
    groups: Groups
    values: dict[str, pa.Array]


def wanted_nodes(corpus: Corpus, results: Results) -> Iterator[GroupNodes]:
    """A kind at a time. Topics and all measures wait until the corpus has its statistics."""
    return (_wanted(corpus, kind, results) for kind in _kinds(results))


def publish_group_nodes(corpus: Corpus, results: StoredResults) -> None:
    """Make the nodes those that are wanted. The caller holds the corpus."""
    stored = results.stored
    constrained = dict(map(tuple, stored.store.rows(cypher("groups/constraints"))))
    kinds = [kind for kind in _kinds(results) if _is_free(stored, NODES[kind].label, constrained)]
    with results.writing([_result(corpus, kind, results) for kind in kinds]):
        in_use = labels_in_use(stored.store)
        for kind in kinds:
            wanted, nodes = _wanted(corpus, kind, results), stored.of_kind(NODES[kind].label)
            old = pull_nodes(nodes) if nodes.label in in_use else NO_NODES
            if len(wanted.groups) or len(old):
                _update(nodes, wanted, old, results.publication_nodes)
    note_group_leaders(corpus, results)


def _kinds(results: Results) -> list[str]:
    return [kind for kind in NODES if kind != TOPIC or results.current("topics")]


def _wanted(corpus: Corpus, kind: str, results: Results) -> GroupNodes:
    groups = groups_of(corpus, unshadowed(kind))
    values = _values(corpus, kind, groups, results.current("normalised"))
    return GroupNodes(_result(corpus, kind, results), NODES[kind], groups, values)


def _result(corpus: Corpus, kind: str, results: Results) -> Result:
    method, measures = NODE_METHODS[kind], results.current("normalised")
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
    stored: StoredCorpus, wanted: GroupNodes, old_nodes: np.ndarray, publications: np.ndarray
) -> None:
    _, node, groups, values = wanted
    old = pull_properties(stored, old_nodes, ["id", *values])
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


def _create(stored: StoredCorpus, node: Node, table: pa.Table) -> np.ndarray:
    def send(rows: slice) -> np.ndarray:
        (row,) = stored.write("groups/create_nodes", rows=as_parameter(table[rows]))
        return np.array(row["nodes"], np.int64)

    description = f"Storing {node.label.lower()}s"
    return np.concatenate(list(in_pages(send, len(table), description, NODE_BATCH)))
