"""Making a `Corpus` from staged files or a simulated network, and staging one for the graph."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import Coverage, Stated, decide_coverage
from citedyn.platform.metadata import SOURCE_LINKS, STANDARD, UNDATED, Metadata, TableMetadata
from citedyn.platform.network import Network, distinct, pair, unpair
from citedyn.platform.outside import NO_OUTSIDE, Outside
from citedyn.platform.staged import CITATIONS, OUTSIDE_REFERENCES, PUBLICATIONS, UNRESOLVED, Staged

_STRAYS_SHOWN = 3


def coverage_of(
    years: np.ndarray, metadata: Metadata, stated: Stated, read_in: int | None
) -> Coverage:
    def dates(year: int) -> list[str | None]:
        pages = metadata.pages(["date"], np.flatnonzero(years == year))
        return list(pa.concat_tables(pages)["date"].to_pylist())

    return decide_coverage(years[years != UNDATED], stated, dates, read_in)


def staged_coverage(staged: Staged, stated: Stated, read_in: int | None) -> Coverage:
    table = parquet.read_table(staged.publications, columns=["year", "date"])
    dated = TableMetadata(table)
    return coverage_of(table["year"].fill_null(UNDATED).to_numpy(), dated, stated, read_in)


def covered_report(staged: Staged, coverage: Coverage) -> dict[str, Any]:
    """The load report, with the years that were decided on, and the strays outside them."""
    report = {**staged.report, **coverage.facts()}
    if coverage.strays:
        outside = (pc.field("year") < coverage.first_year) | (pc.field("year") > coverage.last_year)
        strays = parquet.read_table(staged.publications, columns=["id", "year"], filters=outside)
        examples = [
            {"file": None, "row": None, "value": f"{row['id']} of {row['year']}"}
            for row in strays[:_STRAYS_SHOWN].to_pylist()
        ]
        report["counts"] = {**report.get("counts", {}), "stray_publications": coverage.strays}
        report["examples"] = {**report.get("examples", {}), "stray_publications": examples}
    return report


def read_staged(staged: Staged, stated: Stated, read_in: int, **naming: Any) -> Corpus:
    """`naming` has the name, system and origin."""
    table = parquet.read_table(staged.publications).drop_columns("ordinal")
    ends = (column.to_numpy() for column in parquet.read_table(staged.citations).columns)
    sources = (
        conformed(parquet.read_table(staged.sources), SOURCE_LINKS) if staged.sources else None
    )
    metadata = TableMetadata(
        table,
        SOURCE_LINKS.empty_table() if sources is None else sources,
        parquet.read_table(staged.unresolved) if staged.unresolved else UNRESOLVED.empty_table(),
    )
    years = table["year"].fill_null(UNDATED).to_numpy()
    coverage = coverage_of(years, metadata, stated, read_in)
    return Corpus(
        table["id"].combine_chunks(),
        years,
        *unpair(distinct(pair(*ends))),
        coverage,
        metadata,
        _read_outside(staged),
        report=covered_report(staged, coverage),
        stated=stated,
        read_in=read_in,
        **naming,
    )


def simulated_corpus(network: Network, described: pa.Table | None, **naming: Any) -> Corpus:
    """`described` has the ids and other columns of the rows. Without it they are numbered."""
    if described is None:
        numbers = np.char.zfill(np.arange(network.size).astype(str), len(str(network.size)))
        described = conformed(pa.table({"id": numbers, "year": network.years}), STANDARD)
    metadata = TableMetadata(described)
    stated = Stated(network.first_year, network.last_complete_year)
    return Corpus(
        described["id"].combine_chunks(),
        network.years,
        network.citing,
        network.cited,
        decide_coverage(network.years, stated),
        metadata,
        report={"unresolved": 0},
        stated=stated,
        **naming,
    )


def stage_corpus(corpus: Corpus, folder: Path) -> Staged:
    paths = {name: folder / f"{name}.parquet" for name in ("publications", "citations")}
    own = corpus.metadata.schema
    schema, written = own.insert(0, PUBLICATIONS.field("ordinal")), 0
    with parquet.ParquetWriter(paths["publications"], schema) as writer:
        for page in corpus.pages(own.names):
            ordinals = pa.array(np.arange(written, written := written + len(page)))
            writer.write_table(pa.table([ordinals, *page.columns], schema=schema))
    citations = pa.table([corpus.citing, corpus.cited], schema=CITATIONS)
    parquet.write_table(citations, paths["citations"])
    outside = corpus.outside
    optional = {
        "sources": corpus.metadata.sources(),
        "unresolved": corpus.metadata.unresolved(),
        "outside_works": outside.table(),
        "outside_references": pa.table([outside.citing, outside.work], schema=OUTSIDE_REFERENCES),
    }
    for name, table in optional.items():
        if len(table):
            paths[name] = folder / f"{name}.parquet"
            parquet.write_table(table, paths[name], compression="zstd")
    return Staged(**paths, report=dict(corpus.report))


def _read_outside(staged: Staged) -> Outside:
    if not (staged.outside_works and staged.outside_references):
        return NO_OUTSIDE
    ends = (column.to_numpy() for column in parquet.read_table(staged.outside_references).columns)
    return Outside.of(parquet.read_table(staged.outside_works), *ends)


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """With exactly the columns of `schema`, empty where the table lacks them."""
    present: Mapping[str, Any] = dict(zip(table.column_names, table.columns, strict=True))
    return pa.table(
        [present.get(f.name, pa.nulls(len(table), f.type)) for f in schema], schema=schema
    )
