"""Which groups, and which single works, are rising or fading."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from citedyn.arguments import Names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.breakthroughs import USUAL_FALSE_DISCOVERIES
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.provenance import digest
from citedyn.platform.selection import Selection
from citedyn.platform.stats.trends import counting
from citedyn.platform.stats.trends.counting import COUNTED, membership
from citedyn.platform.stats.trends.shares import LEAST_YEARS
from citedyn.platform.stats.trends.significance import Trends, find_trends
from citedyn.platform.stats.trends.succession import literatures

RISING, FADING, STEADY = "rising", "fading", "steady"


@dataclass(frozen=True, eq=False)
class Window:
    """The last complete `years` of a corpus, and all that was published by their end."""

    past: Selection
    years: range

    @classmethod
    def of(cls, corpus: Corpus, length: int | None = None, exclude: Names = None) -> Self:
        if length is not None and length < LEAST_YEARS:
            raise CitedynError(f"A trend needs {LEAST_YEARS} years or more. Give more --years.")
        past = Selection.of(corpus, exclude).until(corpus.coverage.complete_through)
        if not past.network.size:
            return cls(past, range(0))
        end, length = past.network.last_year + 1, length or counting.usual_window(past.network)
        return cls(past, range(max(end - length, past.network.first_year), end))


def group_trends(window: Window, groups: Groups, of: str = "publications") -> pd.DataFrame:
    """A row for each group that can be tested, by its number. `with_verdicts` completes it."""
    yearly = COUNTED[of](window.past.network, window.years)
    tested, shares = counting.among_groups(membership(window.past, groups), yearly)
    halves = shares.halves()
    earlier, later = (halves.counts / halves.totals).T
    counts = {of: shares.counts.sum(axis=1), "share_earlier": earlier, "share_later": later}
    return pd.DataFrame(counts | _columns(find_trends(shares)), index=tested)


def topic_trends(
    window: Window, topics: Groups, of: str = "publications", listed: np.ndarray | bool = True
) -> pd.DataFrame:
    """As `group_trends` of the `listed` works, allowing for the citations that topics come from."""
    past = window.past
    # A work without references joins a topic only once it is cited, which favours the old.
    counted = listed & ((past.corpus.reference_counts > 0) | (of == "citations"))
    found = group_trends(window, topics.among(counted), of)
    if found.empty:
        return found
    literature = _literatures(past, topics)
    if (np.bincount(literature) > 1).any():
        joined = replace(topics, group=literature[topics.group]).among(counted)
        whole = group_trends(window, joined, of).reindex(literature[found.index])
        agrees = whole["change"].to_numpy() * found["change"].to_numpy() > 0
        found["luck"] = np.maximum(found["luck"], np.where(agrees, whole["luck"], 1))
    return found


def work_trends(window: Window) -> pd.DataFrame:
    """A row for each work that can be tested, indexed by its position in the corpus."""
    tested, shares = counting.among_peers(window.past.network, window.years)
    halves = shares.halves()
    (earlier, later), (peers_earlier, peers_later) = (
        halves.counts.T,
        (halves.totals - halves.counts).T,
    )
    expected = earlier * peers_later / np.where(peers_earlier > 0, peers_earlier, np.nan)
    counts = {"cited_earlier": earlier, "cited_later": later, "expected_later": expected.round(1)}
    columns = counts | _columns(find_trends(shares))
    return pd.DataFrame(columns, index=window.past.positions[tested])


def with_verdicts(
    found: pd.DataFrame, false_discoveries: float = USUAL_FALSE_DISCOVERIES
) -> pd.DataFrame:
    """With each row's `trend`, by Benjamini and Hochberg among these rows; the surest first."""
    corrected = false_discovery_control(found["luck"]) if len(found) else np.empty(0)
    direction = np.where(found["change"] > 0, RISING, FADING)
    trend = np.where(corrected <= false_discoveries, direction, STEADY)
    return found.assign(luck_corrected=corrected, trend=trend).sort_values("luck", kind="stable")


def _literatures(past: Selection, topics: Groups) -> np.ndarray:
    """They take a pass over the citations, and every list of topics needs them."""
    key = digest(past.network.fingerprint, topics.publication.data, topics.group.data)
    return past.corpus.remembered(
        f"literatures {key}", lambda: literatures(past.network, membership(past, topics))
    )


def _columns(trends: Trends) -> dict[str, np.ndarray]:
    change, low, high = np.expm1(trends[:3])
    return {"change": change, "change_low": low, "change_high": high, "luck": trends.luck}
