"""Giving a corpus a thesaurus."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.files import PathLike, local_path
from citedyn.platform.analysis.grouping import column_mentions, own_text_columns
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import KINDS
from citedyn.platform.groups.spellings import folded
from citedyn.platform.groups.thesaurus import without_topics
from citedyn.progress import caveat

Thesaurus: TypeAlias = PathLike | Mapping[str, str | None] | pd.DataFrame


def with_thesaurus(corpus: Corpus, given: Thesaurus) -> Corpus:
    from citedyn.platform.analysis.assigning import revised

    corrected = revised(corpus, thesaurus=as_thesaurus(given))
    if unused := unused_labels(corrected):
        caveat(f"{len(unused):,} of the thesaurus's labels match no name, such as {unused[0]!r}.")
    return corrected


def as_thesaurus(given: Thesaurus) -> dict[str, str]:
    from citedyn.loaders.thesaurus import checked_thesaurus, pairs_in, read_thesaurus

    if not isinstance(given, Mapping | pd.Series | pd.DataFrame):
        return read_thesaurus(local_path(given))
    pairs = pairs_in(given) if isinstance(given, pd.DataFrame) else given.items()
    return checked_thesaurus((_text(old), _text(new), "The thesaurus") for old, new in pairs)


def _text(cell: Any) -> str:
    return "" if pd.isna(cell) else str(cell).strip()


def unused_labels(corpus: Corpus) -> list[str]:
    """The thesaurus's labels that are no topic's id, and no name or id of any other group."""
    labels = pa.array(list(without_topics(corpus.thesaurus)), pa.string())
    for kind in KINDS.values():
        if len(labels):
            mentions = kind.find(corpus.texts(kind.columns))
            groups = Groups.of(mentions)
            known = folded(pa.concat_arrays([mentions.spelling, groups.ids, groups.names]))
            labels = labels.filter(pc.invert(pc.is_in(folded(labels), known)))
    for name in own_text_columns(corpus):
        if len(labels):
            known = folded(column_mentions(corpus, name).spelling)
            labels = labels.filter(pc.invert(pc.is_in(folded(labels), known)))
    return list(labels.to_pylist())
