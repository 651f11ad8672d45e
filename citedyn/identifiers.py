"""One id has many spellings. A key is what all the spellings of one id have in common.

Only DOIs, arXiv ids and OpenAlex ids are respelt. Any other id is its own key, so `007` is not `7`.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote

if TYPE_CHECKING:
    import pyarrow as pa

Texts = TypeVar("Texts", "pa.Array", "pa.ChunkedArray")

# What copying from a web page or a PDF brings along.
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
_HYPHENS = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\uff0d"
_TYPED = str.maketrans(_HYPHENS, "-" * len(_HYPHENS), _INVISIBLE)

_DOI = re.compile(
    r"(?:(?:info:|urn:)?doi[:/ ]\s*)*(?:[^ ]*?doi[.-]org[\w.:-]*/(?:doi:)?)?(10\.[^/\s]+/.+)",
    re.IGNORECASE,
)
_ARXIV = re.compile(
    r"(?:arxiv: ?|(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf)/)?"
    r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(v\d+)?(?:\.pdf)?",
    re.IGNORECASE,
)
_OPENALEX = re.compile(
    r"(?:openalex:|(?:https?://)?(?:\w+\.)?openalex\.org/(?:[a-z]+/)?)([a-z]\d+)/?", re.IGNORECASE
)

# Short cuts for whole columns, in the syntax of Arrow and DuckDB. The key of a plain DOI is its
# lower case from `10.` on, and an id that does not match `MAY_BE_RESPELT` is its own key.
PLAIN_DOI = r"^(https://doi\.org/|doi:)?10\.[0-9.]+/[!-$&-~]*[!-$&-\-/-~]$"
MAY_BE_RESPELT = r"(?i)10\.|arxiv|openalex|\d{4}v\d|\.pdf|%|[^ -~]|^ | $"

# Volume, reporter and first page, then perhaps a cited page and a year. An early volume may also
# name its editor, as in "5 U.S. (1 Cranch) 137".
_REPORTER_WORD = r"(?:[a-z][a-z'\u2019&]{0,14}+|\d(?:d|nd|rd|st|th))[.\s&-]*+"
_REPORTER_CITATION = re.compile(
    rf"(\d{{1,4}})\s*(?=[a-z])((?:{_REPORTER_WORD}){{1,6}})(?:\([^()]*\)\s*)?(\d{{1,7}})"
    r"(?:,\s*\d[\d\s,-]*)?(?:\s*\([^()]*\d{4}\))?\.?",
    re.IGNORECASE,
)
_DOI_WITHIN = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s?\"}]+")
_AFTER_A_DOI = re.compile(r"(/(full|abstract|meta|e?pdf|html)|\.pdf|#\w+)?[.,;>\]/]{0,3}$")
_CITATION_WITHIN = re.compile(
    r"\b\d{1,4} ?(?:US|(?:[A-Za-z]{1,8}\. ?){1,4}(?:\d(?:d|th) )?) ?(?:\([^()]*\) )?\d{1,7}\b"
)
# The federal reporters, as the Bluebook abbreviates them.
_REPORTERS = ("U.S.", "S. Ct.", "L. Ed.", "L. Ed. 2d", "F.", "F.2d", "F.3d", "F.4th", "F. Supp.",
              "F. Supp. 2d", "F. Supp. 3d")  # fmt: skip


def id_key(text: str) -> str:
    """
    >>> id_key("https://doi.org/10.5555/AB%2D1."), id_key("arXiv:1501.00100v2"), id_key("007")
    ('10.5555/ab-1', '1501.00100', '007')
    """
    if doi := doi_key(text):
        return doi
    typed = text.translate(_TYPED).strip()
    if found := _OPENALEX.fullmatch(typed):
        return found[1].upper()
    if found := _ARXIV.fullmatch(typed):
        return found[1]
    return text


def doi_key(text: str) -> str | None:
    """The key of a DOI, which is also its usual form. None if the text is no DOI."""
    while (decoded := unquote(text)) != text:  # an address inside an address is encoded twice
        text = decoded
    found = _DOI.fullmatch(text.translate(_TYPED).strip().rstrip(". "))
    return found[1].lower() if found else None


def id_keys(ids: Texts) -> Texts:
    """`id_key` for a column of text. Nulls stay null."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(ids, pa.ChunkedArray):
        return pa.chunked_array([id_keys(chunk) for chunk in ids.chunks], ids.type)
    respelt = pc.match_substring_regex(ids, MAY_BE_RESPELT).fill_null(False)
    if not respelt.true_count:
        return ids
    is_bare_doi = pc.and_(pc.starts_with(ids, "10."), pc.match_substring_regex(ids, PLAIN_DOI))
    unusual = pc.and_not(respelt, is_bare_doi.fill_null(False))
    distinct = ids.filter(unusual).dictionary_encode()
    keys = pa.array(map(id_key, distinct.dictionary.to_pylist()), ids.type).take(distinct.indices)
    return pc.replace_with_mask(pc.if_else(is_bare_doi, pc.ascii_lower(ids), ids), unusual, keys)


def reporter_key(text: str) -> str | None:
    """None if the text is not of the form volume, reporter, page.

    >>> {reporter_key(text) for text in ("384 U.S. 436", "384 US 436", "384US436")}
    {'384 us 436'}
    """
    found = _REPORTER_CITATION.fullmatch(text.strip())
    return f"{found[1]} {_letters(found[2])} {found[3]}" if found else None


def identifiers_within(text: str) -> list[str]:
    """What may be a DOI in a publisher's address or a reference, or a case's reporter citation.

    >>> identifiers_within("https://journals.example/doi/10.5555/ab.1/full?x=1")
    ['10.5555/ab.1']
    >>> identifiers_within("Miranda v. Arizona, 384 U.S. 436, 444 (1966)")
    ['384 U.S. 436']
    """
    typed = unquote(text).translate(_TYPED)
    if doi := _DOI_WITHIN.search(typed):
        found = _AFTER_A_DOI.sub("", doi[0])
        return [found.removesuffix(")") if "(" not in found else found]
    return [citation[0]] if (citation := _CITATION_WITHIN.search(typed)) else []


def usual_reporter_citation(text: str) -> str | None:
    """
    >>> usual_reporter_citation("384US436"), usual_reporter_citation("1 Alaska 5")
    ('384 U.S. 436', '1 Alaska 5')
    """
    if not (found := _REPORTER_CITATION.fullmatch(text.strip())):
        return None
    return f"{found[1]} {_usual_reporter(found[2])} {found[3]}"


@lru_cache(maxsize=1024)
def _usual_reporter(reporter: str) -> str:
    known = (name for name in _REPORTERS if _letters(name) == _letters(reporter))
    return next(known, reporter.strip())


def _letters(reporter: str) -> str:
    return re.sub(r"\W", "", reporter).lower()
