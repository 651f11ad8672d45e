"""References that found no target. They are kept, and link when an addition brings it."""

from pathlib import Path

from pyarrow import parquet

from citedyn.loaders.batches import BATCH_ROWS
from citedyn.loaders.cleaning.spool import Spool
from citedyn.platform.staged import UNRESOLVED

EARLIER_REFERENCES = Path("the references of earlier loads")


def gather_earlier(spool: Spool, path: Path | None) -> None:
    """The view `earlier`, with the references that earlier loads could not link."""
    if path is None:
        spool.db.execute("CREATE VIEW earlier AS FROM raw_citations WHERE false")
        return
    spool.attach("waiting", path)
    place = spool.first_place(EARLIER_REFERENCES)
    spool.db.execute(
        f"CREATE VIEW earlier AS SELECT citing, cited, {place}::BIGINT AS place FROM waiting"
    )


def count_linked(spool: Spool) -> int:
    """How many of the earlier references now join two publications."""
    [(linked,)] = spool.db.execute("""
        SELECT count(DISTINCT (a.ordinal, b.ordinal))
        FROM earlier JOIN ids a ON a.key = key_of(citing) JOIN ids b ON b.key = key_of(cited)
        WHERE a.ordinal != b.ordinal
    """).fetchall()
    return linked


def stage_unresolved(spool: Spool, path: Path, sliced: bool) -> int:
    """Write the distinct pairs that lack an end, and count them.

    An end is written under the id of its publication, since a later load may not know its aliases.
    """
    from_files = "FROM stated"
    if sliced:
        from_files += " SEMI JOIN ids ON ids.key = key_of(citing)"
    pairs = spool.db.sql(f"""
        WITH lacking AS (
            SELECT citing, cited, a.ordinal AS citing_ordinal, b.ordinal AS cited_ordinal
            FROM ({from_files} UNION ALL FROM earlier)
            LEFT JOIN ids a ON a.key = key_of(citing) LEFT JOIN ids b ON b.key = key_of(cited)
            WHERE a.ordinal IS NULL OR b.ordinal IS NULL
        )
        SELECT DISTINCT coalesce(a.id, x.id, citing) AS citing, coalesce(b.id, y.id, cited) AS cited
        FROM lacking
        LEFT JOIN numbered a ON a.ordinal = citing_ordinal
        LEFT JOIN numbered b ON b.ordinal = cited_ordinal
        LEFT JOIN aliases x ON x.key = key_of(citing) LEFT JOIN aliases y ON y.key = key_of(cited)
        ORDER BY ALL
    """)
    written = 0
    with parquet.ParquetWriter(path, UNRESOLVED, compression="zstd") as writer:
        for batch in pairs.to_arrow_reader(BATCH_ROWS):
            writer.write_batch(batch.cast(UNRESOLVED))
            written += len(batch)
    return written
