"""What is said around each mention of a reference."""

import re
from collections import defaultdict
from typing import NamedTuple

from citedyn.platform.tracing.features import cues
from citedyn.platform.tracing.tei.document import Document, Mention

_NEXT_REACH = 200
_BETWEEN_MARKERS = re.compile(r"[\W\d]{0,8}(?:and\W{1,3})?")
_SUBJECT = re.compile(r"[\W\d]*(?:also |further |first )?(?:[a-z]+ed|[a-z]+s|is|was|use|show)\b")
_PREPOSITION = re.compile(r"\b(?:in|by|of|from|to|with|following|than|unlike)\W*$")


class Context(NamedTuple):
    """A mention in its sentence. Markers side by side, as in [3, 4, 5], are one group.

    before, after: the sentence on each side of the group. following: the text after the sentence.
    group: how many markers the group has. crowd: how many the sentence has.
    """

    mention: Mention
    before: str
    marker: str
    after: str
    following: str
    group: int
    crowd: int
    start: int


def read_contexts(document: Document) -> list[Context]:
    groups: list[list[Mention]] = []
    for mention in document.mentions:
        text = document.paragraphs[mention.paragraph].text
        last = groups[-1][-1] if groups else None
        if (
            last is not None
            and last.paragraph == mention.paragraph
            and _BETWEEN_MARKERS.fullmatch(text, min(last.end, mention.start), mention.start)
        ):
            groups[-1].append(mention)
        else:
            groups.append([mention])

    wholes = [group[0]._replace(end=group[-1].end) for group in groups]
    spans = [document.sentence_span(whole) for whole in wholes]
    crowds: dict[tuple[int, int], int] = defaultdict(int)
    for group, (start, _) in zip(groups, spans, strict=True):
        crowds[group[0].paragraph, start] += len(group)

    contexts = []
    for group, whole, (start, end) in zip(groups, wholes, spans, strict=True):
        text = document.paragraphs[whole.paragraph].text
        before, after = text[start : whole.start], text[whole.end : end]
        following, crowd = text[end : end + _NEXT_REACH], crowds[whole.paragraph, start]
        for mention in group:
            marker = text[mention.start : mention.end][:_NEXT_REACH]
            contexts.append(
                Context(mention, before, marker, after, following, len(group), crowd, start)
            )
    return contexts


FLAGS = (
    *(f"lead_{name}" for name in cues.LEAD_CUES),
    *(f"says_{name}" for name in cues.SENTENCE_CUES),
    *("is_subject", "is_object", "opens_sentence", "names_authors", "followed_up", "then_we"),
)


def read_flags(context: Context) -> list[bool]:
    before, after = context.before.lower(), context.after.lower()
    following = context.following.lower()
    return [
        *cues.lead_cues(before[-cues.LEAD_REACH :]),
        *cues.sentence_cues(f"{before} {after}"),
        _SUBJECT.match(after) is not None,
        _PREPOSITION.search(before[-15:]) is not None,
        len(before) < 30,
        "et al" in before[-12:] or " (" in context.marker,
        cues.is_follow_up(following),
        " we " in following or " our " in following,
    ]
