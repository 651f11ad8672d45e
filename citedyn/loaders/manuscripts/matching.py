"""Finding a manuscript's entries among a corpus's works, by the rules that a load matches by."""

from collections.abc import Sequence

import pyarrow as pa
from duckdb import DuckDBPyConnection

from citedyn.identifiers import reporter_key
from citedyn.loaders.batches import OPTIONAL_COLUMNS
from citedyn.loaders.cleaning.ids import declare_key_of
from citedyn.loaders.cleaning.unresolved import DESCRIPTION
from citedyn.loaders.cleaning.workspace import engine
from citedyn.loaders.manuscripts.entries import Entry
from citedyn.loaders.matching.keys import make_keys
from citedyn.loaders.matching.merged_spellings import merge_spellings
from citedyn.loaders.matching.rules import TELLING_TITLE, match_descriptions
from citedyn.loaders.matching.spellings import author_name
from citedyn.platform.staged import PUBLICATIONS, UNRESOLVED
from citedyn.scratch import scratch_folder

RECORDS = pa.schema(
    [
        *map(PUBLICATIONS.field, ("id", "year", "title", "venue", "authors")),
        *((name, OPTIONAL_COLUMNS[name]) for name in ("doi", "cites_as")),
    ]
)
_ENTRIES = pa.schema([("description", pa.int64()), *map(UNRESOLVED.field, DESCRIPTION)])
_SHORTEST_CASE_NAME = 10  # letters; with its year, a title so short still names a case


def match_entries(
    entries: Sequence[Entry], records: pa.Table, unresolved: pa.Table
) -> list[list[str]]:
    """For each entry, the ids that it may have, likeliest first: a record's, or an outside work's.

    An outside work's id is made from its description, so it may be that of no work.
    `records` is as RECORDS, and `unresolved` is what the load kept.
    """
    with scratch_folder() as folder, engine(folder) as db:
        declare_key_of(db)
        db.register("entries", _described(entries))
        db.register("records", records)
        db.register("reported", _reporter_citations(records))
        db.register("kept", unresolved)
        _gather(db)
        make_keys(db)
        match_descriptions(db)
        _match_bare_titles(db)
        # A volume, a venue and a page may look like a reporter citation, which is no DOI.
        db.execute("UPDATE cited SET doi = NULL WHERE description >= 0 AND contains(doi, ' ')")
        merge_spellings(db)
        found = db.execute("""
            SELECT description // 2, id FROM (
                SELECT description, id, 0 AS choice FROM matches WHERE id NOTNULL
                UNION ALL SELECT description, work, 1 FROM spellings
                UNION ALL SELECT description, label, 2 FROM labelled  -- if no citer has its DOI
                UNION ALL SELECT description, key, 3 FROM cited_ids WHERE contains(key, ' ')
            ) WHERE description >= 0 AND id NOTNULL ORDER BY choice, description, id
        """).fetchall()
    ids: list[list[str]] = [[] for _ in entries]
    for number, id_ in found:
        ids[number].append(id_)
    return ids


def _described(entries: Sequence[Entry]) -> pa.Table:
    """Each entry twice: in full, and as Web of Science would cite it.

    That site gives no article's title, and a book's title as its source.
    """
    rows = []
    for number, entry in enumerate(entries):
        first, *others = [(author_name(name) or " ").split(" ") for name in entry.authors] or [[]]
        reported = reporter_key(f"{entry.volume} {entry.venue} {entry.page}")
        ids = [*entry.ids, *filter(None, [reported, *map(reporter_key, entry.ids)])]
        row = vars(entry) | {"ids": ids, "author": ", ".join(filter(None, first)) or None}
        row["coauthors"] = ";".join(name[0] for name in others) or None
        rows.append(row | {"description": 2 * number})
        untitled: dict[str, object] = {"description": 2 * number + 1, "title": None, "ids": []}
        rows.append(row | untitled | {"venue": entry.venue or entry.title})
    return pa.Table.from_pylist(rows, _ENTRIES)


def _reporter_citations(records: pa.Table) -> pa.Table:
    cases = records.select(["id", "cites_as"]).filter(records["cites_as"].is_valid()).to_pylist()
    rows = [{"id": c["id"], "key": reporter_key(text)} for c in cases for text in c["cites_as"]]
    return pa.Table.from_pylist(rows, pa.schema({"id": pa.string(), "key": pa.string()}))


def _gather(db: DuckDBPyConnection) -> None:
    """The tables that the matcher reads.

    The corpus's unmatched references to the same authors and years come along, with negative
    numbers, since they decide which spellings are one outside work.
    """
    parts = ", ".join(DESCRIPTION)
    db.execute(f"""
        CREATE TABLE alike AS
        SELECT -dense_rank() OVER (ORDER BY {parts}) AS description, {parts} FROM kept
        SEMI JOIN entries e ON e.year = kept.year AND contains(
            regexp_replace(lower(strip_accents(kept.author)), '\\PL', '', 'g'),
            split_part(e.author, ',', 1))
        WHERE citing NOTNULL AND cited IS NULL;
        CREATE TABLE unmatched AS FROM entries UNION ALL FROM alike;
        CREATE TABLE descriptions AS SELECT DISTINCT * FROM unmatched;

        CREATE TABLE profiles AS
        SELECT id, r.doi, r.authors[1] AS author, r.year, r.venue, venue_abbreviation, volume, page,
            last_page, r.title, array_to_string(r.authors[2:], ';') AS coauthors
        FROM records r LEFT JOIN (FROM kept WHERE publication NOTNULL) ON publication = id
        UNION ALL BY NAME SELECT left_out AS id, year, title FROM kept WHERE left_out NOTNULL;

        CREATE TABLE cited_ids AS
        SELECT description, generate_subscripts(ids, 1) AS position, key_of(unnest(ids)) AS key
        FROM descriptions;
        CREATE TABLE identified AS SELECT DISTINCT description, id FROM cited_ids JOIN (
            SELECT key_of(id) AS key, id FROM profiles
            UNION ALL SELECT key_of(doi), id FROM profiles WHERE doi NOTNULL
            UNION ALL SELECT key, id FROM reported
        ) USING (key)
    """)


def _match_bare_titles(db: DuckDBPyConnection) -> None:
    """Where either side lacks the authors or the year, a title that only one record has must do.

    And an entry that has a title is matched with it, or not at all.
    """
    db.execute(f"""
        DELETE FROM matches WHERE description > 0 AND description % 2 = 1;
        INSERT INTO matches
        SELECT description, 'title', min(w.id) FROM cited c JOIN works w USING (title)
        ANTI JOIN matches USING (description)
        WHERE description >= 0 AND (c.surname = w.surname) IS NOT false
        AND (c.surname IS NULL OR w.surname IS NULL OR c.year IS NULL OR w.year IS NULL) AND (
            length(title) >= {TELLING_TITLE} AND (abs(c.year - w.year) <= 1) IS NOT false
            OR length(title) >= {_SHORTEST_CASE_NAME} AND c.year = w.year)
        GROUP BY description HAVING min(w.id) = max(w.id)
    """)
