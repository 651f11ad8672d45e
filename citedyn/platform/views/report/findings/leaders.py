"""Who and what is cited most."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from citedyn.platform.views.report.charts.style import short
from citedyn.platform.views.report.findings.wording import (
    LONGEST_NAME,
    Row,
    counted,
    noun,
    percent,
    titled,
)
from citedyn.platform.views.report.panel import Content, Entry, named, sentences
from citedyn.platform.views.report.reasons import require
from citedyn.platform.views.report.study import Study

_ONE_IN = 100  # the top whose share of the citations is given


def works(study: Study) -> Content:
    table, work = study.overview.most_cited().query("citations > 0"), noun(study)
    require(len(table), f"No {work} is cited by another.")
    counts = np.sort(study.selection.corpus.citation_counts[study.overview.topics.counted])
    top = len(counts) // _ONE_IN
    finding = sentences(
        f"The most cited {work} has {counted(table['citations'].iloc[0], 'citation')}.",
        f"The top 1% take {percent(counts[-top:].sum() / counts.sum())} of all citations."
        * bool(top),
        f"{percent(np.mean(counts == 0))} have none." * bool(counts[0] == 0),
    )
    return Content(table, finding, entries=_entries(table, lambda row: titled(study, row)))


def groups(kind: str, study: Study) -> Content:
    table, group, work = study.overview.groups(kind), noun(study, kind), noun(study)
    require(table is not None, f"The corpus names no {group}s, so none can be ranked.")
    assert table is not None
    require(len(table) > 1, f"The corpus names only one {group}, so there is none to compare.")
    table = table[table["citations"] > 0]
    require(len(table), f"No {group}'s {work}s are cited.")

    def detail(row: Row) -> str:
        mean = row["normalised_citations"]
        standing = f", h-index {row['h_index']}"
        if kind == "venue":
            standing = "" if pd.isna(mean) else f", cited {mean:.1f} times the average"
        return counted(row["publications"], work) + standing

    first = table.iloc[0]
    level = (table["citations"] == first["citations"]).sum()
    leads = "is the most cited" if level == 1 else "shares the lead as the most cited"
    finding = (
        f"{first['name']} {leads} {group}, with {counted(first['citations'], 'citation')} to "
        f"{counted(first['publications'], work)}."
    )
    return Content(
        table,
        finding,
        entries=_entries(table, lambda row: short(row["name"], LONGEST_NAME), detail),
    )


def outside(study: Study) -> Content:
    corpus, table = study.selection.corpus, study.overview.outside()
    require(len(table), "The corpus has no record of works outside it that it cites twice or more.")
    finding = (
        f"Beside {counted(len(corpus.citing), 'citation')} within it, the corpus makes "
        f"{counted(len(corpus.outside.citing), 'reference')} to "
        f"{counted(len(corpus.outside), 'outside work')}. These are cited most."
    )
    return Content(table, finding, entries=_entries(table, _reference))


def _reference(row: Row) -> str:
    """A reference's text has its year already, and its DOI is in the CSV."""
    if isinstance(row["title"], str) and str(row["year"]) in row["title"]:
        return short(row["title"].partition(", DOI ")[0], LONGEST_NAME)
    return named(row, LONGEST_NAME)


def _entries(
    table: pd.DataFrame, name: Callable[[Row], str], detail: Callable[[Row], str] = lambda row: ""
) -> list[Entry]:
    rows = table.to_dict("records")
    return [Entry(name(r), f"{r['citations']:,}", r["citations"], detail(r)) for r in rows]
