"""References and records with their parts in one spelling, so that they can be compared."""

from collections.abc import Callable

import pyarrow as pa
from duckdb import DuckDBPyConnection

from citedyn.loaders.batches import BATCH_ROWS
from citedyn.loaders.matching.spellings import author_name, cited_name, source_words, title_letters

# A volume or a page is its first run of digits, with any letters before it but the "e" that
# article numbers may have.
_NUMBER = r"""
    CREATE MACRO number_in(text) AS CASE
        WHEN try_cast(text AS UINTEGER)::VARCHAR = text THEN text
        ELSE nullif(regexp_replace(
            regexp_extract(lower(text), '[a-z]*\d+|^[ivxlc]+\b'), '^e?0*', ''), '') END
"""
_NAME_PARTS = "split_part(key, ' ', 1) AS surname, nullif(split_part(key, ' ', 2), '') AS initial"
# Books are abbreviated and cut short in many ways, which agree in their words' first letters.
_SOURCE_PARTS = """
    key, left(key, 1) AS source_initial,
    rtrim(left(split_part(key, ' ', 1), 3) || '-' || left(split_part(key, ' ', 2), 3), '-')
        AS source_stem,
    nullif(left(split_part(key, ' ', 3), 1), '') AS third_initial
"""


def make_keys(db: DuckDBPyConnection) -> None:
    """The tables `cited` and `works`, from `descriptions` and `profiles`."""
    db.execute(_NUMBER)
    db.execute(
        r"CREATE MACRO letters(t) AS regexp_replace(lower(strip_accents(t)), '\PL', '', 'g')"
    )
    _respell(db, "cited_names", cited_name, "SELECT author FROM descriptions", _NAME_PARTS)
    _respell(db, "author_names", author_name, "SELECT author FROM profiles", _NAME_PARTS)
    sources = """SELECT venue FROM descriptions UNION ALL SELECT venue FROM profiles
                 UNION ALL SELECT venue_abbreviation FROM profiles"""
    _respell(db, "source_names", source_words, sources, _SOURCE_PARTS)
    titles = "SELECT title FROM descriptions UNION ALL SELECT title FROM profiles"
    _respell(db, "titles", title_letters, titles, "key")
    parts = """
        surname, initial, s.key AS source, source_initial, year, number_in(volume) AS volume,
        number_in(page) AS page, t.key AS title
    """
    db.execute(f"""
        CREATE TABLE cited AS SELECT description, doi, {parts}, source_stem, third_initial,
            coauthors
        FROM descriptions d
        LEFT JOIN (SELECT description, key AS doi FROM cited_ids WHERE position = 1)
            USING (description)
        LEFT JOIN cited_names n ON n.text = author LEFT JOIN source_names s ON s.text = venue
        LEFT JOIN titles t ON t.text = d.title;

        CREATE TABLE works AS SELECT DISTINCT id, key_of(doi) AS doi, {parts}, coauthors,
            letters(author) AS full_name,
            try_cast(last_page AS UINTEGER) AS last_page
        FROM (
            SELECT *, unnest(
                [coalesce(venue, venue_abbreviation), coalesce(venue_abbreviation, venue)]
            ) AS either FROM profiles
        ) p
        LEFT JOIN author_names n ON n.text = author LEFT JOIN source_names s ON s.text = either
        LEFT JOIN titles t ON t.text = p.title;

        DROP TABLE cited_names; DROP TABLE source_names; DROP TABLE titles
    """)


def _respell(
    db: DuckDBPyConnection, table: str, key: Callable[[str], str | None], texts: str, columns: str
) -> None:
    """A table of `text` and `columns` made from its `key`, once for each distinct text."""
    query = f"SELECT DISTINCT text FROM ({texts}) t(text) WHERE text NOTNULL"
    distinct = db.sql(query).to_arrow_table()
    pages = distinct.to_batches(BATCH_ROWS)
    keys = (pa.array(map(key, page["text"].to_pylist()), pa.string()) for page in pages)
    keyed = distinct.append_column("key", pa.chunked_array(keys, pa.string()))
    db.from_arrow(keyed).select(f"text, {columns}").create(table)
