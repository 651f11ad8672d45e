"""What Golosovsky's model says of a corpus's publications, venues and fields."""

from __future__ import annotations

from itertools import chain, compress
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from citedyn.arguments import Names
from citedyn.errors import CitedynError
from citedyn.platform.analysis.availability import require
from citedyn.platform.analysis.fitting import fitted
from citedyn.platform.analysis.forecasting import Outlook
from citedyn.platform.analysis.grouping import groups_called, groups_of, with_new_topics
from citedyn.platform.analysis.schema import DERIVED
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.task import checked_cutoff
from citedyn.platform.forecast.track_record import with_notes
from citedyn.platform.narrowing import corpus_until
from citedyn.platform.network import Network
from citedyn.platform.selection import Selection
from citedyn.progress import caveat

if TYPE_CHECKING:
    from citedyn.platform.models.hawkes import Hawkes


def complete_years(corpus: Corpus, until: int | None, exclude: Names) -> Selection:
    """The corpus up to `until`, or else to its last complete year."""
    selection = Selection.of(corpus, exclude)
    past = selection.until(checked_cutoff(selection.network, until))
    if until not in (None, latest := past.network.last_year):
        raise CitedynError(f"There are no publications in {until}. Give --until {latest}.")
    return past


def without_hindsight(past: Selection, by: str) -> Selection:
    """Topics and other computed columns rest on citations, so a cutoff has its own."""
    if by not in DERIVED:
        return past
    then = with_new_topics(corpus_until(past.corpus, past.network.last_year))
    return Selection.of(then, compress(past.excluded, then.find(past.excluded) >= 0))


def hawkes_of(past: Selection) -> tuple[Hawkes, str]:
    """The model, and a note on which fit it is."""
    fit = fitted(past, "hawkes")
    return cast("Hawkes", fit.model), fit.note


def compare_fitness(past: Selection, first: str, second: str) -> dict[str, Any]:
    from citedyn.platform.forecast.same_fitness import equal_fitness

    if first == second:
        raise CitedynError(f"Both ids are {first}. Give two different publications.")
    rows, (model, note) = past.rows([first, second]), hawkes_of(past)
    counts, verdict = equal_fitness(model, past.network, rows)
    publications = pd.concat([past.describe(rows), counts], axis=1)
    return {**verdict, "publications": publications.to_dict("records"), "notes": [note]}


def venue_impact(past: Selection, venues: list[str], level: float, limit: int) -> pd.DataFrame:
    """The venues are those of `groups`, so their spellings are merged, and any of them will do."""
    from citedyn.platform.forecast.impact import IMPACT_HISTORY, impact_factors
    from citedyn.platform.forecast.trials import impact_record

    network = past.network
    group_labels(past, "venue", network.size_by(network.last_year - IMPACT_HISTORY), required=True)
    task, (labels, meant) = Outlook(past, network.last_year, 1).task, _venues(past, venues)
    found, _ = impact_factors(task, labels, level)
    found = _chosen(found, "venue", meant, f"in the five years up to {task.cutoff}")
    return with_notes(found if venues else found[:limit], [], impact_record(task, labels, level))


def group_timeliness(past: Selection, by: str, groups: list[str], least: int) -> pd.DataFrame:
    """Named groups come year by year. Otherwise the most timely years come first."""
    require(past.corpus, by)
    network, labels = past.network, group_labels(past, by, 0, required=True)
    if by == "venue":
        labels, groups = _venues(past, groups)
    found = timeliness_in_corpus(network, labels).rename(columns={"group": by})
    if groups:
        found = _chosen(found, by, groups, f"up to {network.last_year - 2}")
        return found.sort_values([by, "year"], ignore_index=True)
    found = found[found["publications"] >= least]
    return found.sort_values("timeliness", ascending=False, ignore_index=True)


def timeliness_in_corpus(network: Network, labels: pd.Series) -> pd.DataFrame:
    """Eq. 4, with the growth rates of the whole corpus."""
    from citedyn.platform.forecast.timeliness import timeliness_of
    from citedyn.platform.stats.curves import yearly_counts
    from citedyn.platform.stats.growth import growth_curves, growth_summary

    growth = growth_summary(growth_curves(yearly_counts(network), network.last_year))
    alpha, beta = growth["publications"]["rate"], growth["references"]["rate"]
    if alpha is None:
        raise CitedynError("Timeliness needs publications in three years, and there are fewer.")
    return timeliness_of(network, labels, alpha, beta or 0)


def group_labels(past: Selection, name: str, start: int, required: bool = False) -> pd.Series:
    """A column, for the rows from `start`."""
    labels = past.describe(np.arange(start, past.network.size), [name])[name]
    if labels.dropna()[:1].map(np.ndim).any():
        raise CitedynError(f"Cannot group by {name}, which holds lists. Choose another column.")
    missing, since = int(labels.isna().sum()), past.network.years[start]
    if required and missing == len(labels):
        other = ", or use --by community" if start == 0 else ""
        raise CitedynError(
            f"No publication of {past.corpus.title} from {since} on has a {name}. "
            f"Load a table with a {name} column{other}."
        )
    if required and missing:
        caveat(f"Leaving out {missing:,} publications without a {name}.")
    return labels


def _venues(past: Selection, called: list[str]) -> tuple[pd.Series, list[str]]:
    """The venue of each row, and those that are `called` so. Namesakes are told apart by id."""
    corpus = corpus_until(past.corpus, past.network.last_year)
    groups = groups_of(corpus, "venue")
    names, ids = groups.names.to_pandas(), groups.ids.to_pandas()
    names = names.mask(names.duplicated(keep=False), names + " [" + ids + "]").to_numpy()
    labels = pd.Series(names[groups.group], index=groups.publication)
    meant = (list(names[groups_called(corpus, "venue", text)[1]]) or [text] for text in called)
    return labels.reindex(past.positions).reset_index(drop=True), [*chain(*meant)]


def _chosen(frame: pd.DataFrame, column: str, wanted: list[str], when: str) -> pd.DataFrame:
    known = frame[column].astype(str)
    if unknown := sorted(set(wanted) - set(known)):
        raise CitedynError(
            f"The {column} {unknown[0]!r} has no publications {when}. "
            f"Some that have: {', '.join(known.unique()[:5])}."
        )
    return frame[known.isin(wanted)].reset_index(drop=True) if wanted else frame
