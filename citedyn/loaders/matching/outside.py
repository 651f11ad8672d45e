"""Outside works: what two or more publications cite, and the corpus lacks."""

from pathlib import Path

from citedyn.loaders.batches import BATCH_ROWS
from citedyn.loaders.cleaning.spool import Spool, parquet_writer
from citedyn.loaders.matching.merged_spellings import merge_spellings
from citedyn.platform.staged import OUTSIDE_REFERENCES, OUTSIDE_WORKS

_FEWEST_CITERS = 2  # a work with one citer joins nothing to anything
_MOST_CITED_SHOWN = 10


def stage_outside(spool: Spool, described: bool, works: Path, references: Path) -> int:
    """Write the outside works and the references to them, report them, and count the works."""
    db = spool.db
    db.execute("""
        CREATE VIEW named_outside AS
        SELECT ordinal AS citing, key_of(cited) AS work
        FROM lacking JOIN ids ON ids.key = key_of(citing)
        WHERE work NOT IN (FROM shared_dois)
    """)
    cited, texts = "FROM named_outside", "SELECT '' AS work, 0 AS year, '' AS title LIMIT 0"
    if described:
        merge_spellings(db)
        db.execute("""
            CREATE TABLE described_outside AS
            SELECT ordinal AS citing, work, description
            FROM unmatched JOIN spellings USING (description) WHERE ordinal NOTNULL
        """)
        cited += " UNION ALL SELECT citing, work FROM described_outside"
        texts = """
            SELECT work, year, coalesce(text, title) AS title FROM (
                SELECT work, description, count(*) AS citers
                FROM described_outside SEMI JOIN recurring USING (work) GROUP BY ALL
            ) JOIN descriptions USING (description)
            QUALIFY row_number() OVER (
                PARTITION BY work ORDER BY citers DESC, coalesce(text, descriptions.title), year
            ) = 1
        """
    db.execute(f"""
        CREATE TABLE outside_pairs AS SELECT DISTINCT citing, work FROM ({cited});
        CREATE TABLE recurring AS SELECT work, count(*) AS citations FROM outside_pairs
        GROUP BY work HAVING citations >= {_FEWEST_CITERS};
        CREATE TABLE outside AS
        SELECT row_number() OVER (ORDER BY id) - 1 AS number, * FROM (
            SELECT work, coalesce(r.id, work) AS id, coalesce(r.year, t.year) AS year,
                coalesce(r.title, t.title) AS title, citations
            FROM recurring LEFT JOIN left_out r ON r.key = work LEFT JOIN ({texts}) t USING (work)
        )
    """)
    [(count, citations)] = db.execute("SELECT count(*), sum(citations) FROM outside").fetchall()
    most_cited = db.sql(f"""
        SELECT id, title, year, citations FROM outside
        ORDER BY citations DESC, id LIMIT {_MOST_CITED_SHOWN}
    """)
    spool.report.facts |= {
        "outside_works": count,
        "outside_references": citations or 0,
        "most_cited_outside": most_cited.to_arrow_table().to_pylist(),
    }
    numbered = "SELECT citing, number AS work FROM outside_pairs JOIN outside USING (work)"
    for path, schema, query in (
        (works, OUTSIDE_WORKS, "SELECT id, year, title FROM outside ORDER BY number"),
        (references, OUTSIDE_REFERENCES, f"{numbered} ORDER BY ALL"),
    ):
        with parquet_writer(path, schema) as writer:
            for batch in db.sql(query).to_arrow_reader(BATCH_ROWS):
                writer.write_batch(batch.cast(schema))
    return count
