"""Which of the references that match no record describe one and the same work.

A reference has a label, such as `reimer-2013-r-v55-p1869`, if it says enough to tell its work from
others. Labels and DOIs that occur together are one work. Each takes only its commonest partner,
so that one wrong DOI cannot chain many works together.
"""

from duckdb import DuckDBPyConnection

from citedyn.loaders.matching.rules import TELLING_TITLE

_TITLE_LETTERS = 40  # enough to tell an author's works of one year apart, and before most subtitles

# A label is `precise` or `rough`, and a rough one stands for the precise one that it mostly goes
# with.
_LABELS = f"""
    CASE WHEN surname NOTNULL THEN surname || '-' || year || '-' || coalesce(source_initial, '')
         ELSE 'anonymous-' || year || '-' || replace(source, ' ', '-')
    END || '-v' || volume || '-p' || page AS placed,
    CASE WHEN title NOTNULL THEN surname || '-' || year || '-' || title[:{_TITLE_LETTERS}]
         WHEN placed IS NULL THEN
            surname || coalesce('-' || initial, '') || '-' || year || '-' || source_stem
    END AS rough,
    CASE WHEN title IS NULL AND placed IS NULL THEN
        coalesce('-v' || volume, '') || coalesce('-p' || page, '') ELSE ''
    END AS numbers,
    CASE WHEN title IS NULL THEN rough || '-' || third_initial END AS longer,
    length(title) >= {TELLING_TITLE} AS is_telling
"""


def merge_spellings(db: DuckDBPyConnection) -> None:
    """The view `spellings` (description, work). Ambiguous and bare references are not in it."""
    db.execute(f"""
        CREATE TABLE labels AS
        SELECT description, citers, surname, year, doi, placed NOTNULL AS is_placed, is_telling,
            true AS lends_doi,
            rough || numbers AS rough, coalesce(placed, longer || numbers) AS precise
        FROM (SELECT *, {_LABELS} FROM cited)
        JOIN (SELECT description, count(*) AS citers FROM unmatched GROUP BY ALL)
            USING (description)
        ANTI JOIN matches USING (description);

        -- A DOI is wrong if it is a record's that the reference did not match, or if it mostly
        -- goes with another author and year. With another author alone, it is too doubtful to
        -- take along all the references to a book.
        UPDATE labels SET doi = NULL WHERE description IN (SELECT description FROM identified);
        UPDATE labels SET doi = if(year != value[2], NULL, doi), lends_doi = is_placed
        FROM ({_commonest("labels", "doi", "(surname, year)")}) owner
        WHERE doi = key AND surname != value[1];

        CREATE TABLE labelled AS
        SELECT description, citers, doi, is_placed, lends_doi,
            coalesce(if(is_telling, usual.value, NULL), precise, usual.value, rough) AS label
        FROM labels LEFT JOIN ({_commonest("labels", "rough", "precise")}) usual ON key = rough;

        CREATE TABLE doi_of AS {_commonest("(FROM labelled WHERE lends_doi)", "label", "doi")};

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
    """SQL for (key, value): the value that most citers give with each key."""
    return f"""
        SELECT key, value FROM (
            SELECT {key} AS key, {value} AS value, sum(citers) AS votes FROM {rows}
            WHERE {key} NOTNULL AND {value} NOTNULL GROUP BY ALL
        ) QUALIFY row_number() OVER (PARTITION BY key ORDER BY votes DESC, value) = 1
    """
