"""The part of a large corpus that a report simulates and backtests: its first years."""

from citedyn.platform.selection import Selection
from citedyn.platform.views.report.reasons import require

MOST_PUBLICATIONS, MOST_CITATIONS = 200_000, 2_000_000
MOST_FOR_CCM_FORECASTS = 60_000  # publications; a forecast takes many simulations
# Once a corpus is cut anyway, it keeps about as many works as scotus or hepth has, and years
# enough to show aging and to test a forecast three years ahead.
_ENOUGH_PUBLICATIONS, _ENOUGH_YEARS = 30_000, 12


def first_years(whole: Selection, publications: int) -> Selection:
    """The corpus as it stood in a year in which it was within the bounds."""
    start = _within(whole, publications)
    if start is whole:
        return whole
    require(
        start.network.citation_count and start.network.last_year > start.network.first_year,
        f"Its first two years of citations take it past {publications:,} publications or "
        f"{MOST_CITATIONS:,} citations, which bound a report's models. Load a slice of it.",
    )
    enough_works = _within(whole, _ENOUGH_PUBLICATIONS).network.years.max(initial=0)
    enough_years = start.network.citation_years[0] + _ENOUGH_YEARS - 1
    return start.until(int(max(enough_works, enough_years)))


def _within(whole: Selection, publications: int) -> Selection:
    years, citing = whole.network.years, whole.network.citing
    beyond = [*years[publications:][:1], *years[citing[MOST_CITATIONS:][:1]]]
    return whole.until(int(min(beyond)) - 1) if beyond else whole
