"""From references that describe a work to pairs of ids, which then count as any citation does."""

from itertools import starmap

from citedyn.loaders.cleaning.spool import Spool
from citedyn.loaders.cleaning.unresolved import DESCRIPTION, EARLIER_REFERENCES, Earlier
from citedyn.loaders.matching.dois import link_dois
from citedyn.loaders.matching.keys import make_keys
from citedyn.loaders.matching.rules import BY_IDENTIFIER, RULES, match_descriptions
from citedyn.loaders.report import MOST_EXAMPLES


def match_references(spool: Spool, earlier: Earlier, sliced: bool) -> bool:
    """Match the references of the files, and those that earlier loads left unmatched.

    Returns whether there were any. Records outside the slice take part, so that a slice has
    the matches that the whole has.

    Leaves the views `stated` and `earlier` (citing, cited, place), and `unmatched`, with a row for
    each citer and description. Those are rows of `descriptions`, `cited` and `matches`.
    """
    db = spool.db
    db.execute("""
        CREATE VIEW stated_pairs AS
        SELECT citing, cited, place FROM raw_citations ANTI JOIN superseded USING (place);
        CREATE VIEW new_profiles AS
        SELECT key AS id, doi, authors[1] AS author, year, venue, venue_abbreviation, volume, page,
            last_page, title, array_to_string(authors[2:], ';') AS coauthors
        FROM records ANTI JOIN superseded USING (place);
        CREATE VIEW profiles AS FROM new_profiles UNION ALL BY NAME FROM earlier_profiles
    """)
    link_dois(spool, "doi" in spool.filled or earlier.profiles > 0)
    if not spool.sizes["references"] and not earlier.references:
        db.execute("CREATE VIEW stated AS FROM stated_pairs")
        db.execute("CREATE VIEW earlier AS FROM earlier_pairs")
        return False
    _gather(spool, sliced)
    _identify(spool)
    make_keys(db)
    match_descriptions(db)
    earlier_place = spool.first_place(EARLIER_REFERENCES)
    db.execute(f"""
        CREATE TABLE matched AS
        SELECT citing, id AS cited, place, kind FROM mentions JOIN matches USING (description)
        WHERE id NOTNULL;
        CREATE VIEW stated AS FROM stated_pairs
        UNION ALL SELECT citing, cited, place FROM matched WHERE place != {earlier_place};
        CREATE VIEW earlier AS FROM earlier_pairs
        UNION ALL SELECT citing, cited, place FROM matched WHERE place = {earlier_place};
        CREATE TABLE unmatched AS
        SELECT citing, ordinal, description, min(mentions.rowid) AS mention
        FROM mentions ANTI JOIN (FROM matches WHERE id NOTNULL) USING (description)
        LEFT JOIN (
            SELECT citing, ordinal FROM (SELECT DISTINCT citing FROM mentions)
            JOIN ids ON ids.key = key_of(citing)
        ) USING (citing) GROUP BY ALL
    """)
    _report(spool, earlier_place)
    return True


def _gather(spool: Spool, sliced: bool) -> None:
    """`mentions` has every reference, and `descriptions` one for each way to describe a work."""
    parts = ", ".join(DESCRIPTION)
    within = "SEMI JOIN ids ON ids.key = key_of(citing)" if sliced else ""
    spool.db.execute(f"""
        CREATE TABLE mentions AS SELECT *, hash({parts}) AS description FROM (
            SELECT r.* FROM raw_references r ANTI JOIN superseded USING (place) {within}
            UNION ALL BY NAME FROM earlier_references
        );
        CREATE TABLE descriptions AS SELECT description, {parts} FROM mentions
        WHERE rowid IN (SELECT min(rowid) FROM mentions GROUP BY description)
    """)


def _identify(spool: Spool) -> None:
    """The table `identified` (description, id), with every record that a reference's ids name."""
    spool.db.execute("""
        CREATE TABLE cited_ids AS
        SELECT description, position, key_of(id) AS key FROM (
            SELECT description, unnest(ids) AS id, generate_subscripts(ids, 1) AS position
            FROM descriptions WHERE len(ids) > 0
        ) WHERE id != '';

        CREATE TABLE identified AS
        WITH known AS (
            SELECT key FROM records UNION SELECT key FROM ids ANTI JOIN aliases USING (key)
        )
        SELECT DISTINCT description, id FROM cited_ids JOIN (
            SELECT key, key AS id FROM known
            UNION ALL SELECT key_of(doi), id FROM profiles WHERE doi NOTNULL
            UNION ALL SELECT key, key_of(id) FROM aliases WHERE key_of(id) IN (FROM known)
        ) USING (key)
    """)


def _report(spool: Spool, earlier_place: int) -> None:
    db, report, in_files = spool.db, spool.report, f"place != {earlier_place}"
    found = db.execute(f"SELECT kind, count(*) FROM matched WHERE {in_files} GROUP BY 1").fetchall()
    by_kind = dict.fromkeys((BY_IDENTIFIER, *RULES), 0) | dict(found)
    report.facts |= {"references": spool.sizes["references"], "matched_references": by_kind}
    spool.sizes["matched"] = sum(by_kind.values())
    [(used,)] = db.execute(f"SELECT count(*) FROM mentions WHERE {in_files}").fetchall()
    report.add("references_of_records_left_out", spool.sizes["references"] - used)
    quoted = f"""
        SELECT place, citing || ' -> ' || coalesce(text, title, ids[1], '') AS value
        FROM mentions WHERE {in_files} AND description
    """
    tied = f"{quoted} IN (SELECT description FROM matches WHERE id IS NULL)"
    unknown = used - spool.sizes["matched"] - spool.count("ambiguous_references", tied)
    examples = db.execute(
        f"{quoted} NOT IN (SELECT description FROM matches) LIMIT {MOST_EXAMPLES}"
    )
    report.add("unmatched_references", unknown, starmap(spool.example, examples.fetchall()))
