"""Where a paper calls a reference by a nickname, such as BERT or GCN, without citing it."""

import re
from collections import Counter, defaultdict

import numpy as np

from citedyn.platform.tracing.features import cues
from citedyn.platform.tracing.features.contexts import Context
from citedyn.platform.tracing.tei.document import SENTENCE_END, Document

_WORD = re.compile(r"[^\W_]+")
# The capitalised word just before a marker, as in "GraphSAGE [3]" or "(GCN) model [4]".
_NAME_BEFORE = re.compile(r"\b([A-Z]\w+|[a-z]+[A-Z\d]\w*)[)+]*(?: [a-z]+)?\W{0,3}$")
_NAME_IN_TITLE = re.compile(r"(\w{3,})(?:[ -]\w+)?\s?:")
_LEAST_PART = 0.25
_NAMED_CUES = (
    *("inspired", "builds", "follows", "uses", "differs"),
    *("we", "inspiration", "limit", "closest", "first"),
)


def nickname_features(
    document: Document, contexts: list[Context], parts: dict[str, str]
) -> dict[str, np.ndarray]:
    """Uses of an entry's nickname (BERT, GCN) and first author's surname in parts of the paper."""
    counts = {name: Counter(map(_fold, _WORD.findall(text))) for name, text in parts.items()}
    nicknames = _nicknames(document, contexts, Counter(_WORD.findall(parts["body"])))
    features = {
        f"nickname_in_{name}": np.log1p(
            [
                max((part * count[word] for word, part in own.items()), default=0)
                for own in nicknames
            ]
        )
        for name, count in counts.items()
    }
    features["has_nickname"] = np.array([max(own.values(), default=0) for own in nicknames])
    surnames = [
        _fold(e.authors[0].rpartition(" ")[2]) if e.authors else "" for e in document.entries
    ]
    namesakes = Counter(surnames)
    features["surname"] = np.log1p([counts["body"][name] / namesakes[name] for name in surnames])
    return features | _named_sentence_features(document, nicknames)


def _named_sentence_features(
    document: Document, nicknames: list[dict[str, float]]
) -> dict[str, np.ndarray]:
    """Each use of a nickname in prose is read for cues, as a citation marker would be."""
    owners = defaultdict(list)
    for entry, own in enumerate(nicknames):
        for word, part in own.items():
            if part > _LEAST_PART and len(word) > 1:
                owners[word].append((entry, part))
    names = (*cues.LEAD_CUES, *cues.SENTENCE_CUES)
    sums = np.zeros((len(nicknames), len(names)))
    prose = (paragraph.text for paragraph in document.paragraphs if paragraph.place != "figure")
    for sentence in (part.lower() for text in prose for part in SENTENCE_END.split(text)):
        words = {_fold(word[0]): word.start() for word in _WORD.finditer(sentence)}
        uses = {word: at for word, at in words.items() if word in owners}
        said = cues.sentence_cues(sentence) if uses else []
        for word, at in uses.items():
            flags = np.array(cues.lead_cues(sentence[max(at - cues.LEAD_REACH, 0) : at]) + said)
            for entry, part in owners[word]:
                sums[entry] += flags * part / len(uses)
    return {f"named_{name}": np.log1p(sums[:, names.index(name)]) for name in _NAMED_CUES}


def _fold(word: str) -> str:
    return word.removesuffix("s").casefold()


def _nicknames(
    document: Document, contexts: list[Context], usage: Counter[str]
) -> list[dict[str, float]]:
    """For each entry, the words that stand for it, and its share in each."""
    votes: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for context in contexts:
        found = _NAME_BEFORE.search(context.before[-40:])
        if found and usage[found[1].lower()] <= usage[found[1]]:
            votes[_fold(found[1])][context.mention.entry] += 1 / context.group
    for position, entry in enumerate(document.entries):
        if found := _NAME_IN_TITLE.match(entry.title):
            word = found[1]
            if usage[word.lower()] < 3 or not word.isalpha():
                votes[_fold(word)][position] += 2
    nicknames: list[dict[str, float]] = [{} for _ in document.entries]
    for word, voters in votes.items():
        everyone = sum(voters.values()) + 0.5
        for position, amount in voters.items():
            nicknames[position][word] = amount / everyone
    return nicknames
