"""A corpus's groups of any kind, and finding one by its id or name."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from citedyn.errors import CitedynError
from citedyn.platform.analysis.availability import require
from citedyn.platform.corpus import NAMING, Corpus
from citedyn.platform.groups.base import Groups, Mentions
from citedyn.platform.groups.kinds import KINDS, TOPIC, find_groups, find_mentions, unshadowed
from citedyn.platform.groups.spellings import by_value, folded, separated
from citedyn.platform.groups.thesaurus import corrected, without_topics
from citedyn.platform.groups.topic_names import name_topics
from citedyn.platform.groups.topics import as_topic_id, is_topic_id
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures.base import Measuring
from citedyn.platform.stats.measures.structure import find_structure
from citedyn.platform.texts import TEXTS
from citedyn.progress import caveat

_PLURALS = {f"{kind}s": kind for kind in (*KINDS, TOPIC)} | {"countries": "country"}
_SYNONYMS = {"inventor": "author", "court": "venue", "journal": "venue"}


def kind_of(corpus: Corpus, by: str) -> str | None:
    """The kind of group that `by` names; None for a column. A user's own column comes first."""
    kind = _PLURALS.get(by) or _SYNONYMS.get(by, by)
    if kind == TOPIC or (kind in KINDS and by == KINDS[kind].columns[0]):
        return kind
    return kind if kind in KINDS and not len(corpus.texts([by])[by].flatten()) else None


def groups_of(corpus: Corpus, by: str) -> Groups:
    """`by` is a kind of group or a column. A corpus without a kind's column has no such groups."""
    kind = kind_of(corpus, by)
    if kind == TOPIC:
        return _named_topics(corpus)
    if kind:
        return find_groups(corpus, kind)
    require(corpus, by)
    return Groups.of(_mentions(corpus, by))


def existing_groups(corpus: Corpus, by: str) -> Groups:
    if len(groups := groups_of(corpus, by)):
        return groups
    raise CitedynError(
        f"No publication in {corpus.title} has any {unshadowed(kind_of(corpus, by) or by)}. "
        "Load it with such a column, or give another --by."
    )


def is_regrouped(corpus: Corpus, by: str) -> bool:
    """Whether a group can be called something else than the cells of its works say."""
    if by in KINDS or kind_of(corpus, by):
        return True
    if not (corpus.thesaurus and by in own_text_columns(corpus)):
        return False
    labels = folded(pa.array(list(without_topics(corpus.thesaurus)), pa.string()))
    return bool(pc.any(pc.is_in(folded(column_mentions(corpus, by).spelling), labels)).as_py())


def column_mentions(corpus: Corpus, column: str) -> Mentions:
    """A user's own `country` or `author` may name several, as `countries` and `authors` do."""
    cells = corpus.column(column)
    return by_value(separated(cells) if column in KINDS else cells)


def own_text_columns(corpus: Corpus) -> list[str]:
    """The columns that a thesaurus corrects, beside those that the kinds of group are found in."""
    others = {*NAMING, "date", "doi", *(name for kind in KINDS.values() for name in kind.columns)}
    texts = (f.name for f in corpus.metadata.schema if f.type in (pa.string(), TEXTS))
    return [name for name in texts if name not in others]


def with_new_topics(corpus: Corpus) -> Corpus:
    """For a corpus at a cutoff, whose T3 is not the one that the user renamed."""
    return replace(corpus, thesaurus=without_topics(corpus.thesaurus))


def unnamed_topics(corpus: Corpus) -> Groups:
    """With their ids for names, which spares reading the titles."""
    if not (corpus.results.on_demand or TOPIC in corpus.results.finished):
        caveat(
            f"{corpus.title} has no stored topics that are up to date, so they were found just "
            "now. To give them ids that last, run `citedyn stats`."
        )
    return Groups.of(by_value(topic_column(corpus)))


def topic_column(corpus: Corpus) -> pa.Array:
    """A stored corpus that has no topics yet gets them for this call."""
    if corpus.results.on_demand or TOPIC in corpus.results.finished:
        require(corpus, TOPIC)
        return corpus.column(TOPIC)
    measuring = Measuring(Selection.of(corpus), partial(find_structure, corpus))
    return corpus.remembered("unpublished topics", lambda: measuring.topics)


def in_groups_called(corpus: Corpus, by: str, text: str) -> np.ndarray:
    """(N,) who is in a group of this id or name."""
    groups, found = groups_called(corpus, by, text)
    return np.bincount(groups.publication[np.isin(groups.group, found)], minlength=len(corpus)) > 0


def groups_called(corpus: Corpus, by: str, text: str) -> tuple[Groups, np.ndarray]:
    """All groups, and those with this id; failing that, with this name; then, this spelling.

    Words of a topic's name will do, too, and an author's name with the surname last.
    """
    kind = kind_of(corpus, by)
    groups, text = groups_of(corpus, by), str(text).strip()
    id_ = (kind == TOPIC and as_topic_id(text)) or text
    if len(found := _where(pc.equal(groups.ids, id_))) or not text:
        return groups, found
    if not is_regrouped(corpus, by):  # a sign or a dash tells one value from another
        return groups, _where(pc.equal(pc.utf8_lower(groups.ids), text.lower()))
    names, plain = folded(groups.names), folded(pa.array([text]))[0]
    found = _where(pc.equal(names, plain))
    if len(found):
        return groups, found
    if kind == TOPIC:
        words = (pc.match_substring(names, word) for word in plain.as_py().split())
        return groups, np.flatnonzero(np.all([*map(np.asarray, words)], axis=0))
    mentions = find_mentions(corpus, kind) if kind else _mentions(corpus, by)
    spellings = folded(mentions.spelling)
    is_meant = pc.equal(spellings, plain)
    if kind == "author" and "," not in text and not pc.any(is_meant).as_py():
        parts = plain.as_py().split()
        turned = [" ".join(parts[at:] + parts[:at]) for at in range(1, len(parts))]
        is_meant = pc.is_in(spellings, pa.array(turned, spellings.type))
    return groups, _where(pc.is_in(groups.ids, mentions.id.filter(is_meant)))


def _mentions(corpus: Corpus, column: str) -> Mentions:
    mentions = column_mentions(corpus, column)
    if corpus.thesaurus and column in own_text_columns(corpus):
        return corrected(mentions, corpus.thesaurus)
    return mentions


def _named_topics(corpus: Corpus) -> Groups:
    topics, known = unnamed_topics(corpus), corpus.results.current("topics")
    key = f"topic names {known and known.made_at}"
    names = corpus.remembered(key, lambda: name_topics(corpus, topics)).to_pylist()
    renamed = {old.upper(): new for old, new in corpus.thesaurus.items() if is_topic_id(old)}
    pairs = zip(topics.ids.to_pylist(), names, strict=True)
    return replace(topics, names=pa.array([renamed.get(i) or n for i, n in pairs], pa.string()))


def _where(mask: pa.Array) -> np.ndarray:
    return np.flatnonzero(np.asarray(mask))
