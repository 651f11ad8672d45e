"""The part of a large corpus that a report simulates and backtests: its first years."""

import numpy as np

from citedyn.platform.selection import Selection
from citedyn.platform.views.report.reasons import require

MOST_PUBLICATIONS, MOST_CITATIONS = 200_000, 2_000_000
MOST_FOR_CCM_FORECASTS = 60_000  # publications; a forecast takes many simulations
_ENOUGH_YEARS = 12  # to show aging, and to test a forecast a few years ahead


def first_years(whole: Selection, publications: int) -> Selection:
    """The corpus as it stood in a year in which it was within the bounds."""
    start = _within(whole, publications)
    if start is whole:
        return whole
    # Once it is only a part, a smaller part serves as well, and costs far less.
    smaller = _within(whole, min(publications, MOST_FOR_CCM_FORECASTS))
    if len(np.unique(smaller.network.citation_years)) >= _ENOUGH_YEARS:
        return smaller
    require(
        start.network.citation_count and start.network.last_year > start.network.first_year,
        f"Its first two years of citations take it past {publications:,} publications or "
        f"{MOST_CITATIONS:,} citations, which bound a report's models. Load a slice of it.",
    )
    return start


def _within(whole: Selection, publications: int) -> Selection:
    years, citing = whole.network.years, whole.network.citing
    beyond = [*years[publications:][:1], *years[citing[MOST_CITATIONS:][:1]]]
    return whole.until(int(min(beyond)) - 1) if beyond else whole
