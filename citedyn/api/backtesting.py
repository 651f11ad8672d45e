"""Scoring every forecaster against what really came."""

from collections.abc import Iterable
from typing import cast

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of
from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.backtesting import at_each_cutoff, score_groups, score_publications
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, Outlook
from citedyn.platform.forecast.backtest import PROTOCOLS
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.joint import LEAST_WORKS
from citedyn.platform.selection import Selection


def backtest(
    corpus: CorpusOrName,
    *,
    until: int | Iterable[int | str],
    years: int,
    by: str | None = None,
    models: Iterable[str] = (),
    protocol: str = "standard",
    min_citations: int | None = None,
    min_publications: int = LEAST_WORKS,
    level: float = USUAL_LEVEL,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Forecast from `until` and score the next `years`; returns a row for each forecaster.

    With several cutoffs there is a row for each of them too, which `until` names.

    The `standard` protocol scores publications 2 to 10 years old with 5 citations or more. The
    `paper` protocol scores the cohort five years old with 15 or more, and gives PAM and the CCM
    the true future volumes. As in the CCM paper, it places new publications uniformly, scores five
    simulated runs one by one, and takes `top10_error`, `top5_error` and `precision` year by year.
    `models` narrows the forecasters; the naive rules always run.

    Errors are means of |log(1 + actual) - log(1 + median)|: `total_error` for the sum over the
    horizon, `annual_error` by year, and `top10_error` and `top5_error` for the sum among those
    that came to be cited most. `behind_best` is the paired difference in total error from the best
    forecaster. `precision` is in naming that top tenth. `coverage` of the `level` interval and
    `crps` are of the sum. `prospects_coverage` is that of the 30 publications that the forecaster
    ranks first, and `youngest_error` and `youngest_coverage` are of all those of ages 0 and 1. Each
    has a 95% bootstrap interval in `_low` and `_high`.

    With `by`, the joint forecasts of groups with `min_publications` are scored instead, and for
    authors their h-indices too. Only the default and the naive rules run, or the `models` named.
    """
    if protocol not in PROTOCOLS:
        raise CitedynError(f"There is no protocol {protocol!r}. Choose {' or '.join(PROTOCOLS)}.")
    if by and protocol != "standard":
        raise CitedynError(
            f"The {protocol} protocol scores no groups. Leave out --by or --protocol."
        )
    names = as_names(
        [*(as_names(models) or (["default"] if by else FORECASTERS)), "zero", "recent"]
    )
    rules = PROTOCOLS[protocol]
    if min_citations is not None:
        rules = rules._replace(least_citations=min_citations)
    cutoffs, selection = _cutoffs(until), Selection.of(corpus_of(corpus), exclude)

    def score(outlook: Outlook) -> pd.DataFrame:
        if by:
            return score_groups(outlook, names, by, min_publications, min_citations or 0)
        return score_publications(outlook, names, rules)

    outlooks = [Outlook(selection, cutoff, years, level, seed, device) for cutoff in cutoffs]
    return at_each_cutoff(outlooks, names, score)


def _cutoffs(until: int | Iterable[int | str]) -> list[int]:
    given = [year.strip() for text in as_names(cast("Names", until)) for year in text.split(",")]
    if not given or not all(year.removeprefix("-").isdecimal() for year in given):
        raise CitedynError(
            f"Cannot read the cutoffs {','.join(given)!r}. Give --until one year or several."
        )
    return sorted(set(map(int, given)))
