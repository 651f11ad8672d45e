"""Reading the default forecaster's covariates from a corpus, as it stood at a cutoff."""

from citedyn.platform.forecast.covariates import Covariates
from citedyn.platform.selection import Selection


def covariates_until(selection: Selection, year: int) -> Covariates:
    """For the rows of the selection's network up to that year."""
    return Covariates({})
