"""What was cited late, what will be cited, and the record of such forecasts."""

from dataclasses import asdict
from math import exp

import pandas as pd

from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.overview import LISTED
from citedyn.platform.analysis.sufficiency import TooSmallError
from citedyn.platform.forecast.track_record import TOP, Record
from citedyn.platform.views.report.findings.wording import counted, noun
from citedyn.platform.views.report.panel import Content, Entry, named, sentences
from citedyn.platform.views.report.study import Study, UnsupportedError, require
from citedyn.platform.views.report.verdicts import listed

_FEW_OUTCOMES = 100  # with which a share that is held is uncertain by eight points either way
_CALIBRATED = 0.05  # how far that share may lie from the stated level, and count as meeting it


def overlooked(study: Study) -> Content:
    table, work = study.beauties[:LISTED], noun(study)
    require(len(table), f"No {work} was little cited for years and then taken up.")
    entries = [
        Entry(
            named(row),
            f"B {row['beauty']:,.0f}",
            row["beauty"],
            f"Little cited until {row['awakening_year']}; {row['citations']:,} citations now",
        )
        for row in table.to_dict("records")
    ]
    waits = sorted({*(table["awakening_year"] - table["year"])})
    span = f"{waits[0]} to {waits[-1]}" if len(waits) > 1 else str(waits[0])
    subject = f"These {work}s" if len(table) > 1 else f"This {work}"
    return Content(table, f"{subject} waited {span} years to be taken up.", entries=entries)


def prospects(study: Study) -> Content:
    outlook, table = _outlook(study), study.overview.prospects()
    entries = [
        Entry(
            named(row),
            f"+{row['total_median']:,.0f}",
            row["total_median"],
            "{total_low:,.0f} to {total_high:,.0f} more; {citations:,} so far".format(**row),
        )
        for row in table.to_dict("records")
    ]
    first, last = outlook.task.years[[0, -1]]
    finding = sentences(
        f"These {noun(study)}s should gain the most citations from {first} to {last}.",
        f"Each range is meant to hold {outlook.level:.0%} of outcomes.",
        f"The corpus has only part of {first}." * bool(outlook.task.unfinished),
    )
    return Content(table, finding, entries=entries)


def record(study: Study) -> Content:
    found = _outlook(study).record("default")
    require(
        found.cutoffs,
        "The forecast is untested: the corpus's history is too short or too sparse to try it at "
        "an earlier date. Take it as rough.",
    )
    finding = sentences(judged(found), study.overview.forecast_caveat)
    misses = {"Its typical miss": found.error, "Miss of the recent rate": found.naive_error}
    held = {"Outcomes in range": found.coverage, f"The same for its top {TOP}": found.top_coverage}
    worst = max(filter(None, misses.values()), default=1)
    entries = [
        *(
            Entry(n, f"{_factor(e)}\N{MULTIPLICATION SIGN}", (e or 0) / worst)
            for n, e in misses.items()
        ),
        *(Entry(name, f"{share:.0%}", share) for name, share in held.items() if share is not None),
    ]
    return Content(pd.DataFrame([asdict(found)]), finding, entries=entries)


def judged(found: Record) -> str:
    """The record in words. It has at least one cutoff."""
    own, naive, gap = _factor(found.error), _factor(found.naive_error), found.coverage or 0.0
    gap -= found.level
    against = "as close as" if own == naive else "closer than"
    against = "less close than" if float(own) > float(naive) else against
    ranges = "about right" if abs(gap) <= _CALIBRATED else "too wide" if gap > 0 else "too narrow"
    return sentences(
        f"Tried {counted(found.years, 'year')} ahead from {listed([*map(str, found.cutoffs)])}, "
        f"on {counted(found.scored, 'outcome')} in this corpus, the forecast came {against} "
        "repeating the recent rate of citation.",
        f"Its {found.level:.0%} ranges were {ranges}.",
        "So few outcomes say little." * (found.scored < _FEW_OUTCOMES),
    )


def _factor(error: float | None) -> str:
    return f"{exp(error or 0):.2f}"


def _outlook(study: Study) -> Outlook:
    try:
        return study.overview.outlook
    except TooSmallError as reason:
        raise UnsupportedError(f"No forecast was made. {reason}") from reason
