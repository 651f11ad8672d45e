"""PatentsView's granted US patents, in the current layout and the older one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.formats.authorships import with_authors
from citedyn.loaders.joining import Tables, scratch_tables
from citedyn.loaders.lists import as_count
from citedyn.loaders.report import MOST_EXAMPLES, Report
from citedyn.loaders.tables.columns import Dialect, plain_name, read_columns
from citedyn.loaders.tables.opening import find_file, has_file, require_file

SYSTEM = "patents"

_TSV = Dialect("\t")
_PATENTS = {
    "id": ["patent_id", "id"],
    "date": ["patent_date", "date"],
    "title": ["patent_title", "title"],
    "withdrawn": ["withdrawn"],
}
_CITATIONS = {
    "citing": ["patent_id"],
    "cited": ["citation_patent_id", "citation_id"],
    "date": ["citation_date", "date"],
}
_INVENTORS = {
    "id": ["patent_id"],
    "position": ["inventor_sequence"],
    "author": ["inventor_id"],
    "surname": ["disambig_inventor_name_last"],
    "given": ["disambig_inventor_name_first"],
}
_CATEGORIES = {
    "examiner": ["cited by examiner"],
    # Until 2013 the patent office filed applicants' citations under "other".
    "applicant": ["cited by applicant", "cited by other"],
    "other": ["cited by other"],
    "third-party": ["cited by third party"],
}
# Patents were first granted in 1790, and the release lists them from 1976.
_UNLISTED_YEARS = (1790, 1976)
# A target's year is the listed one, or else the commonest of those that make it a publication.
_CONTRADICTIONS = f"""
    WITH targets AS (
        SELECT id, min(year) AS year FROM patents GROUP BY id
        UNION ALL
        SELECT cited, arg_min(year, (-votes, first)) FROM (
            SELECT cited, year, count(*) AS votes, min(row) AS first
            FROM citations ANTI JOIN patents ON id = cited
            WHERE year < {_UNLISTED_YEARS[1]} GROUP BY ALL
        ) GROUP BY cited
    )
    SELECT row, format('{{}} -> {{}} is dated {{}}, but that patent is of {{}}',
                       citing, cited, citations.year, targets.year) AS value
    FROM citations JOIN targets ON id = cited WHERE citations.year != targets.year ORDER BY row
"""


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"(g_patent|g_us_patent_citation|uspatentcitation)\.(tsv|zip)")


def lacks(paths: Sequence[Path]) -> dict[str, str]:
    return dict.fromkeys(("field", "venue"), "Slice by --years or --category.")


def read(
    paths: Sequence[Path], report: Report, *, category: str | Sequence[str] = ()
) -> Iterator[Batch]:
    citations = require_file(
        paths, r"(g_us_patent_citation|uspatentcitation)\.(tsv|zip)", "g_us_patent_citation.tsv.zip"
    )
    same_layout = r"g_patent\." if citations.name.startswith("g_") else r"patent\."
    patents = find_file(paths, same_layout + "(tsv|zip)") or require_file(
        paths, r"(g_)?patent\.(tsv|zip)", "g_patent.tsv.zip"
    )
    labels = _labels([category] if isinstance(category, str) else category)
    wanted = _CITATIONS | ({"category": ["citation_category", "category"]} if labels else {})
    citation_rows = read_columns(citations, report, wanted, _TSV)

    with scratch_tables() as years:
        for rows in _with_inventors(_granted(patents, report), paths, report):
            years.add("patents", _with_year(rows.select(["id", "date"])))
            yield Batch("publications", patents, rows)
        for rows in citation_rows:
            if labels:
                other = pc.invert(pc.is_in(pc.utf8_lower(rows["category"]), pa.array(labels)))
                name = "citations_of_other_categories"
                rows = report.leave_out(name, citations, rows, other, "citing", "cited", "category")
            yield Batch("citations", citations, rows.drop_columns("date"))
            # The date on a citation is that of the cited patent.
            years.add("citations", _with_year(rows.select(["citing", "cited", "date", "row"])))
            first, listed = map(str, _UNLISTED_YEARS)
            is_old = pc.and_(pc.greater(rows["date"], first), pc.less(rows["date"], listed))
            described = rows.filter(is_old).rename_columns({"cited": "id", "citing": "cited_by"})
            yield Batch("fallbacks", citations, described)
        if "patents" in years and "citations" in years:
            _count_contradictions(years, citations, report)


def _granted(patents: Path, report: Report) -> Iterator[pa.Table]:
    for rows in read_columns(patents, report, _PATENTS, _TSV, ("title", "withdrawn")):
        if "withdrawn" in rows.column_names:
            withdrawn = pc.is_in(rows["withdrawn"], pa.array(["1", "1.0", "true", "True", "TRUE"]))
            rows = report.leave_out("withdrawn_patents", patents, rows, withdrawn, "id")
        yield rows


def _with_inventors(
    patents: Iterator[pa.Table], paths: Sequence[Path], report: Report
) -> Iterator[pa.Table]:
    if not (file := find_file(paths, r"g_inventor_disambiguated\.(tsv|zip)")):
        return patents
    return with_authors(patents, map(_named, read_columns(file, report, _INVENTORS, _TSV)))


def _named(inventors: pa.Table) -> pa.Table:
    parts = (inventors[part].fill_null("") for part in ("surname", "given"))
    name = pc.utf8_trim(pc.binary_join_element_wise(*parts, ", "), ", ")
    return inventors.drop_columns(["surname", "given"]).append_column("name", name)


def _with_year(rows: pa.Table) -> pa.Table:
    """A year in place of the date, and none for a placeholder such as 0000-00-00."""
    year = as_count(pc.utf8_slice_codeunits(rows["date"], 0, 4))
    year = pc.if_else(pc.greater_equal(year, _UNLISTED_YEARS[0]), year, None)
    return rows.drop_columns("date").append_column("year", year.cast(pa.int16()))


def _count_contradictions(years: Tables, file: Path, report: Report) -> None:
    """Either the date is mistyped, or the number is, as when a design patent has lost its D."""
    for rows in years.query(_CONTRADICTIONS):
        examples = [(file, row["row"], row["value"]) for row in rows[:MOST_EXAMPLES].to_pylist()]
        report.add("citations_with_contradicting_dates", len(rows), examples)


def _labels(categories: Sequence[str]) -> list[str]:
    known = {plain_name(name): labels for name, labels in _CATEGORIES.items()}
    labels = []
    for category in categories:
        name = plain_name(category).removeprefix("citedby")
        if name not in known:
            raise CitedynError(
                f"There is no citation category {category!r}. Choose {', '.join(_CATEGORIES)}."
            )
        labels += known[name]
    return labels
