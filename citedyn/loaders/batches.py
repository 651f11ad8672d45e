"""What a loader yields: Arrow rows of one kind, from one file."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.cleaning.own_columns import OwnColumn
from citedyn.platform.texts import TEXTS

BATCH_ROWS = 1 << 17
_OWN_COLUMN_WEIGHT = 8  # so that one column of 20 kB texts makes a batch of under 300 MB

Kind = Literal[
    "publications", "fallbacks", "citations", "references", "sources", "aliases", "venues", "fields"
]

_DESCRIPTION = {
    **dict.fromkeys(("id", "year", "date", "title", "venue", "field"), pa.string()),
    "authors": TEXTS,
}
# These are staged like a user's own columns, if any record has a value. A `doi` also leads to its
# record, unless several records share it. Lists of ids lie beside their names, with "" for none.
OPTIONAL_COLUMNS = {
    "doi": pa.string(),
    "cites_as": TEXTS,  # reporter citations
    "source_citations": pa.int64(),  # the publisher's own count
    "keywords": TEXTS,
    "author_ids": TEXTS,
    "venue_id": pa.string(),
    "institutions": TEXTS,
    "institution_ids": TEXTS,
    "countries": TEXTS,
}
# These only serve to match references. `page` is the first page, or else the article number.
MATCHING_COLUMNS = dict.fromkeys(("volume", "page", "last_page", "venue_abbreviation"), pa.string())
_NAMES = {"key": pa.string(), "name": pa.string(), "rank": pa.int32()}

# Any column but the ids may be left out, and numbers may be given for text. `year` and `date` are
# passed as the source has them. Every kind also takes `row`, its place in the file.
COLUMNS: dict[Kind, dict[str, pa.DataType]] = {
    # Of records with one id, the greatest `version` wins, along with the citations on its row.
    # Without versions they are merged. `venue_key` and `field_key` point into the last two kinds.
    "publications": _DESCRIPTION
    | OPTIONAL_COLUMNS
    | MATCHING_COLUMNS
    | dict.fromkeys(("version", "venue_key", "field_key"), pa.string()),
    # What is known of an id from those that cite it. It is used if no publication has the id, and
    # if `cited_by`, where given, is a publication that is kept.
    "fallbacks": _DESCRIPTION | {"cited_by": pa.string()},
    "citations": {"citing": pa.string(), "cited": pa.string()},
    # What is cited, as the source describes it: the `text` as written, and its parts. `ids` are
    # DOIs or other ids, and `author` is the first.
    "references": {"citing": pa.string(), "text": pa.string(), "ids": TEXTS}
    | dict.fromkeys(("author", "year", "venue", "volume", "page", "title"), pa.string())
    | {"coauthors": pa.string()},  # the other authors' surnames, between semicolons
    "sources": dict.fromkeys(("paper", "source", "origin"), pa.string()) | {"score": pa.float64()},
    # Another id of the publication `id`.
    "aliases": {"alias": pa.string(), "id": pa.string()},
    # Of several names for a key, one that the slice asks for wins, and then the lowest rank.
    "venues": _NAMES,
    "fields": _NAMES,
}
ID_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "publications": ("id",),
    "fallbacks": ("id",),
    "citations": ("citing", "cited"),
    "references": ("citing",),
    "sources": ("paper", "source"),
    "aliases": ("alias", "id"),
    "venues": ("key",),
    "fields": ("key",),
}


class Batch(NamedTuple):
    """Rows with some of the `COLUMNS` of their kind. Batches may come in any order.

    `file` is the whole path, since a row is known by its file and its number. `own` describes
    the user's own columns of publications, which `rows` has under `own_key(0)` and so on. It is
    the same list in each of their batches.
    """

    kind: Kind
    file: Path
    rows: pa.Table
    own: Sequence[OwnColumn] = ()

    @classmethod
    def of(cls, kind: Kind, file: Path, records: Iterable[Mapping[str, Any]]) -> "Batch":
        """A batch from dictionaries, whose ids, years and dates are text."""
        schema = pa.schema(COLUMNS[kind] | {"row": pa.int64()})
        return cls(kind, file, pa.Table.from_pylist(list(records), schema))


def own_key(number: int) -> str:
    """A user's name for a column need not be safe in SQL, so it is not used until the end."""
    return f"own_{number}"


def rows_per_batch(own_columns: int) -> int:
    """Fewer with a user's own columns, which may be many or hold whole abstracts."""
    return max(BATCH_ROWS // (_OWN_COLUMN_WEIGHT + own_columns), 1) if own_columns else BATCH_ROWS


def with_columns(rows: pa.Table, **columns: pa.ChunkedArray) -> pa.Table:
    """The same rows with these columns added or replaced."""
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | columns)


def without_point_zero(rows: pa.Table, *names: str) -> pa.Table:
    """Restore the whole numbers that were written from floats, as in `2008.0`."""
    for name in names:
        if name in rows.column_names and pc.any(pc.ends_with(rows[name], ".0")).as_py():
            whole = pc.replace_substring_regex(rows[name], r"^(\s*\d+)\.0$", r"\1")
            rows = with_columns(rows, **{name: whole})
    return rows
