"""Backtests of a corpus, at one cutoff or several, for publications or for groups."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from citedyn.errors import CitedynError
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.group_forecasts import Groupings
from citedyn.platform.forecast.backtest import (
    MOST_FOCAL,
    Backtest,
    Protocol,
    check_outcomes_known,
    sample,
)
from citedyn.platform.forecast.group_backtest import GroupBacktest
from citedyn.platform.forecast.paper import PaperBacktest
from citedyn.platform.forecast.track_record import with_notes
from citedyn.platform.models.prediction import new_citations
from citedyn.progress import caveat

_FEW_SCORED = 60


def at_each_cutoff(
    outlooks: Sequence[Outlook], models: list[str], score: Callable[[Outlook], pd.DataFrame]
) -> pd.DataFrame:
    """With more than one, the rows say which they are of, in `until`."""
    for outlook in outlooks:  # before any of the work
        check_outcomes_known(outlook.selection.network, outlook.task)
        for model in models:
            outlook.check(model)
    tables = {outlook.task.cutoff: score(outlook) for outlook in outlooks}
    frame = pd.concat(tables, names=["until"]).reset_index("until", drop=len(tables) == 1)
    notes = [note for outlook in outlooks for note in outlook.notes]
    return with_notes(frame.reset_index(drop=True), notes, None)


def score_publications(outlook: Outlook, models: list[str], protocol: Protocol) -> pd.DataFrame:
    kind = PaperBacktest if protocol.true_volumes else Backtest
    test = kind.of(outlook.selection.network, outlook.task, protocol)
    _say_how_many(test.eligible, "publications", outlook.task.cutoff, "--min-citations")
    return test.scores(models, outlook.level)


def score_groups(
    outlook: Outlook, models: list[str], by: str, least_works: int, least_citations: int
) -> pd.DataFrame:
    task, groupings = outlook.task, Groupings(outlook, by)
    grouping = groupings.at(task.cutoff)
    is_cited = grouping.members @ task.past.citations >= least_citations
    eligible = np.flatnonzero((grouping.sizes >= max(least_works, 1)) & is_cited)
    if len(eligible) == 0:
        cited = f" and {least_citations} citations" if least_citations else ""
        raise CitedynError(
            f"No {by} has {least_works} publications{cited} by {task.cutoff}. "
            "Lower --min-publications, or give a later --until."
        )
    _say_how_many(len(eligible), "groups", task.cutoff, "--min-publications")
    came = new_citations(outlook.selection.network, task.cutoff, task.horizon)
    groups = sample(eligible, MOST_FOCAL, task.seed)
    test = GroupBacktest(task, groupings.at, groups, came, groupings.has_h_index)
    return test.scores(models, outlook.level)


def _say_how_many(eligible: int, subjects: str, cutoff: int, threshold: str) -> None:
    if eligible > MOST_FOCAL:
        caveat(f"Scoring a random {MOST_FOCAL:,} of {eligible:,} {subjects} in {cutoff}.")
    if eligible < _FEW_SCORED:
        caveat(
            f"Only {eligible} {subjects} qualify in {cutoff}, too few for the measures or their "
            f"intervals to mean much. A lower {threshold} may give more."
        )
