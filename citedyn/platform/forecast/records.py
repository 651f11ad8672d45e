"""What the default forecaster knows of a publication from the others that share its traits.

A trait is an author, a venue, a word of the title or an outside work that it cites. All are treated
alike: a trait's record is that of the other publications that had it at the time.

The constants were chosen on archaeology, vis and scotus, at cutoffs that no benchmark scores.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.forecast.covariates import AUTHOR, VENUE, Covariates
from citedyn.platform.forecast.features import of_citers
from citedyn.platform.forecast.focus import Focus
from citedyn.platform.forecast.snapshot import EVER, LONG, MIDDLE, SHORT, Snapshot, log_ratio
from citedyn.platform.groups.self_citations import Memberships, shares_a_group
from citedyn.platform.network import Network, adjacency

# A kind of trait is used if one publication in this many shares one with another.
_RAREST_KIND = 10
# A trait of n publications counts 1 / sqrt(n + this) for each, so that rare ones are heard.
_PRIOR_HOLDERS = 2
# Smaller features are penalised more by the regression's ridge.
_SCALE = 0.7
# A publication also has the mean of these over its citers.
_PASSED_ON = ("standing", "growth", "inwardness", "audience")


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

    @property
    def feature_count(self) -> int:
        of_a_kind = len(TraitRecord._fields) + len(_PASSED_ON)
        return len(self.traits) * of_a_kind + 2 * len(self.insiders)

    def features(self, focus: Focus) -> Iterator[np.ndarray]:
        """(R,) columns; none for a corpus without covariates."""
        return (_SCALE * column for column in self._columns(focus)) if self.traits else iter(())

    def _columns(self, focus: Focus) -> Iterator[np.ndarray]:
        now, rows = focus.now, focus.rows
        evidence = _evidence(now)
        for traits in self.traits:
            record = _record(now, now.own_rows(traits), evidence)
            yield from (column[rows] for column in record)
            yield from of_citers(focus, (getattr(record, name) for name in _PASSED_ON))
        got, own = now.got[MIDDLE][rows], now.rows[rows]
        for insiders in self.insiders:
            present, fading = np.zeros((2, insiders.shape[0]), np.float32)
            present[now.rows], fading[now.rows] = 1, now.fading[MIDDLE]
            yield log_ratio((got - (insiders.T @ fading)[own]).clip(min=0), got)
            yield np.log1p(insiders[own] @ present)


def _tells_apart(traits: csr_array) -> bool:
    is_shared = np.bincount(traits.indices, minlength=traits.shape[1]) > 1
    holders = np.count_nonzero(traits @ is_shared.astype(np.float32))
    return bool(is_shared.sum() > 1 and holders * _RAREST_KIND >= traits.shape[0])


def _within(network: Network, traits: csr_array) -> csr_array:
    """The citations whose two ends share a trait."""
    citing, cited = network.citing, network.cited
    kept = shares_a_group(Memberships(*traits.nonzero()), traits.shape[0], citing, cited)
    return adjacency(network.size, citing[kept], cited[kept], np.float32)


def _evidence(now: Snapshot) -> list[tuple[np.ndarray, np.ndarray]]:
    """(N,) what each publication adds to a record's four ratios, above the line and below it."""
    got, fading = now.got, now.fading
    cited, citing, hubs = np.log1p(got[MIDDLE]), np.log1p(now.references), np.sqrt(1 + got[EVER])
    recent, steady = got[SHORT] / hubs, now.usual[SHORT] * np.exp(now.standing[EVER]) / hubs
    return [
        (cited * fading[LONG], now.cohort_mean(cited) * fading[LONG]),
        (recent, _levelled(steady, recent)),
        (fading[SHORT], _levelled(fading[LONG], fading[SHORT])),
        (citing * fading[MIDDLE], now.cohort_mean(citing) * fading[MIDDLE]),
    ]


def _levelled(values: np.ndarray, like: np.ndarray) -> np.ndarray:
    return values * (like.sum() / (values.sum() + 1e-9))


def _record(
    now: Snapshot, traits: csr_array, evidence: list[tuple[np.ndarray, np.ndarray]]
) -> TraitRecord:
    holding = traits.T
    holders = holding @ np.ones(traits.shape[0], np.float32)
    is_shared = (holders > 1).astype(np.float32)
    weight = is_shared / np.sqrt(holders + _PRIOR_HOLDERS)
    own_weight, count = traits @ weight, traits @ is_shared

    def of_others(values: np.ndarray, weight: np.ndarray, own_weight: np.ndarray) -> np.ndarray:
        return (traits @ (holding @ values * weight) - own_weight * values).clip(min=0)

    weighted = partial(of_others, weight=weight, own_weight=own_weight)
    ratios = [log_ratio(weighted(above), weighted(below)) for above, below in evidence]
    references, _ = evidence[TraitRecord._fields.index("inwardness")]
    audience = of_others(references, is_shared, count)
    return TraitRecord(*map(now.centred, [*ratios, np.log1p(count), np.log1p(audience) / 2]))
