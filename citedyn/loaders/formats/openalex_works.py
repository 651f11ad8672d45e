"""What is kept of an OpenAlex work, and how it becomes batches."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import Batch
from citedyn.loaders.formats.titles import without_tags
from citedyn.loaders.lists import as_count, is_filled, is_first_in_row, nest, unnest
from citedyn.loaders.report import Report
from citedyn.loaders.tables.columns import as_text

_TEXT = pa.string()
_NAMED = pa.struct({"display_name": _TEXT})
_ENTITY = pa.struct({"id": _TEXT, "display_name": _TEXT})
_INSTITUTION = pa.struct([*_ENTITY, ("country_code", _TEXT)])
_AUTHORSHIP = pa.struct(
    {"author": _ENTITY, "institutions": pa.list_(_INSTITUTION), "countries": pa.list_(_TEXT)}
)
WORK = pa.schema(
    {
        **dict.fromkeys(("id", "doi", "title", "display_name"), _TEXT),
        **dict.fromkeys(("publication_date", "updated_date"), _TEXT),
        **dict.fromkeys(("publication_year", "cited_by_count"), pa.float64()),  # as pandas saves
        "is_xpac": pa.bool_(),
        "referenced_works": pa.list_(_TEXT),
        "primary_location": pa.struct({"source": _ENTITY}),
        "host_venue": _ENTITY,
        "primary_topic": pa.struct({"field": _NAMED}),
        "concepts": pa.list_(pa.struct({"display_name": _TEXT, "level": pa.int64()})),
        "keywords": pa.list_(pa.struct({"display_name": _TEXT, "keyword": _TEXT})),
        "authorships": pa.list_(_AUTHORSHIP),
    }
)


def work_batches(
    rows: pa.Table, file: Path, report: Report, deleted: np.ndarray
) -> Iterator[Batch]:
    """Batches from rows of `WORK`. `deleted` holds the sorted numbers of withdrawn works."""
    is_other = pc.match_substring_regex(rows["id"], r"openalex\.org/([^Ww]|[Ww]\D)")
    rows = report.leave_out("records_that_are_no_works", file, rows, is_other, "id")
    rows = report.leave_out("xpac_works", file, rows, rows["is_xpac"], "id")
    if len(deleted):
        numbers = work_numbers(rows["id"])
        is_deleted = deleted.take(np.searchsorted(deleted, numbers), mode="clip") == numbers
        is_listed = pa.array(is_deleted & (numbers > 0))
        rows = report.leave_out("deleted_works", file, rows, is_listed, "id")
    for works in rows.combine_chunks().to_batches():
        yield Batch("publications", file, _publications(works, _partition(file)))
        cited, work = unnest(works["referenced_works"])
        ends = {"citing": work_ids(works["id"]).take(work), "cited": work_ids(cited)}
        yield Batch("citations", file, pa.table(ends | {"row": works["row"].take(work)}))


def work_ids(ids: pa.Array) -> pa.Array:
    """`W123`, whether it is given so, as an address or as a number."""
    ids = _short(ids)
    return pc.if_else(pc.ascii_is_decimal(ids), pc.binary_join_element_wise("W", ids, ""), ids)


def work_numbers(ids: pa.ChunkedArray) -> np.ndarray:
    """123 for `W123`, and 0 for what is no work's id."""
    return as_count(pc.ascii_ltrim(_short(ids), "W")).fill_null(0).to_numpy()


def _short(ids: pa.Array) -> pa.Array:
    return pc.replace_substring(ids, "https://openalex.org/", "")


def _partition(file: Path) -> str | None:
    name, _, date = file.parent.name.partition("=")
    return date if name == "updated_date" else None


def _publications(works: pa.RecordBatch, partition: str | None) -> pa.Table:
    source = pc.struct_field(works["primary_location"], "source")

    def of_venue(key: str) -> pa.Array:
        return pc.coalesce(pc.struct_field(source, key), pc.struct_field(works["host_venue"], key))

    topic = pc.struct_field(works["primary_topic"], ["field", "display_name"])
    updated = pc.coalesce(works["updated_date"], pa.scalar(partition, _TEXT))
    return pa.table(
        {
            "id": work_ids(works["id"]),
            "year": as_count(as_text(works["publication_year"], "year")),
            "date": works["publication_date"],
            "title": without_tags(pc.coalesce(works["title"], works["display_name"])),
            "venue": of_venue("display_name"),
            "venue_id": _short(of_venue("id")),
            "field": pc.coalesce(topic, _top_concept(works["concepts"])),
            "doi": pc.replace_substring(works["doi"], "https://doi.org/", ""),
            "source_citations": as_count(as_text(works["cited_by_count"], "count")),
            "keywords": _keywords(works["keywords"]),
            **_people(works["authorships"]),
            "version": pc.binary_join_element_wise(updated, partition or "0", " "),
            "row": works["row"],
        }
    )


def _top_concept(concepts: pa.ListArray) -> pa.Array:
    """Older records have concepts, best first, where newer ones have a topic."""
    flat, owners = unnest(concepts)
    broad = pc.fill_null(pc.equal(pc.struct_field(flat, "level"), 0), False)
    first = pc.index_in(pa.array(np.arange(len(concepts))), pa.array(owners).filter(broad))
    return pc.struct_field(flat, "display_name").filter(broad).take(first)


def _keywords(keywords: pa.ListArray) -> pa.Array:
    flat, owners = unnest(keywords)
    words = pc.coalesce(*flat.flatten())
    return nest(words, owners, len(keywords), is_first_in_row(words, owners))


def _people(authorships: pa.ListArray) -> dict[str, pa.Array]:
    """Every named author in order, and each of their institutions and countries once."""
    rows, (flat, work) = len(authorships), unnest(authorships)
    author_ids, authors = pc.struct_field(flat, "author").flatten()
    institutions, author = unnest(pc.struct_field(flat, "institutions"))
    institution_ids, names, seats = institutions.flatten()
    is_new = is_first_in_row(pc.coalesce(institution_ids, names), work[author]) & is_filled(names)

    # Older records give a country only as the seat of an institution.
    stated, stating = unnest(pc.struct_field(flat, "countries"))
    owners = work[np.concatenate([stating, author])]
    order = np.argsort(owners, kind="stable")
    countries, owners = pa.concat_arrays([stated, seats]).take(order), owners[order]
    return {
        "authors": nest(authors, work, rows, is_filled(authors)),
        "author_ids": _id_lists(author_ids, work, rows, is_filled(authors)),
        "institutions": nest(names, work[author], rows, is_new),
        "institution_ids": _id_lists(institution_ids, work[author], rows, is_new),
        "countries": nest(countries, owners, rows, is_first_in_row(countries, owners)),
    }


def _id_lists(ids: pa.Array, owners: np.ndarray, rows: int, keep: np.ndarray) -> pa.Array:
    """Ids beside their names, unless a row has no id at all."""
    has_any = np.bincount(owners[keep & is_filled(ids)], minlength=rows) > 0
    return nest(_short(ids).fill_null(""), owners, rows, keep & has_any[owners])
