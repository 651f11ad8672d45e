"""What a reference list says of a new work's prospects, by what was known the year before."""

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.metadata import UNDATED
from citedyn.platform.suggesting.index import CitationIndex

_MEMORY_YEARS = 4  # a citer counts for less by a factor of e in this time
_FRESH_YEARS = 2
_PRIOR_CITERS = 1.0  # shrinks the record of a work with few citers towards the average


def describe_lists(index: CitationIndex, lists: csr_array, origin: int) -> np.ndarray:
    """(B, F) from (B, works) reference lists. Works that were unknown at `origin` do not count."""
    used = np.unique(lists.indices)
    used = used[index.known_from[used] <= origin]
    lists, years = lists[:, used], index.years[used]
    ages = np.where(years == UNDATED, _MEMORY_YEARS**2, origin - years.astype(float)).clip(min=0)
    is_publication, is_fresh = used < index.publications, ages < _FRESH_YEARS

    citers = index.citer_matrix[used][:, : index.published_by(origin)]
    citer_ages = origin - index.years[: citers.shape[1]]
    weight, success = np.exp(-citer_ages / _MEMORY_YEARS), _success(index, origin)
    citations, lately, last_year, citers_success = (
        citers @ np.column_stack([np.ones(len(weight)), weight, citer_ages == 0, weight * success])
    ).T
    own_success = np.append(success, 0)[np.minimum(used, len(success))]
    momentum = np.log1p(last_year)

    sums = [np.ones(len(used)), is_publication, is_fresh, is_fresh * is_publication]
    sums += [last_year, last_year * is_fresh, momentum / (1 + ages)]
    means = [np.log1p(ages), np.log1p(citations), np.log1p(lately), momentum, own_success]
    means += [citers_success / (lately + _PRIOR_CITERS), (lately + 0.5) / (citations + 1)]
    means += [own_success * is_fresh, citations <= 1]
    totals = lists @ np.column_stack(sums)
    averages = lists @ np.column_stack(means) / np.maximum(totals[:, :1], 1)
    pooled_success = lists @ citers_success / (lists @ lately + _PRIOR_CITERS)
    return np.column_stack([np.log1p(totals), averages, pooled_success, totals[:, 0] == 0])


def _success(index: CitationIndex, origin: int) -> np.ndarray:
    """Of each publication by `origin`: the logarithm of its citations, less its cohort's mean."""
    size = index.published_by(origin)
    cited = index.references[: index.reference_starts[size]]
    logs = np.log1p(np.bincount(cited, minlength=size)[:size])
    cohort = index.years[:size] - index.years[0]
    return logs - (np.bincount(cohort, logs) / np.bincount(cohort).clip(min=1))[cohort]
