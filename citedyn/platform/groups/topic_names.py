"""Naming topics by the phrases of their titles and keywords, or else by their leading works."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import log, sqrt
from textwrap import shorten
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.platform.corpus import Corpus
from citedyn.platform.groups.base import Groups
from citedyn.platform.groups.key_works import leading_first
from citedyn.platform.groups.phrases import Phrase, phrases_of, usual_spelling, words_of
from citedyn.platform.groups.spellings import listed

COLUMNS = ("title", "keywords")

# Of a large topic, its leading works are read and an even sample of the others. A phrase in a
# tenth of 400 works has its share known to within 15%.
_LEADING_READ, _OTHERS_READ = 150, 250
_PHRASES, _CASES, _IDS = 3, 2, 2  # in a name, so that it fits a table's cell
_LONGEST_TITLE, _LONGEST_PARTY = 60, 28  # characters
_CANDIDATES = 40  # phrases of a topic, which leaves enough once near repeats are passed over
_USUAL_SHARE = 0.4  # of a phrase's uses, for a longer phrase to be what it stands for
_SHARED_LETTERS, _SHORTEST_PART = 5, 4  # with fewer, unrelated words match: art and artery
# A phrase must be half as common again in a topic as elsewhere. One that a tenth of the other
# works have is the subject of the whole corpus.
_LEAST_RATIO, _COMMONPLACE = 1.5, 0.1
_PRIOR_WORKS = 100  # a phrase counts as seen once more in this many more works of other topics

_VERSUS = re.compile(r"\s+(?:v|vs)\.?\s+", re.IGNORECASE)


class _Work(NamedTuple):
    id: str
    title: str
    keywords: list[str]


def name_topics(corpus: Corpus, topics: Groups) -> pa.Array:
    """(G,) a short name for each, and no two alike. It reads only COLUMNS and the citations."""
    samples = _read(corpus, [_sample(members) for members in leading_first(corpus, topics)])
    titles = [work.title for works in samples for work in works if work.title]
    if corpus.system == "law" or 2 * sum(bool(_VERSUS.search(t)) for t in titles) > len(titles):
        names = [_by_cases(works) for works in samples]
    else:
        names = list(_by_phrases(samples))
    names = [name or _by_leading_works(works) for name, works in zip(names, samples, strict=True)]
    uses = Counter(name.lower() for name in names)
    pairs = zip(names, topics.ids.to_pylist(), strict=True)
    distinct = [n if n and uses[n.lower()] == 1 else f"{n} ({id_})".strip() for n, id_ in pairs]
    return pa.array(distinct, pa.string())


def _sample(members: np.ndarray) -> np.ndarray:
    others = members[_LEADING_READ:]
    spread = np.linspace(0, len(others), min(len(others), _OTHERS_READ), endpoint=False)
    return np.append(members[:_LEADING_READ], others[spread.astype(int)])


def _read(corpus: Corpus, samples: Sequence[np.ndarray]) -> list[list[_Work]]:
    positions = np.concatenate([np.empty(0, np.int32), *samples])
    ids, titles = (corpus.column(name, positions).to_pylist() for name in ("id", "title"))
    works = [_Work(id_, (title or "").strip(), []) for id_, title in zip(ids, titles, strict=True)]
    if corpus.metadata.has("keywords"):
        keywords = listed(corpus.column("keywords", positions))
        for row, keyword in zip(keywords.publication, keywords.spelling.to_pylist(), strict=True):
            works[row].keywords.append(keyword)
    remaining = iter(works)
    return [list(islice(remaining, len(sample))) for sample in samples]


def _by_phrases(samples: Sequence[Sequence[_Work]]) -> Iterator[str]:
    everywhere, counted = Counter[Phrase](), []
    for works in samples:
        texts = [[words_of(text) for text in (work.title, *work.keywords)] for work in works]
        seen = Counter(p for work in texts for p in set().union(*map(phrases_of, work)))
        everywhere.update(seen)
        counted.append(({p: n for p, n in seen.items() if n > 1}, texts))
    size = sum(map(len, samples))
    for counts, texts in counted:
        others = size - len(texts) + _PRIOR_WORKS
        scores = {
            phrase: _score(phrase, count / len(texts), (everywhere[phrase] - count + 1) / others)
            for phrase, count in counts.items()
        }
        best = sorted((p for p in scores if scores[p] > 0), key=lambda p: (-scores[p], p))
        chosen = islice(_unlike(best[:_CANDIDATES], counts), _PHRASES)
        name = ", ".join(usual_spelling(phrase, chain(*texts)) for phrase in chosen)
        yield name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name


def _score(phrase: Phrase, inside: float, outside: float) -> float:
    """From the shares of works that have it: high if it is frequent here, and rare elsewhere."""
    if outside > _COMMONPLACE:
        return 0
    return inside * log(inside / outside / _LEAST_RATIO) * sqrt(len(phrase))


def _unlike(best: Sequence[Phrase], counts: dict[Phrase, int]) -> Iterator[Phrase]:
    """Each phrase in its usual longer form, passing over those that repeat an earlier one."""
    taken: set[str] = set()
    for phrase in best:
        longer = [p for p in best if set(phrase) <= set(p)]
        usual = [p for p in longer if counts[p] >= _USUAL_SHARE * counts[phrase]]
        phrase = max(usual, key=lambda p: (len(p), counts[p]))
        if not any(_is_near_repeat(word, other) for word in phrase for other in taken):
            taken.update(phrase)
            yield phrase


def _is_near_repeat(word: str, other: str) -> bool:
    """As isotopic is of isotope, and wreck of shipwreck."""
    short, long = sorted((word, other), key=len)
    is_part = len(short) >= _SHORTEST_PART and (long.startswith(short) or long.endswith(short))
    return is_part or short[:_SHARED_LETTERS] == long[:_SHARED_LETTERS]


def _by_cases(works: Iterable[_Work]) -> str:
    cases = dict.fromkeys(_short_case_name(work.title) for work in works if work.title)
    return "; ".join(islice(cases, _CASES))


def _short_case_name(title: str) -> str:
    """The first party on each side.

    >>> _short_case_name("Ashwander et al. v. Tennessee Valley Authority,  Nos. 403 and 404")
    'Ashwander v. Tennessee Valley Authority'
    """
    parties = (re.split(r"[,;]|\set al\b", side)[0] for side in _VERSUS.split(title)[:2])
    return " v. ".join(_shortened(party, _LONGEST_PARTY) for party in parties)


def _by_leading_works(works: Sequence[_Work]) -> str:
    if title := next((work.title for work in works if work.title), None):
        return _shortened(title, _LONGEST_TITLE)
    return "Around " + " and ".join(work.id for work in works[:_IDS]) if works else ""


def _shortened(text: str, width: int) -> str:
    """Between words, unless the script has no spaces."""
    short = shorten(text, width, placeholder="…")
    return text[: width - 1] + short if short == "…" else short
