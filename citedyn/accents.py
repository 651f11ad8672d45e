"""Text without its case and accents, by which names and titles are compared."""

import unicodedata

# Letters that Unicode does not decompose into a plain one and an accent.
PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
)
_COMBINING_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_UNACCENTED = PLAIN_LETTERS | _COMBINING_ACCENTS


def unaccented(text: str) -> str:
    """In lower case and without accents.

    >>> unaccented("Łódź, Straße")
    'lodz, strasse'
    """
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", text).casefold().translate(_UNACCENTED)
