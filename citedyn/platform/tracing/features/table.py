"""All the features of one paper's entries. None shows which kind of title an entry has."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from citedyn.platform.tracing.features.authors import author_features
from citedyn.platform.tracing.features.contexts import read_contexts
from citedyn.platform.tracing.features.cues import classify_sections
from citedyn.platform.tracing.features.mentions import mention_features
from citedyn.platform.tracing.features.nicknames import nickname_features
from citedyn.platform.tracing.features.placement import CLAIM, placement_features
from citedyn.platform.tracing.features.similarity import similarity_features
from citedyn.platform.tracing.features.wording import wording
from citedyn.platform.tracing.tei.document import Document
from citedyn.platform.tracing.tei.matching import title_hash

_CLAIMS = re.compile(CLAIM.pattern + r"[^.]*")
_SURVEY = re.compile(r"survey|review|overview|tutorial|introduction to|handbook", re.IGNORECASE)
_RESOURCE = re.compile(
    r"data ?(?:set|base)|corpus|benchmark|toolkit|library|simulat", re.IGNORECASE
)


@dataclass(frozen=True)
class Description:
    """features: (entries,) for each name. works: (entries,) the hash of each title, or 0.

    details: (entries, many) fine-grained features, each of which says little.
    """

    features: dict[str, np.ndarray]
    details: np.ndarray
    wording: dict[str, csr_array]
    works: np.ndarray


# Cross-validation meets each paper once in every fold.
_described: WeakKeyDictionary[Document, Description] = WeakKeyDictionary()


def describe(document: Document) -> Description:
    if document not in _described:
        contexts, sections = read_contexts(document), classify_sections(document)
        parts = _parts(document, sections)
        features, details = mention_features(document, contexts, sections)
        weight = features["mentions_shared"]
        features |= similarity_features(document, contexts, parts, weight)
        features |= nickname_features(document, contexts, parts)
        features |= author_features(document, weight)
        features |= _entry_features(document)
        features |= placement_features(document, contexts, sections)
        works = np.array([title_hash(entry.title) for entry in document.entries], dtype=np.int64)
        _described[document] = Description(features, details, wording(document, contexts), works)
    return _described[document]


def _parts(document: Document, sections: list[str]) -> dict[str, str]:
    def text_of(*kinds: str) -> str:
        paragraphs = zip(document.paragraphs, sections, strict=True)
        return " ".join(paragraph.text for paragraph, kind in paragraphs if kind in kinds)

    body = " ".join(paragraph.text for paragraph in document.paragraphs)
    return {
        "title": document.title,
        "abstract": document.abstract or text_of("introduction")[:1500],
        "headings": " . ".join(dict.fromkeys(p.heading for p in document.paragraphs)),
        "claims": " ".join(_CLAIMS.findall(body)),
        "method": text_of("method", "background"),
        "conclusion": text_of("conclusion"),
        "figures": text_of("figure"),
        "body": body,
    }


def _entry_features(document: Document) -> dict[str, np.ndarray]:
    entries = document.entries
    years = np.array([entry.year or np.nan for entry in entries], dtype=float)
    dated = np.isfinite(years)
    # Few headers have a date, and a misread year makes the newest entry a poor stand-in for it.
    newest, usual = np.quantile(years[dated], [0.95, 0.5]) if dated.any() else (0, 0)
    age = (newest - np.where(dated, years, usual)).clip(0, 40)
    return {
        "age": np.log1p(age),
        "age_against_usual": np.log1p(age) - np.log1p(newest - usual),
        "undated": ~dated * 1.0,
        "untitled": np.array([not entry.title for entry in entries], dtype=float),
        "survey": np.array([bool(_SURVEY.search(entry.title)) for entry in entries], dtype=float),
        "resource": np.array([bool(_RESOURCE.search(e.title)) for e in entries], dtype=float),
        "entries": np.full(len(entries), np.log1p(len(entries))),
    }
