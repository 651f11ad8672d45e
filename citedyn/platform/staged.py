"""A cleaned corpus on disk, ready for the graph: where loaders end and ingest begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from citedyn.platform.columns import STANDARD_COLUMNS

SYSTEM_LABELS = {"science": "Paper", "law": "Case", "patents": "Patent"}

# `ordinal` counts from 0 in the order of (year with the undated last, id), as the rows do.
# `date` is ISO text, as precise as the source: 1966, 1966-06 or 1966-06-13.
# The user's own columns follow these, in types that Neo4j can hold.
PUBLICATIONS = pa.schema(
    {"ordinal": pa.int64()}
    | dict.fromkeys(STANDARD_COLUMNS, pa.string())
    | {"year": pa.int32(), "authors": pa.list_(pa.string())}
)
# Both ends are ordinals. There are no repeats or self-citations; rows are in any order.
CITATIONS = pa.schema([("citing", pa.int64()), ("cited", pa.int64())])
SOURCES = pa.schema(
    [
        ("paper", pa.int64()),
        ("source", pa.int64()),
        ("origin", pa.string()),
        ("score", pa.float64()),
    ]
)
# Works that two or more publications cite and the corpus lacks, in order of id.
OUTSIDE_WORKS = pa.schema([("id", pa.string()), ("year", pa.int32()), ("title", pa.string())])
# Distinct pairs of an ordinal and a row of the outside works.
OUTSIDE_REFERENCES = pa.schema([("citing", pa.int64()), ("work", pa.int64())])
# What the loaders keep for a later addition, and alone read. A row is one of these:
# - `citing` and `cited`: a pair of ids, of which at least one is no publication's;
# - `citing` alone: a reference that matched no record, with its text and parts;
# - `publication`: the DOI and other parts by which a later reference may describe this id;
# - `left_out`: the year and title of a cited record that a slice left out.
UNRESOLVED = pa.schema(
    dict.fromkeys(("citing", "cited", "publication", "left_out", "text", "doi"), pa.string())
    | dict.fromkeys(("author", "venue", "venue_abbreviation", "volume", "page"), pa.string())
    | dict.fromkeys(("coauthors", "last_page", "title"), pa.string())
    | {"year": pa.int32(), "ids": pa.list_(pa.string())}
)


@dataclass(frozen=True)
class Base:
    """A stored corpus that files are added to.

    A staged record whose id is in `ids` has that position as its ordinal, and that spelling. New
    records are numbered from `len(ids)`. Citations and sources may join either kind.

    years: by position in `ids`, with 0 for the undated.
    unresolved: the references that earlier loads could not link.
    own_columns: the types of the user's columns. A table that corrects one called `topic` is
        then not taken to give fields, and digits that are added to a column of text stay text.
    """

    ids: pa.Array
    years: np.ndarray
    unresolved: Path | None = None
    own_columns: Mapping[str, pa.DataType] = field(default_factory=dict)


@dataclass(frozen=True)
class Staged:
    """Parquet files in the schemas above, and the load report as plain JSON values.

    The optional files are None when they would have no rows. After an addition, the two outside
    files describe the whole corpus.
    """

    publications: Path
    citations: Path
    sources: Path | None = None
    report: dict[str, Any] = field(default_factory=dict)
    unresolved: Path | None = None
    outside_works: Path | None = None
    outside_references: Path | None = None
