"""What Golosovsky's model says of publications, venues and fields."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from citedyn.api.forecasting import USUAL_LEVEL, check_level, positions_by
from citedyn.arguments import as_names
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.forecast.saved import read_result, result_origin, save_result
from citedyn.platform.forecast.task import checked_cutoff
from citedyn.platform.graph.catalog import find_corpus, hold_corpus
from citedyn.platform.graph.pull import Pulled, pull
from citedyn.progress import notify

if TYPE_CHECKING:
    from citedyn.platform.models.hawkes import Hawkes

GROUPINGS = ("field", "venue", "community")
USUAL_FALSE_DISCOVERIES = 0.05
_SAVED = "breakthroughs.parquet"
_MOST_SAVED = 1000


def breakthroughs(
    corpus: str,
    *,
    limit: int = 20,
    until: int | None = None,
    false_discoveries: float = USUAL_FALSE_DISCOVERIES,
    exclude: Iterable[str] = (),
    saved: bool = False,
) -> pd.DataFrame:
    """Publications in their first three years with more citations than luck explains.

    `expected` is the mean of the other ordinary publications of the same year and venue, and
    `luck` the chance that one has these `citations`, given the ordinary spread of fitness.
    `luck_corrected` allows for the number tested, and `breakthrough` marks where it is within the
    rate of `false_discoveries`. With `saved`, nothing is computed: the rows are those of the last
    search with the default options.
    """
    if saved:
        return _saved_breakthroughs(corpus).head(limit)
    from citedyn.platform.forecast.surges import SURGE_HISTORY, early_surges

    if not 0 < false_discoveries < 1:
        raise CitedynError(f"Give --false-discoveries between 0 and 1, not {false_discoveries}.")
    with _cut(corpus, until, exclude) as pulled:
        past = pulled.corpus
        start = past.size_by(past.last_year - SURGE_HISTORY)
        found = early_surges(_hawkes(pulled), past, _labels(pulled, "venue", start), start)
        found["breakthrough"] = found["luck_corrected"] <= false_discoveries
        notify(
            f"{found['breakthrough'].sum():,} of the {len(found):,} publications of "
            f"{past.years[found.index.min()]} to {past.last_year} stand out from ordinary fitness."
        )
        found = found.head(max(limit, _MOST_SAVED))
        named = pulled.describe(found.index.to_numpy(), ("id", "title", "year", "venue"))
        found = pd.concat([named, found.reset_index(drop=True)], axis=1)
        if until is None and not exclude and false_discoveries == USUAL_FALSE_DISCOVERIES:
            table = pa.Table.from_pandas(found, preserve_index=False)
            save_result([table], table.schema, pulled.stored.folder / _SAVED, until=past.last_year)
    return found.head(limit)


def same_fitness(
    corpus: str, first: str, second: str, *, until: int | None = None, exclude: Iterable[str] = ()
) -> dict[str, Any]:
    """Whether two publications are in the same league, judged by their direct citations.

    `chance` is the probability that they share a fitness, from even odds. `luck` is the chance
    of so wide a gap if they do. `publications` has the counts behind both.
    """
    from citedyn.platform.forecast.same_fitness import equal_fitness

    if str(first) == str(second):
        raise CitedynError(f"Both ids are {first}. Give two different publications.")
    with _cut(corpus, until, exclude) as pulled:
        rows = positions_by(pulled, pulled.corpus.last_year, [first, second])
        counts, verdict = equal_fitness(_hawkes(pulled), pulled.corpus, rows)
        publications = pd.concat([pulled.describe(rows), counts], axis=1)
    return {**verdict, "publications": publications.to_dict("records")}


def impact_factor(
    corpus: str,
    venues: str | Iterable[str] = (),
    *,
    limit: int = 20,
    until: int | None = None,
    level: float = USUAL_LEVEL,
    exclude: Iterable[str] = (),
) -> pd.DataFrame:
    """Forecast the five-year impact factor of some venues, or of the highest, for next `year`.

    It is that year's citations from within the corpus to the venue's `publications` of the five
    years before, per publication. `last_impact_factor` is the one measured in the cutoff year.
    """
    from citedyn.platform.forecast.impact import IMPACT_HISTORY, impact_factors

    check_level(level)
    venues = as_names(venues)
    with _cut(corpus, until, exclude) as pulled:
        past = pulled.corpus
        start = past.size_by(past.last_year - IMPACT_HISTORY)
        labels = _labels(pulled, "venue", start, required=True)
        found = impact_factors(past, labels, start, level)
    found = _chosen(found, "venue", venues, f"in the five years up to {past.last_year}")
    return found if venues else found.head(limit)


def timeliness(
    corpus: str,
    groups: str | Iterable[str] = (),
    *,
    by: str = "field",
    min_publications: int = 10,
    limit: int | None = 20,
    until: int | None = None,
    exclude: Iterable[str] = (),
) -> pd.DataFrame:
    """The head start that a group's growth gave its publications of each year (eq. 4).

    A group that grew like the corpus over the next two years gets 1. Named `groups` come year by
    year; without any, the most timely years of `min_publications` or more come first.
    `by` is field, venue or community.
    """
    from citedyn.platform.forecast.timeliness import timeliness_of
    from citedyn.platform.forecast.volumes import by_year
    from citedyn.platform.stats.growth import growth_curves, growth_summary

    if by not in GROUPINGS:
        raise CitedynError(f"Cannot group by {by!r}. Choose from {', '.join(GROUPINGS)}.")
    if by == "community" and until is not None:
        raise CitedynError(
            "Communities are found with later citations too. Leave out --until, or load the "
            f"corpus with --years -{until}."
        )
    with _cut(corpus, until, exclude) as pulled:
        if by == "community":
            pulled.stored.require(by)
        past, labels = pulled.corpus, _labels(pulled, by, 0, required=True)
    years = np.arange(past.first_year, past.last_year + 1)
    counts = {
        "publications": by_year(past.years, past, past.last_year),
        "citations": by_year(past.citation_years, past, past.last_year),
    }
    growth = growth_summary(growth_curves(pd.DataFrame({"year": years, **counts}), past.last_year))
    alpha, beta = growth["publications"]["rate"], growth["references"]["rate"]
    if alpha is None:
        raise CitedynError(f"Timeliness needs publications in three years, and {corpus} has fewer.")
    found = timeliness_of(past, labels, alpha, beta or 0).rename(columns={"group": by})
    if groups := as_names(groups):
        found = _chosen(found, by, groups, f"up to {past.last_year - 2}")
        return found.sort_values([by, "year"], ignore_index=True)
    found = found[found["publications"] >= min_publications]
    return found.sort_values("timeliness", ascending=False, ignore_index=True)[:limit]


@contextmanager
def _cut(corpus: str, until: int | None, exclude: Iterable[str]) -> Iterator[Pulled]:
    with hold_corpus(corpus) as stored:
        pulled = pull(stored, exclude)
        past = pulled.until(checked_cutoff(pulled.corpus, until))
        if until not in (None, latest := past.corpus.last_year):
            raise CitedynError(f"{corpus} has no publications in {until}. Give --until {latest}.")
        yield past


def _hawkes(pulled: Pulled) -> Hawkes:
    from citedyn.api.fitting import fitted

    return cast("Hawkes", fitted(pulled, "hawkes"))


def _labels(pulled: Pulled, name: str, start: int, required: bool = False) -> pd.Series:
    labels = pulled.describe(np.arange(start, pulled.corpus.size), [name])[name]
    missing, since = int(labels.isna().sum()), pulled.corpus.years[start]
    if required and missing == len(labels):
        other = ", or use --by community" if start == 0 else ""
        raise CitedynError(
            f"No publication of {pulled.stored.name} from {since} on has a {name}. "
            f"Load a table with a {name} column{other}."
        )
    if required and missing:
        notify(f"Leaving out {missing:,} publications without a {name}.")
    return labels


def _chosen(frame: pd.DataFrame, column: str, wanted: list[str], when: str) -> pd.DataFrame:
    known = frame[column].astype(str)
    if unknown := sorted(set(wanted) - set(known)):
        raise CitedynError(
            f"The {column} {unknown[0]!r} has no publications {when}. "
            f"Some that have: {', '.join(known.unique()[:5])}."
        )
    return frame[known.isin(wanted)].reset_index(drop=True) if wanted else frame


def _saved_breakthroughs(corpus: str) -> pd.DataFrame:
    path = find_corpus(corpus).folder / _SAVED
    if result_origin(path) is None:
        command = f"citedyn breakthroughs {shlex.quote(corpus)}"
        raise MissingStepError(f"{corpus} has not been searched for breakthroughs", command)
    return read_result(path).to_pandas()
