"""A record's DOI leads to it, unless other records have the same one, as a book's chapters may."""

from citedyn.loaders.cleaning.spool import Spool

_PAIRS = "(FROM stated_pairs UNION ALL FROM earlier_pairs)"


def link_dois(spool: Spool, any_dois: bool) -> None:
    """Add the DOIs that citations name to `aliases` and `ids`. Leaves `shared_dois` (key)."""
    db = spool.db
    if not any_dois:
        db.execute("CREATE TABLE shared_dois (key VARCHAR)")
        return
    db.execute(f"""
        CREATE TABLE named_dois AS
        SELECT DISTINCT key_of(doi) AS key, id FROM profiles
        WHERE doi NOTNULL AND key IN (
            SELECT key_of(cited) FROM {_PAIRS} WHERE contains(cited, '10.')
            UNION ALL SELECT key_of(citing) FROM {_PAIRS} WHERE contains(citing, '10.')
        );
        DELETE FROM named_dois USING (
            SELECT key FROM ids UNION ALL SELECT key FROM aliases UNION ALL SELECT key FROM records
        ) taken WHERE taken.key = named_dois.key;
        CREATE TABLE shared_dois AS SELECT key FROM named_dois GROUP BY key HAVING count(*) > 1;
        DELETE FROM named_dois WHERE key IN (FROM shared_dois);
        INSERT INTO aliases FROM named_dois;
        INSERT INTO ids SELECT named_dois.key, ordinal FROM named_dois JOIN ids ON ids.key = id
    """)
