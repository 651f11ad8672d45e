"""Forecasting from an earlier year, and scoring against what came."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.scoring import (
    Bootstrap,
    as_row,
    coverage,
    crps,
    log_error,
    top_share,
)
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.track_record import TOP
from citedyn.platform.models.distributions import BLOCK, Forecast, Predictor
from citedyn.platform.models.histories import blocks
from citedyn.platform.models.prediction import new_citations
from citedyn.platform.network import Network, Volumes

MOST_FOCAL = 20_000
# The top is sought among those cited most in the last two years, and of equals the youngest.
_CONTENDERS = 5_000


class Protocol(NamedTuple):
    """Who is scored: the publications of these ages with this many citations at the cutoff."""

    youngest: int
    oldest: int
    least_citations: int
    true_volumes: bool


_YOUNGEST = Protocol(0, 1, 0, False)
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
    """rows: (B,) the focal publications, a sample if more are `eligible`. came: (N, H)."""

    task: Task
    rows: np.ndarray
    came: csr_array
    eligible: int
    protocol: Protocol

    @classmethod
    def of(cls, network: Network, task: Task, protocol: Protocol) -> Self:
        check_outcomes_known(network, task)
        rows = focal(task, protocol)
        if len(rows) == 0:
            raise CitedynError(
                f"No publication is {protocol.youngest} to {protocol.oldest} years old with "
                f"{protocol.least_citations} citations or more in {task.cutoff}. "
                "Lower --min-citations, or give a later --until."
            )
        if protocol.true_volumes:
            volumes = Volumes.of(network.until(task.cutoff + task.horizon), after=task.cutoff)
            task = replace(task, true_volumes=volumes)
        came = new_citations(network, task.cutoff, task.horizon)
        return cls(task, sample(rows, MOST_FOCAL, task.seed), came, len(rows), protocol)

    @cached_property
    def actual(self) -> np.ndarray:
        """(B, H)."""
        return np.asarray(self.came[self.rows].toarray())

    def predictor(self, forecaster: str) -> Predictor:
        return FORECASTERS[forecaster](self.task)

    def run(self, forecaster: str, level: float = 0.8) -> Outcome:
        return score_rows(self.predictor(forecaster), self.rows, self.came, level)

    def scores(self, forecasters: Iterable[str] = FORECASTERS, level: float = 0.8) -> pd.DataFrame:
        """A row for each forecaster; every measure has a 95% interval, in `_low` and `_high`.

        `behind_best` is the total error less the lowest one, paired by publication. An interval
        that holds 0 is a tie.
        """
        task, totals = self.task, self.actual.sum(axis=1)
        young = sample(focal(task, _YOUNGEST), MOST_FOCAL, task.seed)
        outcomes = {}
        for name in forecasters:
            predict = self.predictor(name)
            scored = self.rows, top_prospects(task, predict), young
            outcomes[name] = [score_rows(predict, rows, self.came, level) for rows in scored]
        bootstrap, of_top, of_young = (Bootstrap(len(rows), task.seed) for rows in scored)
        top10, top5 = top_share(totals, 0.1), top_share(totals, 0.05)
        lowest = min((each[0].total_error for each in outcomes.values()), key=np.sum)
        table = []
        for name, (outcome, top, youngest) in outcomes.items():
            measures = {
                "total_error": bootstrap.mean(outcome.total_error),
                "annual_error": bootstrap.mean(outcome.yearly_error.mean(axis=1)),
                "top10_error": bootstrap.mean(outcome.total_error, top10),
                "top5_error": bootstrap.mean(outcome.total_error, top5),
                "precision": bootstrap.mean(top10, top_share(outcome.yearly_mean.sum(axis=1), 0.1)),
                "coverage": bootstrap.mean(outcome.covered),
                "crps": bootstrap.mean(outcome.crps),
                "behind_best": bootstrap.mean(outcome.total_error - lowest),
                "prospects_coverage": of_top.mean(top.covered),
                "youngest_error": of_young.mean(youngest.total_error),
                "youngest_coverage": of_young.mean(youngest.covered),
            }
            table.append({"forecaster": name, "publications": len(self.rows), **as_row(measures)})
        return pd.DataFrame(table)


def sample(rows: np.ndarray, most: int, seed: int) -> np.ndarray:
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


def top_prospects(task: Task, predict: Predictor) -> np.ndarray:
    """The rows that expect the most citations over the horizon."""
    past = task.past
    lately = np.bincount(past.cited[past.citation_count_by(task.cutoff - 2) :], minlength=past.size)
    rows = np.argsort(lately, kind="stable")[::-1][:_CONTENDERS]
    return rows[np.argsort(-predict(rows).total.last().mean, kind="stable")[:TOP]]


def score_rows(predict: Predictor, rows: np.ndarray, came: csr_array, level: float) -> Outcome:
    """came: (N, H) the citations after the cutoff."""
    if len(rows) == 0:
        return Outcome(*np.empty((2, 0, came.shape[1])), *np.empty((3, 0)))
    parts = [
        _score_block(predict(part), came[part].toarray(), level) for part in blocks(rows, BLOCK)
    ]
    return Outcome(*map(np.concatenate, zip(*parts, strict=True)))


def focal(task: Task, protocol: Protocol) -> np.ndarray:
    age = task.cutoff - task.past.years
    of_age = (age >= protocol.youngest) & (age <= protocol.oldest)
    return np.flatnonzero(of_age & (task.past.citations >= protocol.least_citations))


def _score_block(forecast: Forecast, actual: np.ndarray, level: float) -> Outcome:
    total, came = forecast.total.last(), actual.sum(axis=1)
    return Outcome(
        forecast.yearly.mean,
        log_error(forecast.yearly.summary(level)[1], actual),
        log_error(total.summary(level)[1], came),
        coverage(total, came, level),
        crps(total, came),
    )


def check_outcomes_known(network: Network, task: Task) -> None:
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
