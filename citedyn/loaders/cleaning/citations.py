"""From spooled pairs of ids to distinct pairs of ordinals."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.loaders.cleaning.spool import Spool, parquet_writer
from citedyn.loaders.cleaning.unresolved import EARLIER_REFERENCES
from citedyn.loaders.report import MOST_EXAMPLES
from citedyn.platform.staged import CITATIONS, SOURCES

_BATCH_ROWS = 1 << 20


class Matches(NamedTuple):
    """What became of the citations."""

    kept: int
    unmatched: int  # rows of the files that lack an end
    # Of the distinct citations in the files: their number, and how many point each way in time.
    stated: int
    earlier: int
    later: int


def stage_citations(spool: Spool, years: np.ndarray, path: Path, sliced: bool) -> Matches:
    """Write the citations in order of citing and cited. Sorting brings repeats together.

    Those of the view `earlier` that now have both ends are among them.
    """
    db = spool.db
    superseded = 0
    if db.execute("FROM superseded LIMIT 1").fetchall():
        superseded = spool.count(
            "citations_of_superseded_records",
            "SELECT place, citing || ' -> ' || cited AS value FROM raw_citations "
            "SEMI JOIN superseded USING (place)",
        )
    pairs = db.sql("""
        SELECT a.ordinal << 32 | b.ordinal AS pair, place FROM (FROM stated UNION ALL FROM earlier)
        JOIN ids a ON a.key = key_of(citing) JOIN ids b ON b.key = key_of(cited)
        ORDER BY pair, place
    """).to_arrow_reader(_BATCH_ROWS)

    tallies = {
        name: _Tally()
        for name in ("self_citations", "duplicate_citations", "citations_to_later_year")
    }
    totals: Counter[str] = Counter()
    previous, earlier_place = -1, spool.first_place(EARLIER_REFERENCES)
    with parquet_writer(path, CITATIONS) as writer:
        for batch in pairs:
            pair, place = batch["pair"].to_numpy(), batch["place"].to_numpy()
            citing, cited = pair >> 32, pair & 0xFFFFFFFF
            own, repeat = citing == cited, np.diff(pair, prepend=previous) == 0
            keep, in_files = ~own & ~repeat, place != earlier_place
            made, received = years[citing], years[cited]
            dated = keep & (made > 0) & (received > 0)
            later = dated & (received > made)
            findings = (own & (in_files | ~repeat), repeat & ~own & in_files, later)
            for tally, found in zip(tallies.values(), findings, strict=True):
                tally.add(place[found], pair[found])
            writer.write_table(pa.table([citing[keep], cited[keep]], schema=CITATIONS))
            previous = pair[-1]
            totals.update(
                matched=int(in_files.sum()),
                kept=int(keep.sum()),
                stated=int(np.sum(keep & in_files)),
                earlier=int(np.sum(dated & in_files & (received < made))),
                later=int(np.sum(later & in_files)),
            )
    for name, tally in tallies.items():
        tally.report(name, spool)
    given = spool.sizes["citations"] + spool.sizes["matched"]
    totals["unmatched"] = given - superseded - totals["matched"]
    _report_unmatched(spool, totals["unmatched"], sliced)
    return Matches(*(totals[name] for name in Matches._fields))


def _report_unmatched(spool: Spool, count: int, sliced: bool) -> None:
    if not count:
        return
    pairs = "SELECT place, citing || ' -> ' || cited AS value FROM stated"
    if spool.db.execute("FROM shared_dois LIMIT 1").fetchall():
        shared = f"{pairs} SEMI JOIN shared_dois ON key = key_of(cited)"
        count -= spool.count("ambiguous_references", shared)
    examples = spool.db.execute(f"""
        {pairs}
        WHERE NOT (key_of(citing) IN (SELECT key FROM ids)
                   AND key_of(cited) IN (SELECT key FROM ids))
            AND key_of(cited) NOT IN (FROM shared_dois)
        LIMIT {MOST_EXAMPLES}
    """).fetchall()
    name = "citations_outside_slice" if sliced else "citations_with_unknown_ids"
    spool.report.add(name, count, (spool.example(*example) for example in examples))


class _Tally:
    """A count of citations, and the (place, pair) of those that come first in the files."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[tuple[int, int]] = []

    def add(self, places: np.ndarray, pairs: np.ndarray) -> None:
        self.count += len(places)
        first = np.argsort(places, kind="stable")[:MOST_EXAMPLES]
        found = zip(places[first].tolist(), pairs[first].tolist(), strict=True)
        self.first = sorted([*self.first, *found])[:MOST_EXAMPLES]

    def report(self, name: str, spool: Spool) -> None:
        if not self.count:
            return
        ends = [divmod(pair, 1 << 32) for _, pair in self.first]
        query = "SELECT ordinal, id FROM numbered WHERE list_contains(?, ordinal)"
        ids = dict(spool.db.execute(query, [np.ravel(ends).tolist()]).fetchall())
        examples = (
            spool.example(place, f"{ids[citing]} -> {ids[cited]}")
            for (place, _), (citing, cited) in zip(self.first, ends, strict=True)
        )
        spool.report.add(name, self.count, examples)


def stage_sources(spool: Spool, path: Path) -> int:
    """Write one row for each paper and source, the first that the files give, and count them."""
    spool.db.execute("""
        CREATE TABLE sources AS
        SELECT a.ordinal AS paper, b.ordinal AS source, origin, score, place,
            s.paper || ' -> ' || s.source AS value,
            row_number() OVER (PARTITION BY a.ordinal, b.ordinal ORDER BY place, origin) AS choice,
            CASE WHEN a.ordinal IS NULL OR b.ordinal IS NULL THEN 'sources_with_unknown_ids'
                 WHEN a.ordinal = b.ordinal THEN 'self_sources'
                 WHEN choice > 1 THEN 'duplicate_sources' END AS fault
        FROM raw_sources s
        LEFT JOIN ids a ON a.key = key_of(s.paper) LEFT JOIN ids b ON b.key = key_of(s.source)
    """)
    for fault in ("sources_with_unknown_ids", "self_sources", "duplicate_sources"):
        spool.count(fault, f"FROM sources WHERE fault = '{fault}'")
    rows = spool.db.sql(
        f"SELECT {', '.join(SOURCES.names)} FROM sources WHERE fault IS NULL ORDER BY ALL"
    ).to_arrow_table()
    with parquet_writer(path, SOURCES) as writer:
        writer.write_table(rows.cast(SOURCES))
    return len(rows)
