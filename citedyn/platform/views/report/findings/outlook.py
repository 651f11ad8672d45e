"""What was cited late, what will be cited, and the record of such forecasts."""

from dataclasses import asdict
from math import exp

import pandas as pd

from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.overview import LISTED
from citedyn.platform.analysis.sufficiency import TooSmallError
from citedyn.platform.forecast.track_record import TOP, Record
from citedyn.platform.views.report.findings.wording import counted, noun, titled
from citedyn.platform.views.report.panel import Content, Entry, sentences
from citedyn.platform.views.report.reasons import UnsupportedError, require
from citedyn.platform.views.report.study import Study
from citedyn.platform.views.report.verdicts import listed

_FEW_OUTCOMES = 100  # with which a share that is held is uncertain by eight points either way
_CALIBRATED = 0.05  # how far that share may lie from the stated level, and count as meeting it


def overlooked(study: Study) -> Content:
    table, work = study.beauties[:LISTED], noun(study)
    require(len(table), f"No {work} was little cited for years and then taken up.")
    entries = [
        Entry(
            titled(study, row),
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
            titled(study, row),
            f"+{row['total_median']:,.0f}",
            row["total_median"],
            f"{row['total_low']:,.0f} to {row['total_high']:,.0f} more than its "
            f"{row['citations']:,} by {outlook.task.cutoff}",
        )
        for row in table.to_dict("records")
    ]
    first, last = outlook.task.years[[0, -1]]
    finding = sentences(
        f"These {noun(study)}s are forecast to gain the most citations from {first} to {last}.",
        f"Each range is meant to hold {outlook.level:.0%} of outcomes.",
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
    worst = max(found.error or 0, found.naive_error or 0) or 1

    def miss(name: str, error: float | None, detail: str) -> Entry:
        return Entry(name, _factor(error) + "\N{MULTIPLICATION SIGN}", (error or 0) / worst, detail)

    def held(name: str, share: float | None, detail: str) -> list[Entry]:
        return [] if share is None else [Entry(name, f"{share:.0%}", share, detail)]

    entries = [
        miss("The forecast's typical miss", found.error, "A perfect forecast has 1"),
        miss("That of the recent rate", found.naive_error, "Repeating the last two years"),
        *held("Outcomes within the range", found.coverage, f"The aim is {found.level:.0%}"),
        *held(f"The same for the top {TOP}", found.top_coverage, "Those forecast to gain the most"),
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
