"""The yearly shares of groups, and of single works among those of their age."""

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.groups.base import Groups
from citedyn.platform.network import Network
from citedyn.platform.selection import Selection
from citedyn.platform.stats.trends.shares import LEAST_COUNT, Shares

_SHORTEST_WINDOW = 10  # years
# Half of all citations go further back than their median age, so a field renews itself in two.
_MEDIAN_AGES = 2
# Aging slows with age, so old works also have peers of nearby years: this share of their age.
_AGE_BAND = 0.15


def usual_window(network: Network) -> int:
    """The years over which to look for trends: ten, or more where citations reach far back."""
    recent = slice(network.citation_count_by(network.last_year - _SHORTEST_WINDOW), None)
    ages = network.citation_years[recent] - network.years[network.cited[recent]]
    return max(_SHORTEST_WINDOW, round(_MEDIAN_AGES * np.median(ages)) if len(ages) else 0)


def yearly_publications(network: Network, years: range) -> csr_array:
    """(N, T) a 1 for each publication in its year."""
    return _tally(np.arange(network.size), network.years, network.size, years)


def yearly_citations(network: Network, years: range) -> csr_array:
    """(N, T) the citations that each publication received in each year."""
    return _tally(network.cited, network.citation_years, network.size, years)


COUNTED = {"publications": yearly_publications, "citations": yearly_citations}


def membership(selection: Selection, groups: Groups) -> csr_array:
    """(G, N) a 1 for each group's rows of the selection's network."""
    ones, shape = np.ones(len(groups.group), np.int32), (len(groups), len(selection.corpus))
    return csr_array((ones, (groups.group, groups.publication)), shape)[:, selection.positions]


def group_counts(members: csr_array, yearly: csr_array) -> tuple[csr_array, np.ndarray]:
    """(G, T) counts of (G, N) groups, and the (T,) totals of the works that are in any group."""
    return members @ yearly, (members.sum(axis=0) > 0) @ yearly


def among_groups(members: csr_array, yearly: csr_array) -> tuple[np.ndarray, Shares]:
    """The groups that can be tested, and their shares of each year's total."""
    counts, totals = group_counts(members, yearly)
    groups = np.flatnonzero(counts.sum(axis=1) >= LEAST_COUNT)
    own = counts[groups].toarray()
    shares = Shares(own, np.broadcast_to(totals, own.shape))
    return groups[shares.testable], shares[shares.testable]


def among_peers(network: Network, years: range) -> tuple[np.ndarray, Shares]:
    """The works that can be tested, and their shares of the citations to works of their age.

    The year of publication is left out, since its citations depend on the month.
    """
    later = network.citation_years > network.years[network.cited]
    cited, when = network.cited[later], network.citation_years[later]
    counts = _tally(cited, when, network.size, years)
    works = np.flatnonzero(counts.sum(axis=1) >= LEAST_COUNT)

    cohort, cohorts = network.years - network.first_year, years.stop - network.first_year
    before = np.cumsum(_tally(cohort[cited] + 1, when, cohorts + 1, years).toarray(), axis=0)
    band = (_AGE_BAND * np.maximum(years.start - network.years[works], 0)).astype(int)
    totals = before[cohort[works] + band + 1] - before[np.maximum(cohort[works] - band, 0)]
    shares = Shares(counts[works].toarray(), totals)
    return works[shares.testable], shares[shares.testable]


def _tally(rows: np.ndarray, when: np.ndarray, size: int, years: range) -> csr_array:
    kept = (when >= years.start) & (when < years.stop)
    cells = (rows[kept], when[kept] - years.start)
    return csr_array((np.ones(kept.sum(), np.int32), cells), shape=(size, len(years)))
