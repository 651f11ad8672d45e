"""Where a mention stands in the paper's argument."""

import re

import numpy as np

from citedyn.platform.tracing.features.contexts import Context
from citedyn.platform.tracing.features.similarity import stems
from citedyn.platform.tracing.tei.document import Document

CLAIM = re.compile(
    r"\b(?:[Ww]e (?:propose|present|introduce|extend|develop)|[Tt]his (?:paper|work))"
)

# In characters: how far a mention's nearness to the claim reaches, and the most text it can own.
_CLAIM_REACH = 600
_MOST_TERRITORY = 800
_NAMES = ("territory", "before_claim", "after_claim", "opens_method")


def placement_features(
    document: Document, contexts: list[Context], sections: list[str]
) -> dict[str, np.ndarray]:
    """The claim is where the body first says what the paper does. Sources gather around it.

    A mention's territory is the text up to the next sentence that cites something.
    """
    paragraphs = document.paragraphs
    offsets = np.cumsum([0, *(len(paragraph.text) for paragraph in paragraphs)])
    claims = (
        offset + found.start()
        for offset, paragraph in zip(offsets, paragraphs, strict=False)
        if paragraph.place == "body" and (found := CLAIM.search(paragraph.text))
    )
    claim = next(claims, np.inf)
    subject = set(stems(f"{document.title} {document.abstract}"))
    sums = np.zeros((len(document.entries), len(_NAMES)))
    on_subject = np.zeros(len(document.entries))
    in_method = 0
    for context, end in zip(contexts, _territory_ends(document, contexts), strict=True):
        entry, paragraph, start, _ = context.mention
        distance = offsets[paragraph] + start - claim
        nearness = np.exp(-abs(distance) / _CLAIM_REACH) / context.group
        is_method = sections[paragraph] in ("method", "background")
        in_method += is_method
        sums[entry] += (
            3 * min(end - start, _MOST_TERRITORY) / _MOST_TERRITORY / context.crowd,
            nearness * (distance < 0),
            nearness * (distance >= 0),
            is_method / (in_method + 1),
        )
        words = set(stems(f"{context.before} {context.after}"))
        overlap = len(words & subject) / (len(words) + 5) / context.crowd**0.5
        on_subject[entry] = max(on_subject[entry], overlap)
    return {**dict(zip(_NAMES, np.log1p(sums).T, strict=True)), "sentence_on_subject": on_subject}


def _territory_ends(document: Document, contexts: list[Context]) -> list[int]:
    ends: list[int] = []
    later = None
    for context in reversed(contexts):
        if later is None or later.mention.paragraph != context.mention.paragraph:
            ends.append(len(document.paragraphs[context.mention.paragraph].text))
        else:
            ends.append(ends[-1] if later.start == context.start else later.mention.start)
        later = context
    return ends[::-1]
