"""Results that cannot be what the user meant, and what to do about each."""

import numpy as np

from citedyn.loaders.cleaning.citations import Matches
from citedyn.loaders.cleaning.spool import Spool
from citedyn.loaders.downloads.signatures import HOW_TO_EXPORT

# With this many citations to later years, outnumbering those to earlier ones, the columns are
# swapped even if most citations stay within a year.
_TELLING_LATER_CITATIONS = 20
# An addition may be a citation or two that were missed, and those may well point to a later year.
_FEWEST_SWAPPED_ADDITIONS = 3


def reason_to_refuse(spool: Spool, years: np.ndarray, matches: Matches, adding: bool) -> str | None:
    """Why the result cannot be what the user meant, if it cannot."""
    report, (_, _, stated, earlier, later) = spool.report, matches
    malformed = report.counts["malformed_rows"]
    unread = f" {malformed:,} rows are malformed.{report.first('malformed_rows')}" * bool(malformed)
    absent = [kind for kind in ("publications", "citations") if not spool.sizes[kind]]
    absent = [kind for kind in absent if kind != "citations" or not spool.sizes["references"]]
    format = report.facts.get("format")
    if absent == ["citations"] and not adding and format in HOW_TO_EXPORT:
        return f"These records came without references.{unread} {HOW_TO_EXPORT[format]}"
    if len(absent) > adding:
        kinds = " and no ".join(absent)
        return f"The files hold no {kinds}.{unread} Check that they are the right ones."
    if spool.sizes["publications"] and not len(years):
        [(first, last)] = spool.db.execute("SELECT min(year), max(year) FROM records").fetchall()
        span = f"run from {first} to {last}" if first else "have no years"
        return f"No publication lies in the slice: widen it. The publications {span}."
    if not adding and not years.any():
        return (
            f"No publication has a year that can be read.{report.first('undated_publications')} "
            "Years need four digits, as in 2008 or 2008-06-13. For a table, check --year-column."
        )
    # If all citations name a DOI that records share, the ids are right, and the report says so.
    are_ambiguous = 0 < report.counts.get("ambiguous_references", 0) == spool.sizes["citations"]
    if not adding and not stated and not are_ambiguous:
        return f"No citation joins two of the {len(years):,} publications. {_why_unmatched(spool)}"
    are_most = later > stated / 2 and (not adding or later >= _FEWEST_SWAPPED_ADDITIONS)
    if later > earlier and (are_most or later >= _TELLING_LATER_CITATIONS):
        return (
            f"{later:,} of {stated:,} citations point to a later year, so the citing and cited "
            f"columns look swapped.{report.first('citations_to_later_year')} For a table, name "
            "them with --citing-column and --cited-column, by header or as 2 and 1."
        )
    if malformed > spool.sizes["publications"] + spool.sizes["citations"]:
        return f"Most of the input cannot be read.{unread} Check the format and the files."
    return None


def _why_unmatched(spool: Spool) -> str:
    report = spool.report
    if report.counts.get("citations_outside_slice"):
        return "Every citation has an end outside the slice: widen it."
    if report.facts.get("format") != "table" and _are_citers_known(spool):
        undecided = report.counts.get("ambiguous_references")
        return (
            "These records do not cite each other"
            + (f", but for {undecided:,} references that fit several of them" if undecided else "")
            + ". Load more of the field with them, such as a wider search or more years."
        )
    if not report.counts["citations_with_unknown_ids"]:
        return "Each is from a publication to itself: check the citing and cited columns."
    ids = spool.db.execute("SELECT id FROM staged LIMIT 2").fetchall()
    return (
        f"Their ids look like {' and '.join(repr(id_) for (id_,) in ids)}, and the citations name "
        f"others.{report.first('citations_with_unknown_ids')} Either the citations all lead "
        "outside these files, or the two use different ids: look for lost leading zeros and, for a "
        "table, check --id-column."
    )


def _are_citers_known(spool: Spool) -> bool:
    """Whether the references are these records' own, so that their ids are of one kind."""
    unknown = "FROM stated ANTI JOIN ids ON ids.key = key_of(citing) LIMIT 1"
    return not spool.db.execute(unknown).fetchall()
