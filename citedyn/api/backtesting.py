"""Scoring every forecaster against what really came."""

from collections.abc import Iterable

import pandas as pd

from citedyn.api.access import CorpusOrName, corpus_of
from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.forecasting import USUAL_LEVEL, Outlook
from citedyn.platform.forecast.backtest import PROTOCOLS
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.selection import Selection


def backtest(
    corpus: CorpusOrName,
    *,
    until: int,
    years: int,
    models: Iterable[str] = (),
    protocol: str = "standard",
    min_citations: int | None = None,
    level: float = USUAL_LEVEL,
    exclude: Names = None,
    seed: int = 0,
    device: str = "auto",
) -> pd.DataFrame:
    """Forecast from `until` and score the next `years`; returns a row for each forecaster.

    The `standard` protocol scores publications 2 to 10 years old with 5 citations or more. The
    `paper` protocol scores the cohort five years old with 15 or more, and gives PAM and the CCM
    the true future volumes. `models` narrows the forecasters; the naive rules always run.

    Errors are means of |log(1 + actual) - log(1 + median)|: `total_error` for the sum over the
    horizon, `annual_error` by year, and `top10_error` and `top5_error` for the sum among those
    that came to be cited most. `behind_best` is the paired difference in total error from the best
    forecaster. `precision` is in naming that top tenth. `coverage` of the `level` interval and
    `crps` are of the sum. Each has a 95% bootstrap interval in `_low` and `_high`.
    """
    if protocol not in PROTOCOLS:
        raise CitedynError(f"There is no protocol {protocol!r}. Choose {' or '.join(PROTOCOLS)}.")
    rules = PROTOCOLS[protocol]
    if min_citations is not None:
        rules = rules._replace(least_citations=min_citations)
    outlook = Outlook(Selection.of(corpus_of(corpus), exclude), until, years, level, seed, device)
    return outlook.backtest(as_names([*(as_names(models) or FORECASTERS), "zero", "recent"]), rules)
