"""The authors of a release that keeps them in a file of their own, a row for each authorship."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.loaders.batches import with_columns
from citedyn.loaders.joining import scratch_tables
from citedyn.loaders.lists import is_filled, is_first_in_row, nest

# Sorted rows can spill to disk, which lists cannot. A position is a number or one of these words.
_JOINED = """
    SELECT publications.*, author, coalesce(nullif({name}, ''), author) AS name
    FROM publications LEFT JOIN authorships USING (id) {names}
    ORDER BY publications.row, try_cast(position AS INTEGER),
        list_position(['first', 'middle', 'last'], position), authorships.row
"""
_NAMES = """LEFT JOIN (
    FROM names QUALIFY row_number() OVER (PARTITION BY author ORDER BY row) = 1
) USING (author)"""


def with_authors(
    publications: Iterable[pa.Table],
    authorships: Iterable[pa.Table],
    names: Iterable[pa.Table] = (),
) -> Iterator[pa.Table]:
    """The publications with `authors` and `author_ids`. An author without a name goes by the id.

    authorships: `id`, `position`, `author`, and `name` unless `names` has one for each `author`.
    """
    with scratch_tables() as tables:
        name = "NULL"
        for table, batches in (("authorships", authorships), ("names", names)):
            for rows in batches:
                tables.add(table, rows)
                name = "name" if len(rows) and "name" in rows.column_names else name
        if "authorships" not in tables:
            yield from publications
            return
        for rows in publications:
            tables.add("publications", rows)
        if "publications" in tables:
            query = _JOINED.format(name=name, names=_NAMES if "names" in tables else "")
            yield from map(_gathered, _in_whole_publications(tables.query(query)))


def _in_whole_publications(batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
    held = next(batches)
    for batch in batches:
        goes_on = pc.equal(held["row"], batch["row"][0])
        if len(whole := held.filter(pc.invert(goes_on))):
            yield whole
        held = pa.concat_tables([held.filter(goes_on), batch])
    yield held


def _gathered(rows: pa.Table) -> pa.Table:
    """A row for each publication. An author with several affiliations is listed once."""
    _, starts, owners = np.unique(rows["row"], return_index=True, return_inverse=True)
    ids, names = (rows[column].combine_chunks().fill_null("") for column in ("author", "name"))
    keep = is_filled(names) & (is_first_in_row(ids, owners) | ~is_filled(ids))
    return with_columns(
        rows.drop_columns(["author", "name"]).take(starts),
        authors=nest(names, owners, len(starts), keep),
        author_ids=nest(ids, owners, len(starts), keep),
    )
