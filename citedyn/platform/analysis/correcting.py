"""Giving a corpus a thesaurus."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from citedyn.files import PathLike
from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.kinds import KINDS
from citedyn.platform.groups.spellings import folded
from citedyn.platform.groups.topics import is_topic_id
from citedyn.progress import caveat

Thesaurus = PathLike | Mapping[str, str | None]


def with_thesaurus(corpus: Corpus, given: Thesaurus) -> Corpus:
    from citedyn.platform.analysis.assigning import revised

    corrected = revised(corpus, thesaurus=as_thesaurus(given))
    if unused := unused_labels(corrected):
        caveat(f"{len(unused):,} of the thesaurus's labels match no name, such as {unused[0]!r}.")
    return corrected


def as_thesaurus(given: Thesaurus) -> dict[str, str]:
    from citedyn.loaders.thesaurus import checked_thesaurus, read_thesaurus

    if not isinstance(given, Mapping):
        return read_thesaurus(Path(given).expanduser())
    rows = ((str(old).strip(), str(new or "").strip()) for old, new in given.items())
    return checked_thesaurus((old, new, "The thesaurus") for old, new in rows)


def unused_labels(corpus: Corpus) -> list[str]:
    """The thesaurus's labels that are no topic's id, and no name or id of any other kind."""
    labels = pa.array([old for old in corpus.thesaurus if not is_topic_id(old)], pa.string())
    for kind in KINDS.values():
        if len(labels):
            mentions = kind.find(corpus.texts(kind.columns))
            groups = Groups.of(mentions)
            known = folded(pa.concat_arrays([mentions.spelling, groups.ids, groups.names]))
            labels = labels.filter(pc.invert(pc.is_in(folded(labels), known)))
    return list(labels.to_pylist())
