"""Forecasting from an earlier year, and scoring against what came."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.scoring import Bootstrap, coverage, crps, log_error, top_share
from citedyn.platform.forecast.task import Task
from citedyn.platform.models.distributions import BLOCK, Forecast
from citedyn.platform.models.histories import blocks
from citedyn.platform.models.prediction import new_citations
from citedyn.platform.network import Network, Volumes

MOST_FOCAL = 20_000


class Protocol(NamedTuple):
    """Who is scored: the publications of these ages with this many citations at the cutoff."""

    youngest: int
    oldest: int
    least_citations: int
    true_volumes: bool


PROTOCOLS = {"standard": Protocol(2, 10, 5, False), "paper": Protocol(5, 5, 15, True)}


class Outcome(NamedTuple):
    """One forecaster's results for B publications: the first two (B, H), the rest (B,)."""

    yearly_mean: np.ndarray
    yearly_error: np.ndarray
    total_error: np.ndarray
    covered: np.ndarray
    crps: np.ndarray


@dataclass(frozen=True, eq=False)
class Backtest:
    """rows: (B,) the focal publications, a sample if more are `eligible`. actual: (B, H)."""

    task: Task
    rows: np.ndarray
    actual: np.ndarray
    eligible: int

    @classmethod
    def of(cls, network: Network, task: Task, protocol: Protocol) -> Self:
        _check_outcomes_known(network, task)
        rows = eligible = focal(task, protocol)
        if len(rows) == 0:
            raise CitedynError(
                f"No publication is {protocol.youngest} to {protocol.oldest} years old with "
                f"{protocol.least_citations} citations or more in {task.cutoff}. "
                "Lower --min-citations, or give a later --until."
            )
        if len(rows) > MOST_FOCAL:
            rows = np.sort(np.random.default_rng(task.seed).choice(rows, MOST_FOCAL, replace=False))
        if protocol.true_volumes:
            volumes = Volumes.of(network.until(task.cutoff + task.horizon), after=task.cutoff)
            task = replace(task, true_volumes=volumes)
        actual = new_citations(network, task.cutoff, task.horizon)[rows].toarray()
        return cls(task, rows, actual, len(eligible))

    def run(self, forecaster: str, level: float = 0.8) -> Outcome:
        predict = FORECASTERS[forecaster](self.task)
        pieces = zip(blocks(self.rows, BLOCK), blocks(self.actual, BLOCK), strict=True)
        parts = [_judge(predict(rows), actual, level) for rows, actual in pieces]
        return Outcome(*map(np.concatenate, zip(*parts, strict=True)))

    def scores(self, forecasters: Iterable[str] = FORECASTERS, level: float = 0.8) -> pd.DataFrame:
        """A row for each forecaster; every measure has a 95% interval, in `_low` and `_high`.

        `behind_best` is the total error less the lowest one, paired by publication. An interval
        that holds 0 is a tie.
        """
        bootstrap, totals = Bootstrap(len(self.rows), self.task.seed), self.actual.sum(axis=1)
        top10, top5 = top_share(totals, 0.1), top_share(totals, 0.05)
        outcomes = {name: self.run(name, level) for name in forecasters}
        lowest = min((outcome.total_error for outcome in outcomes.values()), key=np.sum)
        table = []
        for name, outcome in outcomes.items():
            measures = {
                "total_error": bootstrap.mean(outcome.total_error),
                "annual_error": bootstrap.mean(outcome.yearly_error.mean(axis=1)),
                "top10_error": bootstrap.mean(outcome.total_error, top10),
                "top5_error": bootstrap.mean(outcome.total_error, top5),
                "precision": bootstrap.mean(top10, top_share(outcome.yearly_mean.sum(axis=1), 0.1)),
                "coverage": bootstrap.mean(outcome.covered),
                "crps": bootstrap.mean(outcome.crps),
                "behind_best": bootstrap.mean(outcome.total_error - lowest),
            }
            row = {"forecaster": name, "publications": len(self.rows)}
            for measure, (value, low, high) in measures.items():
                row |= {measure: value, f"{measure}_low": low, f"{measure}_high": high}
            table.append(row)
        return pd.DataFrame(table)


def focal(task: Task, protocol: Protocol) -> np.ndarray:
    age = task.cutoff - task.past.years
    of_age = (age >= protocol.youngest) & (age <= protocol.oldest)
    return np.flatnonzero(of_age & (task.past.citations >= protocol.least_citations))


def _judge(forecast: Forecast, actual: np.ndarray, level: float) -> Outcome:
    total, came = forecast.total.last(), actual.sum(axis=1)
    return Outcome(
        forecast.yearly.mean,
        log_error(forecast.yearly.summary(level)[1], actual),
        log_error(total.summary(level)[1], came),
        coverage(total, came, level),
        crps(total, came),
    )


def _check_outcomes_known(network: Network, task: Task) -> None:
    last = network.last_complete_year
    if task.cutoff + task.horizon > last:
        partial = (
            f" ({network.partial_year} is only partly covered)" if network.partial_year else ""
        )
        shorter = f", or --years {last - task.cutoff} or fewer" if task.cutoff < last else ""
        raise CitedynError(
            f"Cannot score {task.horizon} years after {task.cutoff}: the last complete year is "
            f"{last}{partial}. Give --until {last - task.horizon} or earlier{shorter}."
        )
