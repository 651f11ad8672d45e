"""Splitting the references that Scopus prints into their parts. There are three styles:

    to 2022     Alder, A., Ash, B., Moss on walls (2001) J. Moss, 3 (2), pp. 10-19. , Remarks
    from 2023   Alder A., Ash B., Moss on walls, J. Moss, 3, 2, pp. 10-19, (2001)
    from 2025   Alder, Anna, Moss on walls, Journal of Moss, 3, 2, pp. 10-19, (2001)

Any part may be missing. The text is cut at its commas, and the pieces are told by their shapes.
"""

import re
from typing import Any

from citedyn.identifiers import doi_key

_LONGEST_NAME = 60
_MOST_WORDS_IN_NAME = 5
_YEAR = re.compile(r"(?:^| )\((1[5-9]\d\d|20\d\d)\)")
_MARKUP = re.compile(r"</?(?:su[bp]|inf|[ib])>|\[[JCM]\]")  # the last is a Chinese style's
_DOI = re.compile(r"\b10\.\d{4,9}(?:/|%2[fF])[^\s,]+")
_PAGES = re.compile(r"pp?\. ?([^\s,\u2013-]{1,20}?)(?:[\u2013-]\S{0,20}|\.)?")
# As in 12, 3-4, A12, vol. 9, 2018-January, 11045 LNCS and PART 2.
_NUMBER = re.compile(
    r"(?i:(?:vol|no|part|pt|suppl|spec\. iss)\.? ?)?"
    r"([A-Za-z]{0,2} ?\d[\w/.-]{0,20}(?: [A-Z][A-Z.]{0,8}(?: \d{1,3})?)?)"
)
_SHORTEST_ARTICLE_NUMBER = 5  # the issues of Nature and Science have four digits
_DOTTED_INITIALS = r"(?:[^\W\d_]{1,2}\.[ -]{0,2}|[A-Z][ -]){0,5}[^\W\d_]{1,2}\."
_INITIALS = re.compile(rf"-?{_DOTTED_INITIALS}[A-Z]?|[A-Z]{{1,3}}")
_SURNAME_AND_INITIALS = re.compile(
    rf"[^.\d:]+? (?:{_DOTTED_INITIALS}|([A-Z](?:[ -]?[A-Z])?[A-Z]?))"
)
_AFTER_SURNAME = re.compile(r",.*| (?:\S*\.|[A-Z-]{1,3}(?!\S)).*")
_AFTER_A_NAME = re.compile(r"(?i:et al|jr|sr)\.?|II|III|IV")
_NAMES_A_VENUE = re.compile(
    r"\b(?:Proc\b|Proceedings|Conf\b|Conference|Symposium|Workshop|Congress|Journal|Transactions"
    r"|Lecture Notes|IEEE|ACM)|^(?:[A-Z][a-z]{0,9}\. ){2}"
)

_Parsed = tuple[list[str], dict[str, str | None]]  # the authors, and the other parts


def split_references(cell: str) -> list[str]:
    """Semicolons separate references, but a few titles hold one too."""
    found: list[list[str]] = []
    is_open = False
    for piece in re.split(r";(?:\s|$)", cell):
        if not (piece := " ".join(piece.split())):
            continue
        goes_on = is_open and piece[0].islower() and not piece.startswith(("http", "www", "undef"))
        if goes_on and not _authors(piece.split(", "))[0]:
            found[-1].append(piece)
        else:
            found.append([piece])
        is_open = not _YEAR.search(piece)
    return ["; ".join(pieces) for pieces in found]


def parse_reference(text: str) -> dict[str, Any]:
    """A row of "references", without its `citing`."""
    written, text = text, _MARKUP.sub("", text)
    years = list(_YEAR.finditer(text))
    if years and (years[-1].end() < len(text) or text[: years[-1].start()][-1:] not in ","):
        year, (names, parts) = years[0][1], _year_in_the_middle(text, years[0])
    else:
        year = years[-1][1] if years else None
        names, parts = _year_at_the_end(text[: years[-1].start()] if years else text)
    parts["author"] = names[0] if names else None
    parts["coauthors"] = ";".join(_AFTER_SURNAME.sub("", name) for name in names[1:])
    dois = (doi_key(re.split(r"[?&#]", doi)[0]) for doi in _DOI.findall(text))
    ids = list(dict.fromkeys(filter(None, dois)))
    return {"text": written, "ids": ids, "year": year} | {k: v or None for k, v in parts.items()}


def _year_in_the_middle(text: str, year: re.Match[str]) -> _Parsed:
    names, before = _authors(_pieces(text[: year.start()]))
    # Remarks, such as the publisher or an address, follow an empty piece or the pages.
    source = re.split(r", ,|\. , ", text[year.end() :], maxsplit=1)[0]
    after = [re.sub(r"(?<=\w) \([^()]*\)$", "", p) if _has_issue(p) else p for p in _pieces(source)]
    end = next((at + 1 for at, piece in enumerate(after) if _PAGES.fullmatch(piece)), len(after))
    words, volume, page = _numbers(after[:end])
    venue, title = "" if source.startswith(",") else ", ".join(words), ", ".join(before)
    if not (title or volume or page or _NAMES_A_VENUE.search(venue)):
        venue, title = "", venue  # a book
    return names, {"title": title, "venue": venue, "volume": volume, "page": page}


def _year_at_the_end(text: str) -> _Parsed:
    words, volume, page = _numbers(_pieces(text))
    # A volume has a journal before it, even one that looks like an author, as Physica B does.
    last = words[-1:] if volume else []
    names, rest = _authors(words[: len(words) - len(last)])
    if not names and len(words) > 2 and all(map(_may_be_name, words[:2])):
        names, rest = [", ".join(words[:2])], words[2 : len(words) - len(last)]
    rest += last
    starts = (at for at, piece in enumerate(rest) if at and _NAMES_A_VENUE.search(piece))
    if len(rest) == 1:
        start = 0 if volume or _NAMES_A_VENUE.search(rest[0]) else 1
    else:
        start = next(starts, len(rest) - 1)
    title, venue = ", ".join(rest[:start]), ", ".join(rest[start:])
    return names, {"title": title, "venue": venue, "volume": volume, "page": page}


def _pieces(text: str) -> list[str]:
    pieces = (piece.strip(" ,") for piece in text.split(", "))
    return [piece for piece in pieces if piece and piece != "undefined" and "://" not in piece]


def _has_issue(piece: str) -> bool:
    volume, bracket, _ = piece.partition(" (")
    return bool(bracket and _NUMBER.fullmatch(volume))


def _numbers(pieces: list[str]) -> tuple[list[str], str | None, str | None]:
    """The pieces before the volume, the volume, and the first page or the article's number."""
    pages = _PAGES.fullmatch(pieces[-1]) if pieces else None
    words, numbers = pieces[: len(pieces) - bool(pages)], list[str]()
    while len(words) > 1 and len(numbers) < 3 and (number := _NUMBER.fullmatch(words[-1])):
        numbers.insert(0, number[1])
        words.pop()
    page = pages[1] if pages else None
    if (
        not page
        and numbers[1:]
        and re.fullmatch(rf"e?\d{{{_SHORTEST_ARTICLE_NUMBER},}}", numbers[-1])
    ):
        page = numbers[-1]
    return words, numbers[0] if numbers else None, page


def _authors(pieces: list[str]) -> tuple[list[str], list[str]]:
    """The authors that have initials, and the pieces after the last of them."""
    names: list[str] = []
    at = 0
    while at < len(pieces) and len(piece := pieces[at]) <= _LONGEST_NAME:
        following = pieces[at + 1] if at + 1 < len(pieces) else ""
        joined = _SURNAME_AND_INITIALS.fullmatch(piece)
        if names and _AFTER_A_NAME.fullmatch(piece):
            pass
        elif _may_be_name(piece) and _are_initials(following):
            names.append(f"{piece}, {following}")
            at += 1
        # After names with full stops, one without is a title such as "Magnetism Part I".
        elif joined and not (joined[1] and names and names[0].endswith(".")) and _is_short(piece):
            names.append(piece)
        else:
            break
        at += 1
    return names, pieces[at:]


def _are_initials(piece: str) -> bool:
    return bool(_INITIALS.fullmatch(piece)) and not _AFTER_A_NAME.fullmatch(piece)


def _is_short(name: str) -> bool:
    return sum(len(word.strip(".-")) > 2 and "." not in word for word in name.split()) <= 3


def _may_be_name(piece: str) -> bool:
    is_short = len(piece) <= _LONGEST_NAME and len(piece.split()) <= _MOST_WORDS_IN_NAME
    return is_short and not re.search(r"[\d:]", piece) and not _NAMES_A_VENUE.search(piece)
