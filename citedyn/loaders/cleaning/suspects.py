"""Records and citations that are kept, but that the user should look at."""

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


def report_contradicted_dates(spool: Spool) -> None:
    """Count citations that date their target more than a year from its record's year.

    Such an id has often lost a part, and names another work.
    """
    if spool.dates_targets:
        spool.count(
            "citations_contradicting_target_date",
            """
            SELECT place,
                citing || ' -> ' || cited || ' of ' || cited_year || ', not ' || year AS value
            FROM raw_citations JOIN staged ON key_of(id) = key_of(cited)
            WHERE abs(cited_year - year) > 1
            """,
        )
