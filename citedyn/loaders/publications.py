"""From spooled records to one row for each publication, numbered in order of time."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.loaders.batches import rows_per_batch
from citedyn.loaders.report import MOST_EXAMPLES
from citedyn.loaders.slices import MEANINGS, Slice
from citedyn.loaders.spool import Spool, parquet_writer
from citedyn.platform.staged import PUBLICATIONS, Base

_TEXTS = ("title", "venue", "field", "authors")
_COLUMNS = ", ".join(PUBLICATIONS.names[1:])
_MOST_ALIAS_DOUBLINGS = 6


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
    # DOIs are the same in any case, and as addresses. Other ids are not.
    db.execute(
        "CREATE MACRO key_of(id) AS CASE WHEN starts_with(id, '10.') THEN lower(id) "
        "WHEN contains(id, 'doi.org/10.') THEN lower(id[instr(id, 'doi.org/') + 8:]) ELSE id END"
    )
    part.declare(db)
    ordinals = np.arange(len(base.ids))
    db.register("base", pa.table({"ordinal": ordinals, "id": base.ids.cast(pa.large_string())}))
    db.execute("""
        CREATE TABLE stored AS
        SELECT key_of(id) AS key, min(ordinal) AS ordinal FROM base WHERE id NOTNULL GROUP BY key
    """)
    _resolve_aliases(spool)
    _gather_records(spool)
    _check_names(spool, part)
    _merge_repeats(spool, part)
    _add_fallbacks(spool, part)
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


def _resolve_aliases(spool: Spool) -> None:
    """Follow chains of aliases to their ends. Aliases that run in a circle are ignored.

    A stored publication keeps its id, so that id is nobody's alias.
    """
    spool.db.execute("""
        CREATE TABLE aliases AS
        SELECT key_of(alias) AS key, arg_max(id, place) AS id FROM raw_aliases
        WHERE key NOT IN (SELECT key FROM stored) GROUP BY key
    """)
    for _ in range(_MOST_ALIAS_DOUBLINGS):
        changed = spool.db.execute("""
            UPDATE aliases SET id = next.id FROM aliases next WHERE key_of(aliases.id) = next.key
        """).fetchall()
        if changed == [(0,)]:
            return
    spool.db.execute("DELETE FROM aliases WHERE key_of(id) IN (SELECT key FROM aliases)")


def _gather_records(spool: Spool) -> None:
    """The view `records`: each under its current id, with its venue and field looked up."""
    changes, joins = ["coalesce(aliases.id, p.id) AS id"], []
    for column, kind in (("venue", "venues"), ("field", "fields")):
        name = f"p.{column}"
        if spool.sizes[kind]:
            spool.db.execute(f"""
                CREATE TABLE {kind} AS
                SELECT key, arg_min(name, (NOT is_wanted_{column}(name), rank, place)) AS name
                FROM raw_{kind}
                WHERE name IS NOT NULL AND key IN (SELECT {column}_key FROM raw_publications)
                GROUP BY key
            """)
            name = f"coalesce({kind}.name, {name})"
            joins.append(f"LEFT JOIN {kind} ON {kind}.key = p.{column}_key")
        changes.append(f"nfc_normalize({name}) AS {column}")  # one venue, however it is accented
    spool.db.execute(f"""
        CREATE VIEW records AS SELECT *, key_of(id) AS key FROM (
            SELECT p.* REPLACE ({", ".join(changes)}), aliases.id IS NULL AS is_current
            FROM raw_publications p LEFT JOIN aliases ON aliases.key = key_of(p.id)
            {" ".join(joins)}
        )
    """)


def _check_names(spool: Spool, part: Slice) -> None:
    """Refuse a name that nothing has: a misspelt one would silently shrink the corpus."""
    for column, names in part.names.items():
        if not names:
            continue
        present = spool.db.execute(f"""
            SELECT name FROM (SELECT {column} AS name FROM records
                              UNION ALL SELECT name FROM raw_{column}s)
            WHERE name IS NOT NULL GROUP BY name ORDER BY count(*) DESC, name
        """).fetchall()
        known = {name.lower() for (name,) in present}
        for name in names:
            if name.strip().lower() not in known:
                commonest = ", ".join(repr(name) for (name,) in present[:12])
                hint = f"The commonest are {commonest}" if present else "These files name none"
                raise CitedynError(f"No publication has the {MEANINGS[column]} {name!r}. {hint}.")


def _merge_repeats(spool: Spool, part: Slice) -> None:
    """The view `kept`. Only repeated ids go through the costly merge."""
    db = spool.db
    # The slice is applied again after merging, since the record that wins may lie outside it.
    near = f"WHERE key IN (SELECT key FROM records WHERE {part.condition})" if part else ""
    db.execute(f"CREATE {'TABLE' if part else 'VIEW'} candidates AS FROM records {near}")
    db.execute(
        "CREATE TABLE repeated AS SELECT key FROM candidates GROUP BY key HAVING count(*) > 1"
    )
    db.execute("""
        CREATE TABLE repeats AS
        SELECT *, row_number() OVER (
            PARTITION BY key ORDER BY is_current DESC, version DESC NULLS LAST, place, year, title
        ) AS choice
        FROM candidates SEMI JOIN repeated USING (key)
    """)
    db.execute(
        "CREATE VIEW superseded AS SELECT place FROM repeats WHERE choice > 1 AND version NOTNULL"
    )
    repeats = spool.count(
        "duplicate_publications", "SELECT place, id AS value FROM repeats WHERE choice > 1"
    )
    texts = [*_TEXTS, *spool.own]
    _merge(spool, "merged", "FROM repeats WHERE choice = 1 OR version IS NULL", "choice", texts)
    db.execute(f"""
        CREATE VIEW kept AS FROM (
            SELECT key, place, id, year, date, {", ".join(texts)}
            FROM candidates ANTI JOIN repeated USING (key)
            UNION ALL FROM merged
        ) WHERE {part.condition}
    """)
    if part:
        [(kept,)] = db.execute("SELECT count(*) FROM kept").fetchall()
        spool.report.add("publications_outside_slice", spool.sizes["publications"] - repeats - kept)


def _merge(spool: Spool, table: str, records: str, order: str, columns: Sequence[str]) -> None:
    """One row for each key, with the first value that each column has. A date goes with its year.

    Windows spill to disk, which aggregates of text do not.
    """
    texts = (f"first_value({column} IGNORE NULLS) OVER same AS {column}" for column in columns)
    spool.db.execute(f"""
        CREATE TABLE {table} AS
        SELECT key, place, id, dated.year, dated.date, {", ".join(columns)} FROM (
            SELECT key, place, id, {", ".join(texts)},
                first_value(if(year IS NULL, NULL, {{'year': year, 'date': date}}) IGNORE NULLS)
                    OVER same AS dated
            FROM ({records})
            WINDOW same AS (PARTITION BY key ORDER BY {order}
                            ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
            QUALIFY row_number() OVER same = 1
        )
    """)


def _add_fallbacks(spool: Spool, part: Slice) -> None:
    """The view `chosen`: the kept publications, and those known only from being cited.

    Where the descriptions of one of those disagree, the commonest wins.
    """
    descriptions = f"""
        SELECT key_of(id) AS key, {_COLUMNS}, min(place) AS place, count(*) AS votes
        FROM raw_fallbacks
        WHERE cited_by IS NULL
            OR key_of(cited_by) IN (SELECT key FROM kept UNION ALL SELECT key FROM stored)
        GROUP BY ALL
    """
    _merge(spool, "fallbacks", descriptions, "votes DESC, place, year, title", _TEXTS)
    spool.db.execute(
        f"CREATE TABLE described AS FROM fallbacks ANTI JOIN records USING (key) "
        f"ANTI JOIN stored USING (key) WHERE {part.condition}"
    )
    spool.count("publications_known_from_citations", "SELECT place, id AS value FROM described")
    spool.db.execute("CREATE VIEW chosen AS FROM kept UNION ALL BY NAME FROM described")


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
        SELECT {", ".join([_COLUMNS, *own])}, place, ordinal FROM (
            SELECT chosen.* REPLACE (coalesce(base.id, chosen.id) AS id), stored.ordinal
            FROM chosen LEFT JOIN stored USING (key) LEFT JOIN base USING (ordinal)
        ) ORDER BY year NULLS LAST, id
    """)
    stored_years = base.years.astype(np.int32)
    staged, added, next_ordinal = [stored_years[:0]], [], len(base.ids)
    with parquet_writer(path, schema) as writer:
        for batch in rows.to_arrow_reader(rows_per_batch(len(schema))):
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
