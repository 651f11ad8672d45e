"""What each topic is about, and how it has fared."""

from itertools import islice

import numpy as np
import pandas as pd

from citedyn.errors import NotFoundError
from citedyn.platform.analysis.grouping import groups_called
from citedyn.platform.analysis.trend_lists import Narrowed, summary
from citedyn.platform.analysis.trends import Window, topic_trends, with_verdicts
from citedyn.platform.corpus import NAMING, Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.key_works import leading_first
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.selection import Selection
from citedyn.platform.stats.trends.counting import COUNTED, group_counts, membership

KEY_WORKS = 3
TREND_COLUMNS = ["change", "change_low", "change_high", "trend"]


def topic_facts(corpus: Corpus, topics: Groups) -> pd.DataFrame:
    """(G,) the ids of `key_works`, and TREND_COLUMNS for those that are large enough to test."""
    found = with_verdicts(topic_trends(Window.of(corpus), topics))[TREND_COLUMNS]
    leading = (
        corpus.ids.take(own[:KEY_WORKS]).to_pylist() for own in leading_first(corpus, topics)
    )
    return found.reindex(range(len(topics))).assign(key_works=list(leading))


def chosen_topics(
    corpus: Corpus, narrowed: Narrowed, text: str | None, limit: int | None
) -> np.ndarray:
    """Their numbers, the largest first. `text` is an id, or words of a name."""
    topics, shown = narrowed.groups, np.flatnonzero(narrowed.shown)
    if text is not None:
        _, called = groups_called(corpus, TOPIC, text)
        if not len(called):
            raise NotFoundError(f"There is no topic {text!r}. `citedyn topics` lists them.")
        shown = np.intersect1d(shown, called)
    sizes = topics.among(narrowed.counted).sizes
    return shown[np.argsort(-sizes[shown], kind="stable")][:limit]


def describe_topics(
    window: Window, narrowed: Narrowed, chosen: np.ndarray, key_works: int
) -> pd.DataFrame:
    corpus, (topics, counted, _) = window.past.corpus, narrowed
    members = leading_first(corpus, topics)
    members = [members[topic][counted[members[topic]]] for topic in chosen]
    leading = [positions[:key_works] for positions in members]
    positions = np.concatenate([np.empty(0, np.int32), *leading])
    works = (work for page in corpus.pages(NAMING, positions) for work in page.to_pylist())
    found = with_verdicts(topic_trends(window, topics, listed=counted))
    table = narrowed.naming(chosen).assign(
        publications=np.array([len(own) for own in members], np.int64),
        citations=np.array([corpus.citation_counts[own].sum() for own in members], np.int64),
        key_works=[list(islice(works, len(own))) for own in leading],
    )
    table[TREND_COLUMNS] = found[TREND_COLUMNS].reindex(chosen).reset_index(drop=True)
    table.attrs["notes"] = [summary(found, window, TOPIC, "publications")]
    return table


def yearly_shares(corpus: Corpus, narrowed: Narrowed, chosen: np.ndarray) -> pd.DataFrame:
    """A row for each topic and covered year. Shares are among the works that have a topic."""
    selection = Selection.of(corpus)
    network, members = (
        selection.network,
        membership(selection, narrowed.groups.among(narrowed.counted)),
    )
    years = range(network.first_year, network.last_year + 1) if network.size else range(0)
    table = narrowed.naming(np.repeat(chosen, len(years)))
    table["year"] = np.tile(np.array(years, np.int64), len(chosen))
    for name, count in COUNTED.items():
        counts, totals = group_counts(members, count(network, years))
        own = counts[chosen].toarray()
        table[name] = own.ravel().astype(np.int64)
        table[f"share_of_{name}"] = (own / np.where(totals > 0, totals, np.nan)).ravel()
    return table.assign(complete=table["year"] <= (corpus.coverage.complete_through or 0))
