"""The wording and the sections that show what part a reference plays."""

import re

from citedyn.platform.tracing.tei.document import Document

SIGNAL_WORDS = re.compile(r"(?:inspired|motivated) by", re.IGNORECASE)

# Sought in the lower-cased words, this many characters of them, that lead up to a mention.
LEAD_REACH = 60
LEAD_CUES = {
    "inspired": r"inspir|motivat|borrow|spirit|idea",
    "builds": r"buil[dt]\w* (?:up)?on|based (?:up)?on|exten[ds]|generaliz|adapt|variant|modif"
    r"|on top",
    "follows": r"follow|as in\b|same as|similar(?:ly)? (?:to|as)|like\b|according|analog",
    "uses": r"\bwe (?:\w+ )?(?:use|adopt|employ|appl|utiliz|leverag|cho|implement|take|rel)",
    "credits": r"(?:propos|introduc|describ|present|develop|suggest|defin|show|report)"
    r"\w* (?:in|by)\b",
    "differs": r"unlike|differ|in contrast|contrary|instead|rather than|compared? (?:to|with)",
    "lists": r"such as|e\.g|for (?:example|instance)|includ|\bsee\b|\bmany\b|\bseveral\b|various",
}
# Sought in the lower-cased sentence.
SENTENCE_CUES = {
    "we": r"\b(?:we|our|ours)\b",
    "this_work": r"(?:this|our) (?:paper|work|study|approach|method|model)|we (?:propose|present)",
    "inspiration": r"inspir|motivat|buil[dt]\w* (?:up)?on|borrow",
    "closest": r"(?:most|closely|more) (?:related|similar|relevant)|closest|(?:to|with) our",
    "own": r"our (?:own )?(?:previous|prior|earlier|recent|preliminary)",
    "recent": r"recent|state.of.the.art|latest",
    "first": r"\bfirst\b|original|pioneer|seminal|vanilla|standard",
    "proposes": r"propos|introduc",
    "limit": r"however|\bbut\b|limit|suffer|drawback|\bfail|cannot|although|\bonly\b",
    "compares": r"baseline|compar|outperform|better than|improve",
    "data": r"data ?set|corpus|corpora|benchmark|metric",
    "tool": r"optimiz|toolkit|library|simulator|implement|learning rate|dropout|initializ",
    "detail": r"detail|\brefer\b|section|figure|table",
}
_FOLLOW_UP = re.compile(r"\s*(?:however|they|their|it|its|this|the authors|specifically)\b")
_LEAD = [re.compile(pattern) for pattern in LEAD_CUES.values()]
_SENTENCE = [re.compile(pattern) for pattern in SENTENCE_CUES.values()]

_HEADINGS = {
    "introduction": re.compile(r"introduc"),
    "related": re.compile(r"related|(?:prior|previous) (?:work|art|research)|literature"),
    "background": re.compile(r"background|preliminar|motivat|revisit|review"),
    "conclusion": re.compile(r"conclu|future|summary|discussion"),
    "experiments": re.compile(
        r"experiment|evaluat|result|data ?set|baseline|setup|setting|ablation|implementation det"
        r"|comparison|benchmark"
    ),
}
SECTIONS = (*_HEADINGS, "method", "abstract", "figure", "note", "back")
_ROMAN = re.compile(r"[IVX]+\.\s")
_LETTERED = re.compile(r"[A-H]\.\s")


def lead_cues(lead: str) -> list[bool]:
    return [pattern.search(lead) is not None for pattern in _LEAD]


def sentence_cues(sentence: str) -> list[bool]:
    return [pattern.search(sentence) is not None for pattern in _SENTENCE]


def is_follow_up(text: str) -> bool:
    """Whether lower-cased text goes on about the work that the sentence before it cited."""
    return _FOLLOW_UP.match(text) is not None


def classify_sections(document: Document) -> list[str]:
    """One of SECTIONS for each paragraph.

    GROBID flattens the outline, so a subsection takes the kind of the section before it.
    """
    kinds = []
    kind, chapter, heading = "introduction", "", ""
    for paragraph in document.paragraphs:
        if paragraph.place == "body" and paragraph.heading not in ("", heading):
            heading = paragraph.heading
            number = paragraph.number.partition(".")[0]
            new_chapter = (number and number != chapter) or _ROMAN.match(heading)
            chapter = number or chapter
            lowered = heading.lower()
            named = next((name for name, words in _HEADINGS.items() if words.search(lowered)), "")
            if new_chapter:
                kind = named or ("experiments" if kind == "experiments" else "method")
            elif not chapter and not _LETTERED.match(heading):
                kind = named or ("method" if kind == "introduction" else kind)
            elif named in ("related", "experiments") and not number:
                kind = named
        kinds.append(kind if paragraph.place == "body" else paragraph.place)
    return kinds
