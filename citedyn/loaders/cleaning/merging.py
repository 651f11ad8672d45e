"""From spooled records to one for each publication."""

from collections.abc import Sequence

from citedyn.errors import CitedynError
from citedyn.loaders.cleaning.spool import Spool
from citedyn.loaders.slices import MEANINGS, Slice
from citedyn.platform.staged import PUBLICATIONS

_TEXTS = ("title", "venue", "field", "authors")
_COLUMNS = ", ".join(PUBLICATIONS.names[1:])
_MOST_ALIAS_DOUBLINGS = 6


def merge_records(spool: Spool, part: Slice) -> None:
    """Make the view `chosen`, with a row for each publication in the slice."""
    part.declare(spool.db)
    _resolve_aliases(spool)
    _gather_records(spool)
    _check_names(spool, part)
    _merge_repeats(spool, part)
    _add_fallbacks(spool, part)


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
    texts = list(dict.fromkeys([*_TEXTS, *spool.own, *sorted(spool.filled)]))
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
