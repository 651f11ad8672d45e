"""How much of their uncertainty publications share, judged by the errors at earlier cutoffs.

A publication's rate is uncertain by a squared coefficient of variation, the 1 / size of its
forecast. The corpus's volume takes a part of that. Of the rest, its topic and its group each take a
share, so a young work, of which little is known, moves further with them than an old one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from citedyn.platform.forecast.grouping import Grouping, memberships, sampled
from citedyn.platform.forecast.hindcasts import Hindcast
from citedyn.platform.forecast.volume_errors import LOG_MULTIPLES, LOG_PRIOR
from citedyn.platform.models.distributions import (
    BLOCK,
    NegativeBinomial,
    uncertain_rates,
)
from citedyn.platform.models.histories import blocks

_TYPICAL_SIZE = 20
_DECAYS, _DECAY_SPREAD = np.linspace(0, 0.6, 5), 0.2  # those tried, and their normal prior
_TINY = 1e-9


class Share(NamedTuple):
    """`level` is that of a group of 20 works. It falls as a power of size: large ones are mixed."""

    level: float
    decay: float

    def at(self, sizes: np.ndarray) -> np.ndarray:
        return np.minimum(self.level * (np.maximum(sizes, 1) / _TYPICAL_SIZE) ** -self.decay, 1)


# As found at development cutoffs of four real corpora, for topics, and for authors and venues.
USUAL_TOPIC, USUAL_GROUP, NO_SHARE = Share(0.35, 0.3), Share(0.25, 0.3), Share(0, 0)


class GroupErrors(NamedTuple):
    """A hindcast for a sample of groups, with the corpus's volume taken as known.

    members: (G, B). sizes: (G,) of the whole groups. topic, topic_sizes: (B,).
    actual, mean: (B, H) running totals. spread: (B, H) the standard deviation of that mean.
    """

    cutoff: int
    members: csr_array
    sizes: np.ndarray
    topic: np.ndarray
    topic_sizes: np.ndarray
    actual: np.ndarray
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, hindcast: Hindcast, grouping: Grouping, volume: np.ndarray) -> Self | None:
        groups, members = sampled(grouping.members, np.random.default_rng(hindcast.task.seed))
        if len(groups) < 2:
            return None
        rows = np.unique(members.indices)
        parts = (uncertain_rates(hindcast.predict(block).total) for block in blocks(rows, BLOCK))
        mean, variation = map(np.concatenate, zip(*parts, strict=True))
        actual = hindcast.actual[rows].toarray().cumsum(axis=1)
        mean *= (actual.sum(axis=0) + 1) / (mean.sum(axis=0) + 1)
        spread = mean * np.sqrt((variation - volume).clip(min=0))
        sample = members[groups][:, rows], grouping.sizes[groups]
        topics = grouping.topic[rows], grouping.topic_sizes[rows]
        return cls(hindcast.task.cutoff, *sample, *topics, actual, mean, spread)

    def log_likelihoods(self, tried: Sequence[Share], topic: Share, until: int) -> np.ndarray:
        """(S,) of the groups' totals up to a year, for each share tried, beside their topics'."""
        lead = min(until - self.cutoff, self.actual.shape[1]) - 1
        members, spread = self.members, self.spread[:, lead]
        mean = members @ self.mean[:, lead] + _TINY
        by_topic = spread * np.sqrt(topic.at(self.topic_sizes))
        _, topics = np.unique(self.topic, return_inverse=True)
        in_topics = memberships(np.arange(len(topics)), topics, (len(topics), topics.max() + 1))
        own = members @ (spread**2 - by_topic**2)
        own += ((members * by_topic) @ in_topics).power(2).sum(axis=1)
        pairs = (members @ spread) ** 2 - members @ spread**2
        excess = own + np.array([share.at(self.sizes) for share in tried]) * pairs
        # A group that is most of the corpus has had its error taken for the volume's.
        totals = NegativeBinomial.from_moments(mean, mean + excess * (1 - mean / mean.sum()))
        return np.asarray(totals.log_chance(members @ self.actual[:, lead]).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Shocks:
    """volume: (H,) the variance of the logarithm of the corpus's running total."""

    volume: np.ndarray
    topic: Share = USUAL_TOPIC
    group: Share = USUAL_GROUP

    def variances(
        self, variation: np.ndarray, topic_sizes: np.ndarray, group_sizes: np.ndarray
    ) -> np.ndarray:
        """(B, H, 3) the parts of a (B, H) variation that are the volume's, topic's and group's."""
        volume = np.minimum(self.volume, variation)
        shares = np.column_stack([self.topic.at(topic_sizes), self.group.at(group_sizes)])
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1)
        return np.dstack([volume, (variation - volume)[..., None] * shares[:, None]])


def learn_share(
    errors: Sequence[GroupErrors], usual: Share, until: int, topic: Share = NO_SHARE
) -> Share:
    """The posterior mean of the level's logarithm and of the decay, as known by a year.

    The hindcasts share their groups and most of their years, so together they count as one.
    """
    if not errors:
        return usual
    levels = usual.level * np.exp(LOG_MULTIPLES)
    tried = [Share(level, decay) for level in levels for decay in _DECAYS]
    prior = LOG_PRIOR[:, None] - 0.5 * ((_DECAYS - usual.decay) / _DECAY_SPREAD) ** 2
    heights = np.mean([each.log_likelihoods(tried, topic, until) for each in errors], axis=0)
    chances = softmax(prior + heights.reshape(prior.shape))
    return Share(np.exp(chances.sum(axis=1) @ np.log(levels)), chances.sum(axis=0) @ _DECAYS)
