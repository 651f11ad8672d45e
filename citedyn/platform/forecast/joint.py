"""A joint forecast for groups: its shocks, learned at earlier cutoffs, and its record there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from citedyn.platform.forecast.forecasters import FORECASTERS
from citedyn.platform.forecast.futures import Futures
from citedyn.platform.forecast.grouping import Grouping, GroupReader, sampled
from citedyn.platform.forecast.hindcasts import Hindcast, hindcasts
from citedyn.platform.forecast.scoring import coverage, log_error
from citedyn.platform.forecast.shocks import (
    USUAL_GROUP,
    USUAL_TOPIC,
    GroupErrors,
    Shocks,
    learn_share,
)
from citedyn.platform.forecast.tables import expected_totals
from citedyn.platform.forecast.task import Task
from citedyn.platform.forecast.track_record import Trial
from citedyn.platform.forecast.trials import NAIVE
from citedyn.platform.forecast.volume_errors import volume_errors, volume_variance

LEAST_WORKS = 5  # of a group that is scored


class LearnedShocks(NamedTuple):
    shocks: Shocks
    trials: Sequence[Trial]


def learn_shocks(
    task: Task, model: str, grouping_at: GroupReader, level: float | None = None
) -> LearnedShocks:
    """With a `level`, each earlier cutoff is scored too, by the shocks that were known then."""
    volumes, trials = volume_errors(task), []
    of_topics: list[GroupErrors] = []
    of_groups: list[GroupErrors] = []

    def shocks_at(then: Task) -> Shocks:
        topic = learn_share(of_topics, USUAL_TOPIC, then.cutoff)
        group = learn_share(of_groups, USUAL_GROUP, then.cutoff, topic)
        return Shocks(volume_variance(then, volumes), topic, group)

    for hindcast in hindcasts(task, model):
        grouping, shocks = grouping_at(hindcast.task.cutoff), shocks_at(hindcast.task)
        if level:
            trials.append(_trial(hindcast, shocks, grouping, level))
        topics = Grouping(grouping.topics, grouping.topics)
        if errors := GroupErrors.of(hindcast, topics, shocks.volume):
            of_topics.append(errors)
        if not grouping.is_by_topic and (
            errors := GroupErrors.of(hindcast, grouping, shocks.volume)
        ):
            of_groups.append(errors)
    return LearnedShocks(shocks_at(task), trials)


def _trial(hindcast: Hindcast, shocks: Shocks, grouping: Grouping, level: float) -> Trial:
    task, predict, came = hindcast
    groups, members = sampled(grouping.members, np.random.default_rng(task.seed))
    groups, none = groups[grouping.sizes[groups] >= LEAST_WORKS], np.empty(0)
    if len(groups) == 0:
        return Trial(task.cutoff, task.horizon, none, none, none)
    total = Futures(predict, shocks, grouping, task.seed).at_horizon(members, groups).total
    actual = (members @ came.sum(axis=1))[groups]
    naive = expected_totals(FORECASTERS[NAIVE](task), members)[groups]
    errors = log_error(total.summary(level)[1], actual), log_error(naive, actual)
    return Trial(task.cutoff, task.horizon, *errors, coverage(total, actual, level))
