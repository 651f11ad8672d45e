"""A manuscript's topic, its nearest works and its citations to come. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from citedyn.errors import CitedynError
from citedyn.platform.analysis.cutoffs import begun_as_judged_in, respelt_until
from citedyn.platform.analysis.forecasting import check_level
from citedyn.platform.analysis.grouping import groups_of, with_new_topics
from citedyn.platform.analysis.manuscript_record import manuscript_record
from citedyn.platform.analysis.manuscripts import match_manuscript
from citedyn.platform.analysis.queries.arrays import ArrayQueries
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.forecasters import can_learn
from citedyn.platform.forecast.tables import yearly_tables
from citedyn.platform.forecast.task import Task, checked_cutoff
from citedyn.platform.forecast.track_record import with_notes
from citedyn.platform.groups.kinds import TOPIC
from citedyn.platform.selection import Selection
from citedyn.platform.suggesting.features import SHORT_LIST
from citedyn.platform.suggesting.index import CitationIndex
from citedyn.platform.suggesting.prospects import NewWorkModel
from citedyn.progress import caveat

_NEAREST = 10


def forecast_manuscript(
    corpus: Corpus, path: Path, years: int, until: int | None, level: float, seed: int
) -> pd.DataFrame:
    """As if it appeared in the year after the cutoff."""
    check_level(level)
    selection = Selection.of(corpus)
    cutoff = checked_cutoff(selection.network, until)
    task = Task.of(begun_as_judged_in(selection, cutoff).network, until, years, seed)
    known = corpus if until is None else with_new_topics(respelt_until(corpus, until))
    index = CitationIndex.of(known)
    matched = match_manuscript(ArrayQueries(known), index, path, until)
    references = np.unique(matched.references)
    if (later := int((index.known_from[references] > task.cutoff).sum())) == len(references):
        raise CitedynError(
            f"None of the references in {path} was known by {task.cutoff}, the last complete year, "
            "so there is nothing to forecast from. If later years are complete, say so with "
            "`citedyn coverage`."
        )
    if later:
        caveat(f"{later:,} references that were not known by {task.cutoff} have no part in it.")
    cited = csr_array((np.ones(len(references)), references, [0, len(references)]), (1, len(index)))
    forecast = NewWorkModel.learn(index, task).predict(cited)
    if not can_learn(task):
        caveat("There is little history to learn from. Take the intervals as rough.")

    (table,) = yearly_tables(
        lambda _: forecast, task, np.zeros(1, int), pa.array([path.stem]), level
    )
    frame, nearest = table.to_pandas(), _nearest(index, references, matched.itself)
    described = known.describe(nearest.index.to_numpy()).join(nearest.reset_index(drop=True))
    frame.attrs = {
        "topic": _topic(known, [*references, *nearest.index]),
        "nearest": pa.Table.from_pandas(described).to_pylist(),
        "entries": matched.entries,
    }
    return with_notes(frame, [], manuscript_record(index, task, level))


def _nearest(index: CitationIndex, references: np.ndarray, itself: Sequence[int]) -> pd.DataFrame:
    """By position, the publications that share the most references for the length of their list."""
    shared = np.bincount(index.citer_matrix[references].indices, minlength=len(index))
    shared[list(itself)] = 0
    works, lengths = np.flatnonzero(shared), np.diff(index.reference_starts)
    likeness = shared[works] / np.sqrt(lengths[works] + len(references) + SHORT_LIST)
    best = works[np.argsort(likeness, kind="stable")[::-1][:_NEAREST]]
    return pd.DataFrame({"shared": shared[best], "references": lengths[best]}, best)


def _topic(corpus: Corpus, voters: Sequence[int]) -> dict[str, Any] | None:
    """That of most of its references and nearest works, with their `share`."""
    if corpus.results.on_demand:  # it would keep the topics that it finds
        corpus = replace(corpus, results=corpus.results.copy())
    topics = groups_of(corpus, TOPIC)
    votes = np.bincount(topics.group[np.isin(topics.publication, voters)])
    if len(votes) == 0:
        return None
    best = int(votes.argmax())
    named = {"id": topics.ids[best].as_py(), "name": topics.names[best].as_py()}
    return named | {"share": float(votes[best] / votes.sum())}
