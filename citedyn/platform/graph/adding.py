"""Merging new and corrected records into a stored corpus, in one transaction."""

import json
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Stated, decide_coverage
from citedyn.platform.graph.batched_load import create_links, create_publications
from citedyn.platform.graph.catalog import index_outside_works
from citedyn.platform.graph.edits import has_forecast, recheck
from citedyn.platform.graph.group_nodes import publish_group_nodes
from citedyn.platform.graph.ingest import column_types
from citedyn.platform.graph.locks import confirm_lock
from citedyn.platform.graph.outside_works import update_outside
from citedyn.platform.graph.queries import CypherQueries, held
from citedyn.platform.graph.store import LINK_BATCH, NODE_BATCH
from citedyn.platform.graph.stored_metadata import unresolved_file
from citedyn.platform.graph.stored_results import UNRESOLVED_PREFIX
from citedyn.platform.graph.transfer import MOST_READ_AT_ONCE, names_groups
from citedyn.platform.metadata import STANDARD, UNDATED
from citedyn.platform.network import pair
from citedyn.platform.staged import SOURCES, SYSTEM_LABELS, Base, Staged
from citedyn.progress import caveat

_LOST_COUNTS = ("citations_with_unknown_ids", "citations_outside_slice")


def add_to(
    name: str, stage: Callable[[Base], AbstractContextManager[Staged]], stated: Stated, year: int
) -> dict[str, Any]:
    """Returns the load report of the files, with the sizes and years of the whole corpus."""
    with held(name) as queries:
        had_forecast = has_forecast(queries)
        with stage(_base_of(queries)) as staged:
            counts = _merge(queries, staged, stated, year)
            has_groups = names_groups(staged) or queries.stored.record["groups"]
        pulled = recheck(queries.stored.reread(), queries.results.finished, had_forecast)
        if has_groups and len(pulled.corpus) <= MOST_READ_AT_ONCE:
            publish_group_nodes(pulled.corpus, pulled.results)
    return {**staged.report, "system": queries.corpus.system, **counts, **pulled.check.facts()}


def _base_of(queries: CypherQueries) -> Base:
    """What the files are matched against."""
    corpus, stored = queries.corpus, queries.stored
    if "unresolved" not in corpus.report:
        lost = sum(corpus.report.get("counts", {}).get(name, 0) for name in _LOST_COUNTS)
        caveat(
            f"{stored.name} was stored by release 0.1, which did not keep references that found "
            f"no target ({lost:,} at its load). To link those, give their citations again."
        )
    years = np.where(corpus.years == UNDATED, 0, corpus.years)
    own = {f.name: f.type for f in corpus.metadata.schema if f.name not in STANDARD.names}
    return Base(corpus.ids, years, unresolved_file(stored), own)


def _merge(queries: CypherQueries, staged: Staged, stated: Stated, year: int) -> dict[str, int]:
    """Nothing is deleted, and an empty cell changes nothing. The caller holds the corpus."""
    corpus, stored = queries.corpus, queries.stored
    records = parquet.read_table(staged.publications)
    is_new = pc.greater_equal(records["ordinal"], len(corpus))
    new = records.filter(is_new).sort_by("ordinal")
    changes = dict(_changes(corpus, records.filter(pc.invert(is_new))))
    citations = _not_among(parquet.read_table(staged.citations), corpus.citing, corpus.cited)
    sources = _new_sources(staged, corpus)
    stated = stated.over(corpus.stated)
    years = np.concatenate([corpus.years, new["year"].drop_null().to_numpy()])
    for position, change in changes.items():
        years[position] = change.get("year", years[position])
    decide_coverage(years[years != UNDATED], stated)  # refuses years that it would lack

    loaded, known = dict(stored.loaded_columns), queries.pulled.keys.nodes
    corrections = [{"node": int(known[at]), "values": change} for at, change in changes.items()]
    facts = {
        **stated._asdict(),
        "read_in": year if len(new) else stored.read_in,
        "columns": json.dumps(loaded | column_types(records.schema) | loaded),
        "sources": stored.record.get("sources", 0) + len(sources),
        "unresolved_file": None,
    }
    if staged.unresolved:
        facts["unresolved_file"] = name = f"{UNRESOLVED_PREFIX}{secrets.token_hex(6)}.parquet"
        stored.folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staged.unresolved, stored.folder / name)
    has_earlier_references = (stored.folder / stored.record.get("unresolved_file", "-")).exists()
    if staged.outside_works:
        index_outside_works(stored)
    with stored.atomically() as adding:
        created = [create_publications(adding, batch) for batch in new.to_batches(NODE_BATCH)]
        for batch in created:
            adding.write("store/reveal_added", nodes=batch, kind=SYSTEM_LABELS[corpus.system])
        for start in range(0, len(changes), NODE_BATCH):
            some = corrections[start : start + NODE_BATCH]
            adding.write("store/correct_publications", corrections=some)
        nodes = np.concatenate([known, *created])
        for batch in (*citations.to_batches(LINK_BATCH), *sources.to_batches(LINK_BATCH)):
            create_links(adding, batch, nodes)
        if corpus.report.get("keeps_outside", True):
            # Without the earlier references, the staged works are only those of the new files.
            is_whole = staged.report["keeps_outside"] and has_earlier_references
            update_outside(adding, staged, nodes, corpus.outside, is_whole)
        adding.write("store/finish_addition", facts=facts)
        confirm_lock(stored.store, stored.name)
    for path in stored.folder.glob(f"{UNRESOLVED_PREFIX}*"):
        if path.name != facts["unresolved_file"]:
            path.unlink()
    return {
        "publications_added": len(new),
        "publications_corrected": len(changes),
        "citations_added": len(citations),
        "sources_added": len(sources),
    }


def _changes(corpus: Corpus, records: pa.Table) -> Iterator[tuple[int, dict[str, Any]]]:
    """For each record that says something new, its position and those values."""
    if len(records) == 0:
        return
    names = [name for name in records.column_names if name != "ordinal"]
    known = [name for name in names if name in corpus.metadata.schema.names]
    positions = records["ordinal"].to_numpy()
    stored = pa.concat_tables(corpus.pages(known, positions)).to_pylist()
    for at, old, given in zip(positions, stored, records.select(names).to_pylist(), strict=True):
        if change := _difference(old, given):
            yield int(at), change


def _difference(old: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    change = {k: v for k, v in given.items() if v is not None and v != [] and v != old.get(k)}
    if "year" in change:
        change["date"] = given["date"]  # the old one belongs to the old year
    elif "date" in change and (old["date"] or "").startswith(change["date"]):
        del change["date"]  # it is only less precise
    return change


def _not_among(links: pa.Table, tails: np.ndarray, heads: np.ndarray) -> pa.Table:
    """`tails` and `heads` are sorted pairs."""
    known, wanted = pair(tails, heads), pair(links[0].to_numpy(), links[1].to_numpy())
    return links.filter(np.append(known, -1)[np.searchsorted(known, wanted)] != wanted)


def _new_sources(staged: Staged, corpus: Corpus) -> pa.Table:
    if not staged.sources:
        return SOURCES.empty_table()
    known = corpus.metadata.sources().filter(pc.field("origin") != "predicted")
    ends = (known[end].to_numpy() for end in ("paper", "source"))
    return _not_among(parquet.read_table(staged.sources), *ends)
