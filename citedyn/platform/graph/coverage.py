"""Which years a staged corpus covers."""

from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.platform.network import find_partial_year

# A last year is partial if the year before had this share of its output later in the calendar.
_MISSING_SHARE = 0.15
_FEWEST_DATES = 30


def year_coverage(publications: Path) -> dict[str, int | None]:
    """The first and last year, and the first that is not covered in full."""
    years = parquet.read_table(publications, columns=["year"])["year"].drop_null().to_numpy()
    if len(years) == 0:
        return {"first_year": None, "last_year": None, "partial_year": None}
    last = int(years.max())
    partial = find_partial_year(years)
    complete = last if partial is None else partial - 1
    before, latest = _months(publications, complete - 1), _months(publications, complete)
    if min(len(before), len(latest)) >= _FEWEST_DATES and (
        np.mean(before > latest.max()) > _MISSING_SHARE
    ):
        partial = complete
    return {"first_year": int(years.min()), "last_year": last, "partial_year": partial}


def _months(publications: Path, year: int) -> np.ndarray:
    table = parquet.read_table(publications, columns=["date"], filters=[("year", "==", year)])
    months = pc.utf8_slice_codeunits(table["date"].drop_null(), 5, 7)
    return np.asarray(months.filter(pc.utf8_is_digit(months)).cast("int8"))
