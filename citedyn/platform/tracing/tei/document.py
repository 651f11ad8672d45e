"""A paper's full text, its bibliography, and the places where one mentions the other."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

# A full stop ends a sentence unless it ends an initial or one of these abbreviations.
# GROBID often loses the space after it.
SENTENCE_END = re.compile(
    r"[.?!](?<!\bal\.)(?<!\b[A-Z]\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bcf\.)(?<!\bvs\.)"
    r"(?<!\b[Ff]ig\.)(?<!\b[Ee]q\.)(?<!\b[Rr]ef\.)(?<!\b[Ss]ec\.)"
    r"(?:\s+(?=[A-Z\[(•])|(?=[A-Z][a-z]))"
)
# Characters on each side of a mention within which its sentence is sought.
_SENTENCE_REACH = 400


class Entry(NamedTuple):
    """One item of a bibliography.

    key: `b0`, `b1`, ... analytic: whether the title is that of an article within a larger work.
    identifiers: its DOI and arXiv id, where it gives them.
    """

    key: str
    title: str
    analytic: bool
    authors: list[str]
    year: int | None
    venue: str
    identifiers: tuple[str, ...] = ()


class Paragraph(NamedTuple):
    """place: abstract, body, figure, note or back. number: the heading's, such as `3.1`."""

    text: str
    place: str
    heading: str
    number: str


class Mention(NamedTuple):
    """A citation marker: positions in `entries` and `paragraphs`, and its span in the text."""

    entry: int
    paragraph: int
    start: int
    end: int


@dataclass(eq=False)
class Document:
    """name: the file's stem. unresolved: how many citation markers point to no entry."""

    name: str
    title: str
    authors: list[str]
    year: int | None
    entries: list[Entry]
    paragraphs: list[Paragraph] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    unresolved: int = 0
    identifiers: tuple[str, ...] = ()

    @property
    def abstract(self) -> str:
        return " ".join(part.text for part in self.paragraphs if part.place == "abstract")

    def sentence_span(self, mention: Mention) -> tuple[int, int]:
        """Where the sentence that holds a mention starts and ends in its paragraph."""
        text = self.paragraphs[mention.paragraph].text
        start = max(mention.start - _SENTENCE_REACH, 0)
        limit = min(mention.end + _SENTENCE_REACH, len(text))
        for stop in SENTENCE_END.finditer(text, start, mention.start + 2):
            start = min(stop.end(), mention.start)
        after = SENTENCE_END.search(text, mention.end, limit)
        return start, after.start() + 1 if after else limit

    def sentence(self, mention: Mention) -> str:
        start, end = self.sentence_span(mention)
        return self.paragraphs[mention.paragraph].text[start:end]
