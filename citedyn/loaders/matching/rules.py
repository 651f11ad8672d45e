"""Which record a reference describes. A match needs parts that agree, and no rival as good."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from citedyn.loaders.matching.spellings import are_one_source, are_related_sources

# Shorter titles, such as "Introduction" or "Book reviews", recur. In letters and digits.
TELLING_TITLE = 20
_TITLE_TYPOS = 0.05  # the share of a title's letters that may differ
_LONGEST_COMPARED = 300  # edit distances take quadratic time

# Pairs are compared only if they share one of these. Each is nearly unique, so the number of pairs
# grows with the references and not with their square.
_SOURCE = "c.source_initial = w.source_initial"
_AUTHOR_AND_YEAR = "c.surname = w.surname AND c.year = w.near_year"
_BLOCKS = (
    f"{_SOURCE} AND c.year = w.year AND c.volume = w.volume AND c.page = w.page",
    "c.surname = w.surname AND c.volume = w.volume AND c.page = w.page",
    f"{_AUTHOR_AND_YEAR} AND {_SOURCE} AND c.volume = w.volume",
    f"{_AUTHOR_AND_YEAR} AND {_SOURCE} AND c.page = w.page",
    f"{_AUTHOR_AND_YEAR} AND c.title NOTNULL AND left(c.title, 8) = left(w.title, 8)",
    f"c.title = w.title AND c.year = w.near_year AND length(c.title) >= {TELLING_TITLE}",
)

# Each is true if the two agree, false if they differ, and null if either lacks the part.
_COMPARISONS = f"""
    CASE WHEN c.surname = w.surname THEN true
         WHEN least(length(c.surname), length(w.surname)) < 4 THEN c.surname = w.surname
         ELSE contains(c.surname, w.surname) OR contains(w.full_name, c.surname)
            OR damerau_levenshtein(c.surname[:30], w.surname[:30]) <= length(c.surname) // 5
    END AS author,
    c.initial = w.initial AS initial, c.year = w.year AS year, abs(c.year - w.year) <= 1 AS near,
    c.volume = w.volume AS volume, c.page = w.page AS page, c.doi = w.doi AS doi,
    try_cast(c.page AS UINTEGER) BETWEEN try_cast(w.page AS UINTEGER) AND w.last_page AS within,
    CASE WHEN c.coauthors NOTNULL THEN list_bool_and([
        contains(letters(coalesce(w.coauthors, '')), letters(name))
        FOR name IN string_split(c.coauthors, ';')
    ]) END AS coauthors,
    c.page = '1' AS opens_volume,
    c.source AS cited_source, w.source AS published_source,
    c.title = w.title AS exact_title,
    least(length(c.title), length(w.title)) >= {TELLING_TITLE} AS telling,
    c.title = w.title OR telling AND digits(c.title) = digits(w.title) AND (
        starts_with(c.title, w.title) OR starts_with(w.title, c.title)
        OR levenshtein(c.title[:{_LONGEST_COMPARED}], w.title[:{_LONGEST_COMPARED}])
            <= {_TITLE_TYPOS} * length(w.title[:{_LONGEST_COMPARED}])) AS title
"""

_UNOPPOSED = "volume IS NOT false AND page IS NOT false AND doi IS NOT false"
BY_IDENTIFIER = "identifier"
# About one DOI in a thousand in Web of Science's references belongs to another work altogether.
_IS_ANOTHER_WORK = """author IS false AND title IS NOT true
    AND (volume AND page OR near AND related) IS NOT true"""
# The kinds of match, strongest first. Only the strongest that a reference has counts.
RULES = {
    "author_year_volume_page": """author AND year AND volume AND page
        AND (related OR title OR title IS NULL AND initial AND NOT opens_volume)""",
    "title": f"""
        exact_title AND author AND near AND (source AND page OR telling AND (
            source AND volume OR volume AND (year OR page) OR {_UNOPPOSED} AND (year OR related)))
        OR exact_title AND telling AND near AND author IS NOT true AND source AND {_UNOPPOSED}""",
    "source_volume_page": """volume AND page AND source AND title IS NOT false
        AND (year AND author IS NOT false OR author)""",
    "similar_title": f"""title AND author AND {_UNOPPOSED} AND (telling OR related)
        AND (year AND (related IS NOT false OR volume OR page) OR near AND source)""",
    # A large journal has many papers by one name in a volume, which only coauthors tell apart.
    "author_year_source_volume": f"""author AND year AND source AND volume AND {_UNOPPOSED}
        AND initial IS NOT false AND title IS NULL AND coauthors IS NOT false""",
    "author_year_source_page": f"""author AND year AND source AND page AND {_UNOPPOSED}
        AND initial IS NOT false AND title IS NULL""",
    # Scholars in the humanities often cite the page that they mean.
    "page_within_article": """author AND year AND source AND volume AND within
        AND initial IS NOT false AND title IS NOT false AND doi IS NOT false""",
}


def match_descriptions(db: DuckDBPyConnection) -> None:
    """The table `matches` (description, kind, id), from `cited`, `works` and `identified`.

    The id is null where several records fit equally well.
    """
    db.execute(r"CREATE MACRO digits(text) AS regexp_replace(text, '\D+', '', 'g')")
    _compare(db)
    ranks = " ".join(f"WHEN {rule} THEN {rank}" for rank, rule in enumerate(RULES.values(), 1))
    kinds = [BY_IDENTIFIER, *RULES]
    db.execute(f"""
        CREATE TABLE matches AS
        WITH ranked AS (
            SELECT description, id, CASE {ranks} END AS rank FROM compared
            UNION ALL
            SELECT description, id, if(named = 1, 0, {len(kinds)}) FROM (
                SELECT *, count(*) OVER (PARTITION BY description) AS named FROM identified
            ) ANTI JOIN (
                SELECT description, id FROM compared
                GROUP BY ALL HAVING bool_and({_IS_ANOTHER_WORK})
            ) USING (description, id)
        )
        SELECT DISTINCT description, {kinds}[rank + 1] AS kind,
            if(min(id) OVER same = max(id) OVER same, id, NULL) AS id
        FROM (FROM ranked QUALIFY rank = min(rank) OVER (PARTITION BY description))
        WINDOW same AS (PARTITION BY description)
    """)


def _compare(db: DuckDBPyConnection) -> None:
    """The view `compared`: likely pairs of a reference and a record, and which parts agree."""
    blocks = [f"SELECT description, work FROM cited c JOIN near w ON {block}" for block in _BLOCKS]
    blocks.append("SELECT description, works.rowid FROM identified JOIN works USING (id)")
    db.execute(f"""
        CREATE TABLE pairs AS
        WITH near AS (
            SELECT rowid AS work, *, unnest([year, year - 1, year + 1]) AS near_year FROM works
        )
        SELECT description, w.id, {_COMPARISONS}
        FROM ({" UNION ".join(blocks)}) JOIN cited c USING (description)
        JOIN works w ON w.rowid = work
    """)
    sources = db.sql("""
        SELECT DISTINCT cited_source, published_source FROM pairs
        WHERE cited_source NOTNULL AND published_source NOTNULL
    """).to_arrow_table()
    names = [column.to_pylist() for column in sources.columns]
    for column, test in (("source", are_one_source), ("related", are_related_sources)):
        sources = sources.append_column(column, pa.array(map(test, *names), pa.bool_()))
    db.register("source_pairs", sources)
    db.execute("""
        CREATE VIEW compared AS
        SELECT * REPLACE (source OR related AS related)
        FROM pairs LEFT JOIN source_pairs USING (cited_source, published_source)
    """)
