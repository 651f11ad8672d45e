"""Forecasts of citations."""

from collections.abc import Iterable, Iterator

import pandas as pd
import pyarrow as pa

from citedyn.api.access import CorpusOrName, corpus_of, listed_in
from citedyn.api.rows import streamed
from citedyn.arguments import Names, Years, as_names, check_limit
from citedyn.errors import CitedynError
from citedyn.files import TABLE_SUFFIXES, PathLike, check_destination, local_path
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, Outlook
from citedyn.platform.conditions import Where
from citedyn.platform.forecast.task import usual_horizon
from citedyn.platform.selection import Selection


def forecast(
    corpus: CorpusOrName,
    ids: str | Iterable[str] = (),
    *,
    years: int | None = None,
    by: str | None = None,
    manuscript: PathLike | None = None,
    published: Years | None = None,
    where: Where = None,
    until: int | None = None,
    model: str = "default",
    level: float = USUAL_LEVEL,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
    out: PathLike | None = None,
) -> pd.DataFrame:
    """Citations to come, for publications or, with `by`, for the works that groups have so far.

    Returns a row per publication and coming `year`: the `mean`, `median`, `low` and `high` of that
    year's new citations, and `total_median`, `total_low` and `total_high` of their sum from the
    cutoff. Low to high holds `level` of the outcomes. The cutoff is `until`, or the last complete
    year. Nothing after `until` is used; without it, the default also uses an unfinished last year
    and forecasts its publications. `model` is default, zero, recent, pam, ltcm, hawkes or ccm.
    `years` is five by default, or as many as a shorter history allows. `published` keeps the
    publications of some years, such as "1990-1999".

    `by` is author, venue, institution, country, topic or a column, and `ids` are then of groups.
    A row has a group's `id` and `name`, its `publications` and their `citations` by the cutoff,
    and the `total_mean`, `total_median`, `total_low` and `total_high` of their new ones up to that
    `year`. An author also has the `h_index`, and the median, low and high of what it will be.

    `manuscript` is a file as for `suggest`. The rows are then for a work with those references in
    the year after the cutoff, and `attrs` has its `topic`, its `nearest` works and its `entries`.
    Nothing is stored.

    `attrs["record"]` has the forecaster's record at earlier cutoffs of this corpus, and the last of
    `attrs["notes"]` says it in words. With `out`, the rows are streamed to that CSV or Parquet
    file, and its name and the number of rows are returned. The default forecast of publications
    from the last complete year is saved, for later calls and for `show`.
    """
    if out is not None:
        check_destination(out, TABLE_SUFFIXES)
    whole, ids = corpus_of(corpus), as_names(ids)
    selection = Selection.of(whole, exclude)
    years = usual_horizon(selection.network, until) if years is None else years
    if manuscript is not None:
        from citedyn.platform.analysis.manuscript_forecast import forecast_manuscript

        if ids or by or published or where or exclude or model != "default":
            raise CitedynError(
                "A --manuscript is forecast on its own. Leave out ids, --by, --published, --where, "
                "--exclude and --model."
            )
        frame = forecast_manuscript(whole, local_path(manuscript), years, until, level, seed)
        result = frame if out is None else streamed(iter([pa.table(dict(frame))]), out)
        result.attrs = frame.attrs
        return result
    outlook = Outlook(selection, until, years, level, seed, device)
    rows = outlook.choose([] if by else ids, published, listed_in(whole, where), model)

    def delivered(pages: Iterator[pa.Table]) -> pd.DataFrame:
        return pa.concat_tables(pages).to_pandas() if out is None else streamed(pages, out)

    if by:
        from citedyn.platform.analysis.group_forecasts import GroupOutlook

        groups = GroupOutlook(outlook, by, model, rows, ids)
        return outlook.noted(delivered(groups.pages()), groups.record)
    with outlook.recording(model) as record:
        frame = delivered(outlook.pages(model, rows, by_id=not ids, streaming=out is not None))
        return outlook.noted(frame, record())


def prospects(
    corpus: CorpusOrName,
    kind: str = "top",
    *,
    years: int | None = None,
    by: str | None = None,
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
    year, and five in all, whichever is most. With `by`, the top is of groups, with the columns of
    their forecast's last year. Other arguments are as for `forecast`.
    """
    check_limit(limit)
    if by and kind != "top":
        raise CitedynError(f"Groups have no ranking of {kind}. Leave out --by or --kind.")
    selection = Selection.of(whole := corpus_of(corpus), exclude)
    years = usual_horizon(selection.network, until) if years is None else years
    outlook = Outlook(selection, until, years, level, seed, device)
    rows = outlook.choose([], published, listed_in(whole, where), model)
    if by:
        from citedyn.platform.analysis.group_forecasts import GroupOutlook

        return GroupOutlook(outlook, by, model, rows, []).prospects(limit)
    return outlook.prospects(kind, model, rows, limit)
