"""The organisation and the country in an affiliation as its author wrote it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from citedyn.accents import unaccented

# An affiliation names the organisation among its parts. The first pattern that any part has wins.
_ORGANISATIONS = [
    re.compile(pattern)
    for pattern in (
        r"univer[sz]|vidyapeeth|\buniv\b|uniwers|yliopisto|\bpol[iy]tech?ni|hochschule"
        r"|^(tu|ku|eth|epfl|kth|mit|tecnologico)\b"
        r"|institutes? of (science|tech)|inst\.? of tech|college (london|dublin)|\becole\b",
        r" (inc|ltd|corp|corporation|company|co|gmbh|llc|ag|limited|s\.?p\.?a|b\.v)\b"
        r"|academ(y|ia)\b|council|agency|national lab|ministry|museum|hospital\b|survey",
        r"\bin?stitu|\binst\b|college|foundation|observator|society",
        r"cent(er|re|ro)|zentrum|\blabs?\b|laborato|research|school",
    )
]
_UNIVERSITY, _COMPANY, _INSTITUTE, _CENTRE, _BARE, _MINOR = range(6)
_SUBUNIT = re.compile(
    r"(the )?(dep(t|art|to)|dipart|div(ision|\.)|facult|fakult|(chair|section|unit|ltd|inc)\b"
    r"|(graduate )?(school|college) of)|.*\b(department|dept\.?|division|faculty)$|.* .* group$"
)
_STREET = re.compile(
    r"\d|.* \d+\w?$|(via|viale|rue|av|avda|avenida|avenue|campus|domaine)\b"
    r"|.*\b(road|rd|street|ave|avenue|drive|dr|blvd|boulevard|way|park|town|city|box)\.?$"
    r"|(\S+ ){1,2}campus$"
    r"|.*\b(cidade|ciudad|cite|citta) universita|.*(strasse|str\.|laan|weg|gatan|vagen|vej)\b"
)
_LEGAL_FORM = re.compile(r"(?i),\s*(?=(inc|ltd|llc)\b)")
_ACRONYM = re.compile(r"\s*\([^()]*\)?$")
# Their campuses are universities of their own, and are named after a comma.
_CAMPUSES = re.compile(
    r"(University of California), (?=(?:Berkeley|Davis|Irvine|Los Angeles|Merced|Riverside"
    r"|San Diego|San Francisco|Santa Barbara|Santa Cruz)\b)"
    r"|((?:National|Indian) Institute of Technology), (?=[^,\d]+,)"
)
_BRAND = re.compile(r"[A-Z]{3}[A-Za-z-]*$")  # as "INESC" or "STMicroelectronics"
_PLACES = 2  # a city and its region may come before the country
_LONGEST = 1000  # characters; the organisation and the country come last
_SHORTENED = re.compile(r"\bUniv\b\.?(?= of |$)")
_USUAL_COUNTRIES = {
    **dict.fromkeys(
        ("England", "Scotland", "Wales", "North Ireland", "Northern Ireland", "Uk"),
        "United Kingdom",
    ),
    **dict.fromkeys(("Fed Rep Ger", "West Germany", "Ger Dem Rep"), "Germany"),
    "Usa": "United States",
    "Peoples R China": "China",
    "Turkiye": "Turkey",
    "U Arab Emirates": "United Arab Emirates",
    "Russian Federation": "Russia",
    "Viet Nam": "Vietnam",
    "Czechia": "Czech Republic",
    "Syrian Arab Republic": "Syria",
    "Papua N Guinea": "Papua New Guinea",
    "Bosnia & Herceg": "Bosnia and Herzegovina",
    "Trinidad Tobago": "Trinidad and Tobago",
    "Dominican Rep": "Dominican Republic",
    "S Korea": "South Korea",
    "Macedonia": "North Macedonia",
    "Ussr": "USSR",
}


def organisations_and_countries(affiliations: Iterable[str]) -> tuple[list[str], list[str]]:
    """Each once.

    >>> organisations_and_countries(["Dept of Botany, University of Moss, Leeds, United Kingdom"])
    (['University of Moss'], ['United Kingdom'])
    """
    found = list(map(_organisation_and_country, affiliations))
    organisations = dict.fromkeys(name for name, _ in found if name)
    return list(organisations), list(dict.fromkeys(name for _, name in found if name))


def usual_country(name: str) -> str | None:
    """One spelling for each country, and none for what cannot be one."""
    name = re.sub(r" (And|Of|The)\b", lambda word: word[0].lower(), name.title())
    return None if re.search(r"\d", name) else _USUAL_COUNTRIES.get(name, name)


@lru_cache(maxsize=1 << 14)
def _organisation_and_country(affiliation: str) -> tuple[str | None, str | None]:
    text = _CAMPUSES.sub(r"\1\2 ", _LEGAL_FORM.sub(" ", " ".join(affiliation[-_LONGEST:].split())))
    parts = [part for piece in text.split(",") if (part := piece.strip())]
    has_country = len(parts) > 1 and _rank(parts[-1]) == _BARE
    country = usual_country(parts.pop()) if has_country else None
    ranks = list(map(_rank, parts))
    for at, part in enumerate(parts):
        if ranks[at] == _BARE and at < len(parts) - 1 and _BRAND.match(part):
            ranks[at] = (_INSTITUTE + _CENTRE) / 2
        elif ranks[at] == _BARE and at >= max(len(parts) - _PLACES, 1):
            ranks[at] = _MINOR
    if (rank := min(ranks, default=_MINOR)) == _MINOR:
        return None, country
    # Parts mostly run from the smallest unit up, and then come the places.
    best = [part for part, own in zip(parts, ranks, strict=True) if own == rank]
    name = best[0] if rank in (_UNIVERSITY, _BARE) else best[-1]
    name = _SHORTENED.sub("University", _ACRONYM.sub("", name) or name)
    return name.removeprefix("The "), country


def _rank(part: str) -> float:
    """Lower is more like an organisation. A street or a department is none."""
    plain = unaccented(part)
    rank = next((at for at, words in enumerate(_ORGANISATIONS) if words.search(plain)), _BARE)
    is_minor = _STREET.match(plain) or (rank != _UNIVERSITY and _SUBUNIT.match(plain))
    return _MINOR if is_minor else rank
