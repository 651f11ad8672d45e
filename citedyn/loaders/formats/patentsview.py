"""PatentsView's granted US patents, in the current layout and the older one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.loaders.batches import Batch
from citedyn.loaders.report import Report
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
_CATEGORIES = {
    "examiner": ["cited by examiner"],
    # Until 2013 the patent office filed applicants' citations under "other".
    "applicant": ["cited by applicant", "cited by other"],
    "other": ["cited by other"],
    "third-party": ["cited by third party"],
}
# Patents were first granted in 1790, and the release lists them from 1976.
_UNLISTED_YEARS = ("1790", "1976")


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

    for rows in read_columns(patents, report, _PATENTS, _TSV, ("title", "withdrawn")):
        if "withdrawn" in rows.column_names:
            withdrawn = pc.is_in(rows["withdrawn"], pa.array(["1", "1.0", "true", "True", "TRUE"]))
            rows = report.leave_out("withdrawn_patents", patents, rows, withdrawn, "id")
        yield Batch("publications", patents, rows)

    for rows in citation_rows:
        if labels:
            other = pc.invert(pc.is_in(pc.utf8_lower(rows["category"]), pa.array(labels)))
            name = "citations_of_other_categories"
            rows = report.leave_out(name, citations, rows, other, "citing", "cited", "category")
        yield Batch("citations", citations, rows.drop_columns("date"))
        # The date on a citation is that of the cited patent.
        first, listed = _UNLISTED_YEARS
        old = rows.filter(pc.and_(pc.greater(rows["date"], first), pc.less(rows["date"], listed)))
        described = old.rename_columns({"cited": "id", "citing": "cited_by"})
        yield Batch("fallbacks", citations, described)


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
