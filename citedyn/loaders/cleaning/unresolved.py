"""References that found no target. They are kept, and link when an addition brings it."""

from pathlib import Path
from typing import NamedTuple

from pyarrow import parquet

from citedyn.loaders.batches import BATCH_ROWS, MATCHING_COLUMNS
from citedyn.loaders.cleaning.spool import Spool
from citedyn.platform.staged import UNRESOLVED

EARLIER_REFERENCES = Path("the references of earlier loads")
DESCRIPTION = ("text", "ids", "author", "coauthors", "year", "venue", "volume", "page", "title")
_PROFILE = "doi, author, coauthors, year, venue, venue_abbreviation, volume, page, last_page, title"


class Earlier(NamedTuple):
    """How many rows of these kinds earlier loads left."""

    references: int
    profiles: int


def gather_earlier(spool: Spool, path: Path | None) -> Earlier:
    """A view for each kind of row in `UNRESOLVED`, with what earlier loads kept."""
    db = spool.db
    db.register("no_rows", UNRESOLVED.empty_table())
    if path:
        spool.attach("stored_rows", path)
    place = f"{spool.first_place(EARLIER_REFERENCES)}::BIGINT AS place"
    db.execute(f"""
        CREATE {"VIEW" if path else "TABLE"} waiting AS
        FROM no_rows {"UNION ALL BY NAME FROM stored_rows" if path else ""};
        CREATE VIEW earlier_pairs AS SELECT citing, cited, {place} FROM waiting WHERE cited NOTNULL;
        CREATE VIEW earlier_references AS SELECT citing, {", ".join(DESCRIPTION)}, {place}
        FROM waiting WHERE citing NOTNULL AND cited IS NULL;
        CREATE VIEW earlier_profiles AS SELECT publication AS id, {_PROFILE}
        FROM waiting WHERE publication NOTNULL;
        CREATE VIEW earlier_left_out AS SELECT left_out AS id, year, title
        FROM waiting WHERE left_out NOTNULL
    """)
    [counts] = db.execute(
        "SELECT (SELECT count(*) FROM earlier_references), (SELECT count(*) FROM earlier_profiles)"
    ).fetchall()
    return Earlier(*counts)


def count_linked(spool: Spool) -> int:
    """How many of the earlier references now join two publications."""
    [(linked,)] = spool.db.execute("""
        SELECT count(DISTINCT (a.ordinal, b.ordinal))
        FROM earlier JOIN ids a ON a.key = key_of(citing) JOIN ids b ON b.key = key_of(cited)
        WHERE a.ordinal != b.ordinal
    """).fetchall()
    return linked


def gather_lacking(spool: Spool, sliced: bool, any_lacking: bool) -> None:
    """The tables `lacking`, of distinct pairs that lack an end, and `left_out`, of such ends.

    An end is written under the id of its publication, since a later load may not know its aliases.
    """
    from_files = "FROM stated"
    if sliced:
        from_files += " SEMI JOIN ids ON ids.key = key_of(citing)"
    spool.db.execute(f"""
        CREATE TABLE lacking AS
        WITH pairs AS (
            SELECT citing, cited, a.ordinal AS citing_ordinal, b.ordinal AS cited_ordinal
            FROM ({from_files} UNION ALL FROM earlier)
            LEFT JOIN ids a ON a.key = key_of(citing) LEFT JOIN ids b ON b.key = key_of(cited)
            WHERE {any_lacking} AND (a.ordinal IS NULL OR b.ordinal IS NULL)
        )
        SELECT DISTINCT coalesce(a.id, x.id, citing) AS citing, coalesce(b.id, y.id, cited) AS cited
        FROM pairs
        LEFT JOIN numbered a ON a.ordinal = citing_ordinal
        LEFT JOIN numbered b ON b.ordinal = cited_ordinal
        LEFT JOIN aliases x ON x.key = key_of(citing) LEFT JOIN aliases y ON y.key = key_of(cited);

        CREATE TABLE left_out AS
        SELECT key, id, year, title FROM (
            SELECT key, id, year, title, 1 AS choice, version FROM records WHERE {sliced}
            UNION ALL SELECT key, id, year, title, 2, NULL FROM fallbacks WHERE {sliced}
            UNION ALL SELECT key_of(id), id, year, title, 3, NULL FROM earlier_left_out
        ) r SEMI JOIN lacking ON r.key = key_of(cited) ANTI JOIN ids USING (key)
        QUALIFY row_number() OVER (
            PARTITION BY key ORDER BY choice, version DESC NULLS LAST, year, title, id
        ) = 1
    """)


def stage_unresolved(spool: Spool, path: Path, described: bool) -> int:
    """Write what an addition needs, if it needs anything, and count the references among it."""
    # Bulk releases cite by id, so of their many records only the DOIs can be asked for.
    is_export = described or spool.filled & MATCHING_COLUMNS.keys()
    profiles = f"""
        SELECT id, {_PROFILE if is_export else "doi"} FROM new_profiles
        SEMI JOIN ids ON ids.key = id WHERE {bool(is_export)} OR doi NOTNULL
    """
    if not is_export and "doi" not in spool.filled:
        profiles += " LIMIT 0"
    references = ["FROM lacking ORDER BY ALL"]
    if described:
        references.append(f"""
            SELECT citing, {", ".join(DESCRIPTION)}
            FROM mentions WHERE rowid IN (SELECT mention FROM unmatched)
        """)
    others = (
        "SELECT id AS left_out, year, title FROM left_out",
        f"""SELECT id AS publication, {_PROFILE}
            FROM (({profiles}) UNION BY NAME FROM earlier_profiles)""",
    )
    written = []
    with parquet.ParquetWriter(
        path, UNRESOLVED, compression="zstd", use_dictionary=False, write_statistics=False
    ) as writer:
        for query in (*references, *others):
            written.append(0)
            rows = spool.db.sql(f"FROM no_rows UNION ALL BY NAME ({query})")
            for batch in rows.to_arrow_reader(BATCH_ROWS):
                writer.write_batch(batch.cast(UNRESOLVED))
                written[-1] += len(batch)
    if not any(written):
        path.unlink()
    return sum(written[: len(references)])
