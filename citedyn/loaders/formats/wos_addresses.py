"""The institutions and countries in Web of Science's addresses."""

import re
from functools import lru_cache

from citedyn.loaders.formats.affiliations import usual_country

# Until 1998 an American address ends with its state, and perhaps a postal code.
_AMERICAN = re.compile(r"(.* )?USA|[A-Z]{2}( \d{5})?")


def institutions_and_countries(addresses: list[str]) -> tuple[list[str], list[str]]:
    """Each once, from addresses such as "[Doe, J] Univ Moss, Dept Bot, Leeds, England."."""
    split = (address.rpartition("]")[2].strip(" .").split(",") for address in addresses)
    whole = [pieces for pieces in split if len(pieces) > 1]
    institutions = dict.fromkeys(pieces[0].strip() for pieces in whole)
    countries = dict.fromkeys(_country(pieces[-1].strip()) for pieces in whole)
    return list(filter(None, institutions)), list(filter(None, countries))


@lru_cache(maxsize=1 << 12)
def _country(ending: str) -> str | None:
    return "United States" if _AMERICAN.fullmatch(ending) else usual_country(ending)
