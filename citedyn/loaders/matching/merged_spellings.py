"""Which of the references that match no record describe one and the same work.

A reference has a label, such as `reimer-2013-r-v55-p1869`, if it says enough to tell its work from
others. Labels and DOIs that occur together are one work. Each takes only its commonest partner,
so that one wrong DOI cannot chain many works together.
"""

from duckdb import DuckDBPyConnection

_TITLE_LETTERS = 40  # enough to tell an author's works of one year apart, and before most subtitles

# Sources are abbreviated and cut short in many ways, which mostly agree in their first letters.
_STEM = """concat_ws('-', split_part(source, ' ', 1)[:3],
    nullif(split_part(source, ' ', 2)[:3], ''), nullif(split_part(source, ' ', 3)[:1], ''))"""
_LABELS = f"""
    CASE WHEN surname NOTNULL THEN surname || '-' || year || '-' || coalesce(source[1], '')
         ELSE 'anonymous-' || year || '-' || replace(source, ' ', '-')
    END || '-v' || volume || '-p' || page AS placed,
    surname || '-' || year || '-' || title[:{_TITLE_LETTERS}] AS titled,
    CASE WHEN placed IS NULL AND title IS NULL AND source NOTNULL THEN
        surname || coalesce('-' || initial, '') || '-' || year || '-' || {_STEM}
        || coalesce('-v' || volume, '') || coalesce('-p' || page, '')
    END AS sourced
"""


def merge_spellings(db: DuckDBPyConnection) -> None:
    """The view `spellings` (description, work). Ambiguous and bare references are not in it."""
    db.execute(f"""
        CREATE TABLE labels AS
        SELECT description, doi, {_LABELS} FROM cited ANTI JOIN matches USING (description);

        CREATE TABLE labelled AS
        SELECT description, doi, coalesce(placed, usual.value, titled, sourced) AS label,
            coalesce(placed, usual.value) NOTNULL AS is_placed
        FROM labels LEFT JOIN ({_commonest("labels", "titled", "placed")}) usual ON key = titled;

        CREATE TABLE doi_of AS {_commonest("labelled", "label", "doi")};

        CREATE TABLE merged_dois AS
        SELECT home.key, doi_of.value
        FROM ({_commonest("(FROM labelled WHERE is_placed)", "doi", "label")}) home
        JOIN doi_of ON doi_of.key = home.value WHERE home.key != doi_of.value;

        CREATE VIEW spellings AS
        SELECT description, coalesce(merged_dois.value, doi, doi_of.value, label) AS work
        FROM labelled LEFT JOIN doi_of ON doi_of.key = label
        LEFT JOIN merged_dois ON merged_dois.key = coalesce(doi, doi_of.value)
        WHERE work NOTNULL
    """)


def _commonest(rows: str, key: str, value: str) -> str:
    """SQL for (key, value): the value that most spellings give with each key."""
    return f"""
        SELECT key, value FROM (
            SELECT {key} AS key, {value} AS value, count(*) AS votes FROM {rows}
            WHERE {key} NOTNULL AND {value} NOTNULL GROUP BY ALL
        ) QUALIFY row_number() OVER (PARTITION BY key ORDER BY votes DESC, value) = 1
    """
