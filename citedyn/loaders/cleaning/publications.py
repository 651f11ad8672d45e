"""Numbering the publications in order of time, after those that are stored, and writing them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.loaders.batches import rows_per_batch
from citedyn.loaders.cleaning.ids import declare_key_of
from citedyn.loaders.cleaning.merging import merge_records
from citedyn.loaders.cleaning.spool import Spool, parquet_writer
from citedyn.loaders.report import MOST_EXAMPLES
from citedyn.loaders.slices import Slice
from citedyn.platform.staged import PUBLICATIONS, Base


class Years(NamedTuple):
    """Years with 0 for the undated: of the staged rows, and of all publications by ordinal."""

    staged: np.ndarray
    by_ordinal: np.ndarray


def stage_publications(spool: Spool, part: Slice, base: Base, path: Path) -> Years:
    """Write the publications.

    Leaves these relations: `numbered` (ordinal, id) with every publication, staged or stored;
    `ids` (key, ordinal) with every id that leads to one; `aliases` (key, id); and `superseded`
    (place) with the records that a newer version replaced.
    """
    db = spool.db
    declare_key_of(db)
    ordinals = np.arange(len(base.ids))
    db.register("base", pa.table({"ordinal": ordinals, "id": base.ids.cast(pa.large_string())}))
    db.execute("""
        CREATE TABLE stored AS
        SELECT key_of(id) AS key, min(ordinal) AS ordinal FROM base WHERE id NOTNULL GROUP BY key
    """)
    merge_records(spool, part)
    years = _write(spool, base, path)
    spool.attach("staged", path)
    db.execute(f"""
        CREATE VIEW added AS SELECT ordinal, id FROM staged WHERE ordinal >= {len(base.ids)};
        CREATE VIEW numbered AS FROM added UNION ALL FROM base;
        CREATE TABLE ids AS
        SELECT key_of(id) AS key, ordinal FROM added
        UNION ALL FROM stored
        UNION ALL
        SELECT key, ordinal FROM aliases JOIN numbered ON key_of(aliases.id) = key_of(numbered.id)
    """)
    return years


def _write(spool: Spool, base: Base, path: Path) -> Years:
    # An empty column without a heading is only a trailing separator.
    own = {key: c for key, c in spool.own.items() if c.is_filled or not c.name.is_invented}
    spool.report.facts |= {
        "own_columns": {c.name.kept: c.type_in_words for c in own.values()},
        "renamed_columns": {
            c.name.given: c.name.kept for c in own.values() if c.name.given != c.name.kept
        },
    }
    schema = pa.schema([*PUBLICATIONS, *((c.name.kept, c.type) for c in own.values())])
    rows = spool.db.sql(f"""
        SELECT {", ".join([*PUBLICATIONS.names[1:], *own])}, place, ordinal FROM (
            SELECT chosen.* REPLACE (coalesce(base.id, chosen.id) AS id), stored.ordinal
            FROM chosen LEFT JOIN stored USING (key) LEFT JOIN base USING (ordinal)
        ) ORDER BY year NULLS LAST, id
    """)
    stored_years = base.years.astype(np.int32)
    staged, added, next_ordinal = [stored_years[:0]], [], len(base.ids)
    with parquet_writer(path, schema) as writer:
        for batch in rows.to_arrow_reader(rows_per_batch(len(own))):
            ordinals, years = batch["ordinal"].fill_null(-1).to_numpy(), batch["year"].fill_null(0)
            is_new, years = ordinals < 0, years.to_numpy()
            ordinals = np.where(is_new, next_ordinal + np.cumsum(is_new) - 1, ordinals)
            next_ordinal += int(is_new.sum())
            ours = batch.select(PUBLICATIONS.names[1:]).columns
            theirs = (column.finish(batch[key]) for key, column in own.items())
            writer.write_table(pa.table([ordinals, *ours, *theirs], schema=schema))
            staged.append(years.copy())
            added.append(years[is_new])
            corrected = ~is_new & (years > 0)
            stored_years[ordinals[corrected]] = years[corrected]
            undated = batch.select(["place", "id"]).filter(is_new & (years == 0))
            examples = (spool.example(*row.values()) for row in undated[:MOST_EXAMPLES].to_pylist())
            spool.report.add("undated_publications", len(undated), examples)
    return Years(np.concatenate(staged), np.concatenate([stored_years, *added]))
