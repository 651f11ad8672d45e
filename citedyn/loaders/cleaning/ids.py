"""`identifiers.id_key` in SQL."""

from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType
from duckdb.sqltypes import VARCHAR

from citedyn.identifiers import MAY_BE_RESPELT, PLAIN_DOI, id_keys

_OPENALEX_ADDRESS = "https://openalex.org/"


def declare_key_of(db: DuckDBPyConnection) -> None:
    """The macro `key_of(id)`. Only the rare spellings leave DuckDB for Python.

    Bare DOIs and plain numbers come by the hundred million, and are spared the patterns too.
    """
    db.create_function("respelt", id_keys, [VARCHAR], VARCHAR, type=PythonUDFType.ARROW)
    db.execute(rf"""
        CREATE MACRO key_of(id) AS CASE
            WHEN starts_with(id, '10.') AND contains(id, '/') AND strlen(id) = length(id)
                AND NOT (contains(id, '%') OR contains(id, ' ') OR ends_with(id, '.'))
                THEN lower(id)
            WHEN NOT (contains(id, '.') OR contains(id, '/') OR contains(id, ':')) THEN id
            WHEN regexp_matches(id, '{PLAIN_DOI}') THEN lower(id[instr(id, '10.'):])
            WHEN regexp_full_match(id, '\Q{_OPENALEX_ADDRESS}\EW\d+')
                THEN replace(id, '{_OPENALEX_ADDRESS}', '')
            WHEN regexp_matches(id, '{MAY_BE_RESPELT}') THEN respelt(id)
            ELSE id END
    """)
