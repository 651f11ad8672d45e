"""Forecasts of citations."""

from collections.abc import Iterable

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of, listed_in, queries_of
from citedyn.arguments import Names, Years, as_names
from citedyn.platform.analysis import forecasting
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, Outlook
from citedyn.platform.conditions import Where
from citedyn.platform.selection import Selection


def forecast(
    corpus: CorpusOrName,
    ids: str | Iterable[str] = (),
    *,
    years: int,
    published: Years | None = None,
    where: Where = None,
    until: int | None = None,
    model: str = "default",
    level: float = USUAL_LEVEL,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Citations to come, for some publications or for all up to the cutoff.

    Returns a row per publication and coming `year`: the `mean`, `median`, `low` and `high` of that
    year's new citations, and `total_median`, `total_low` and `total_high` of their sum from the
    cutoff. Low to high holds `level` of the outcomes. The cutoff is `until`, or the last complete
    year; nothing after it is used. `model` is default, zero, recent, pam, ltcm, hawkes or ccm.
    `published` keeps the publications of some years, such as "1990-1999".

    The default forecast from the last complete year is saved, for later calls and for `show`.
    """
    whole, ids = corpus_of(corpus), as_names(ids)
    outlook = Outlook(Selection.of(whole, exclude), until, years, level, seed, device)
    rows = outlook.choose(ids, published, listed_in(whole, where), model)
    return outlook.noted(outlook.yearly(model, rows, by_id=not ids).to_pandas())


def prospects(
    corpus: CorpusOrName,
    kind: str = "top",
    *,
    years: int,
    limit: int = 20,
    published: Years | None = None,
    where: Where = None,
    until: int | None = None,
    model: str = "default",
    level: float = USUAL_LEVEL,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Rank the publications likely to be cited most (`top`), or likely `awakenings`.

    Rows have the `citations` by the cutoff, and the mean, median and interval of the total to
    come. An awakening is of a publication five years old or more with up to one citation a year;
    `chance` is that of its getting the `needed` citations: three times its pace so far, one a
    year, and five in all, whichever is most. Other arguments are as for `forecast`.
    """
    whole = corpus_of(corpus)
    outlook = Outlook(Selection.of(whole, exclude), until, years, level, seed, device)
    return outlook.prospects(
        kind, model, outlook.choose([], published, listed_in(whole, where), model), limit
    )


def saved_forecast(corpus: CorpusOrName, id: str) -> pd.DataFrame | None:
    """One publication's rows of the saved default forecast; nothing is computed.

    None if no forecast is up to date, or if the publication is undated or later than its cutoff.
    """
    return forecasting.saved_forecast(queries_of(corpus), str(id))
