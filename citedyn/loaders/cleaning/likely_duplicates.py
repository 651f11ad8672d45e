"""Records that look like one work under two ids. They are kept apart, and reported."""

from citedyn.loaders.cleaning.spool import Spool


def report_likely_duplicates(spool: Spool) -> None:
    """Count records that repeat another's title under a new id.

    They also share its DOI, or else its year, venue, first author and page.
    """
    page, doi = (name if name in spool.filled else "NULL" for name in ("page", "doi"))
    spool.db.execute(f"""
        CREATE VIEW fingerprints AS
        SELECT place, id, title, unnest([
            hash(lower(trim(title)), year, venue, lower(authors[1]), {page}),
            if({doi} IS NULL, NULL, hash(lower(trim(title)), lower({doi}::VARCHAR)))
        ]) AS fingerprint
        FROM chosen WHERE trim(title) != ''
    """)
    spool.count(
        "likely_duplicate_publications",
        """
        SELECT DISTINCT ON (id) place, id || ' repeats ' || first || ': ' || title AS value FROM (
            SELECT *, first_value(id) OVER (PARTITION BY fingerprint ORDER BY place, id) AS first
            FROM fingerprints SEMI JOIN (
                SELECT fingerprint FROM fingerprints GROUP BY ALL HAVING count(*) > 1
            ) USING (fingerprint)
        ) WHERE id != first ORDER BY id, first
        """,
    )
