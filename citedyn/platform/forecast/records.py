"""What the default forecaster knows of a publication from the others that share its traits.

A trait is an author, a venue, a word of the title or an outside work that it cites. All are treated
alike: a trait's record is that of the other publications that had it at the time.

The constants were chosen on archaeology, vis and scotus, at cutoffs that no benchmark scores.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.covariates import AUTHOR, VENUE, Covariates
from citedyn.platform.forecast.features import of_citers
from citedyn.platform.forecast.snapshot import EVER, LONG, MIDDLE, SHORT, Snapshot, log_ratio
from citedyn.platform.network import Network, adjacency

# A kind of trait is used if one publication in this many shares one with another.
_RAREST_KIND = 10
# A trait of n publications counts 1 / sqrt(n + this) for each, so that rare ones are heard.
_PRIOR_HOLDERS = 2
# Smaller features are penalised more by the regression's ridge.
_SCALE = 0.7
_CITATIONS_AT_ONCE = 500_000


class TraitRecord(NamedTuple):
    """(N,) logarithms, against each publication's cohort. All but `shared` are of the others.

    standing, momentum: how much they are cited, and how much of that is recent.
    growth: how recent they are. inwardness: how much they cite within the corpus.
    shared: how many traits it shares. audience: their recent references, which may come its way.
    """

    standing: np.ndarray
    momentum: np.ndarray
    growth: np.ndarray
    inwardness: np.ndarray
    shared: np.ndarray
    audience: np.ndarray


@dataclass(frozen=True, eq=False)
class Records:
    """traits: (N, T) for each kind in use. insiders: (N, N) citations within an author or venue."""

    traits: list[csr_array]
    insiders: list[csr_array]

    @classmethod
    def of(cls, network: Network, covariates: Covariates) -> Self:
        used = {k: t for k, t in covariates.traits.items() if _tells_apart(t[: network.size])}
        insiders = [_within(network, used[kind]) for kind in (AUTHOR, VENUE) if kind in used]
        return cls(list(used.values()), insiders)

    def features(self, now: Snapshot) -> Iterator[np.ndarray]:
        """(N,) columns; none for a corpus without covariates."""
        return (_SCALE * column for column in self._columns(now)) if self.traits else iter(())

    def _columns(self, now: Snapshot) -> Iterator[np.ndarray]:
        evidence = _evidence(now)
        for traits in self.traits:
            record = _record(now, traits[now.rows], evidence)
            yield from record
            passed_on = [record.standing, record.growth, record.inwardness, record.audience]
            yield from of_citers(now, passed_on)
        got = now.got[:, MIDDLE]
        for insiders in self.insiders:
            made = insiders[now.rows]
            from_within = (made.T @ now.fading[:, MIDDLE])[now.rows]
            yield log_ratio((got - from_within).clip(min=0), got)
            yield np.log1p(made @ np.bincount(now.rows, minlength=made.shape[1]).astype(np.float32))


def _tells_apart(traits: csr_array) -> bool:
    is_shared = np.bincount(traits.indices, minlength=traits.shape[1]) > 1
    holders = np.count_nonzero(traits @ is_shared.astype(np.float32))
    return bool(is_shared.sum() > 1 and holders * _RAREST_KIND >= traits.shape[0])


def _within(network: Network, traits: csr_array) -> csr_array:
    """The citations whose two ends share a trait."""
    citing, cited = network.citing, network.cited
    bounds = pairwise(range(0, len(citing) + _CITATIONS_AT_ONCE, _CITATIONS_AT_ONCE))
    overlaps = (traits[citing[a:b]].multiply(traits[cited[a:b]]).sum(axis=1) for a, b in bounds)
    kept = np.concatenate([overlap > 0 for overlap in overlaps])
    return adjacency(network.size, citing[kept], cited[kept], np.float32)


def _evidence(now: Snapshot) -> np.ndarray:
    """(N, 8) what each publication adds to a record's four ratios: above the line, then below."""
    got, fading = now.got, now.fading
    cited, hubs = np.log1p(got[:, MIDDLE]), np.sqrt(1 + got[:, EVER])
    citing = np.log1p(now.network.references, dtype=np.float32)
    recent, steady = (
        got[:, SHORT] / hubs,
        now.usual[:, SHORT] * np.exp(now.standing[:, EVER]) / hubs,
    )
    above = [cited * fading[:, LONG], recent, fading[:, SHORT], citing * fading[:, MIDDLE]]
    below = [
        now.cohort_mean(cited) * fading[:, LONG],
        _levelled(steady, recent),
        _levelled(fading[:, LONG], fading[:, SHORT]),
        now.cohort_mean(citing) * fading[:, MIDDLE],
    ]
    return np.column_stack([*above, *below])


def _levelled(values: np.ndarray, like: np.ndarray) -> np.ndarray:
    return values * (like.sum() / (values.sum() + 1e-9))


def _record(now: Snapshot, traits: csr_array, evidence: np.ndarray) -> TraitRecord:
    holders = np.bincount(traits.indices, minlength=traits.shape[1]).astype(np.float32)
    is_shared = holders > 1
    weight = is_shared / np.sqrt(holders + _PRIOR_HOLDERS)
    totals = traits.T @ evidence
    references = TraitRecord._fields.index("inwardness")
    # One pass over the traits gives the weighted totals, and what it takes to leave oneself out.
    sums = traits @ np.column_stack(
        [totals * weight[:, None], weight, is_shared, totals[:, references] * is_shared]
    )
    own_weight, count, audience = sums[:, -3:].T
    above, below = np.hsplit((sums[:, :-3] - own_weight[:, None] * evidence).clip(min=0), 2)
    audience = (audience - count * evidence[:, references]).clip(min=0)
    columns = *log_ratio(above, below).T, np.log1p(count), np.log1p(audience) / 2
    return TraitRecord(*map(now.centred, columns))
