"""The phrases of titles and keywords, and how to write them."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

# Words in lower case and in the singular.
Phrase = tuple[str, ...]

_LONGEST_PHRASE = 3  # words; longer ones seldom recur
_SLIGHT = 0.01  # the weight of a spelling that counts only where there is no better one

_MARKUP = re.compile(r"</?\w+[^<>]*>|\\[a-zA-Z]+|['\u2019]s\b", re.IGNORECASE)
# A word, with any accents that are written apart, or the punctuation that ends a phrase.
_TOKEN = re.compile(r"[^\W_][\w\u0300-\u036f]*|[^\w\s\-\u2010]|\s-+\s|--")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        # English
        "about above across after against all along also among an and another any are around as at "
        "be because been before behind being between beyond both but by can could did do does "
        "during each for from further has have how if in into is it its like may more most no "
        "non not of off on one only onto or other our out over should since so some such than that "
        "the their them there these they this those three through to toward towards two under up "
        "upon us versus via vs was we were what when where whether which who why will with within "
        "without would you your "
        # German, French, Spanish, Italian and Portuguese
        "al au aus aux avec bei com con da dans das de dei del della dem den der des di du ein "
        "eine el em en et für il im la las le les los mit para por pour sur um un una und une von "
        "zu zum zur "
        # What titles and patents' titles say of any subject
        "apparatus approach approaches article aspects assessing based case comment comments "
        "erratum evidence example exploring ii iii implications insights introduction "
        "investigating investigation iv method methods note notes novel overview paper part "
        "perspective perspectives preliminary reply research results review revisited said studies "
        "study thereof understanding use used uses using",
    )
)


def words_of(text: str) -> list[str]:
    """With the punctuation between them."""
    return _TOKEN.findall(_MARKUP.sub("", html.unescape(text)))


def phrases_of(words: Iterable[str]) -> set[Phrase]:
    """The last one, two and three words before each stop word or punctuation mark.

    Those are mostly nouns with their modifiers, and seldom a bare adjective.

    >>> sorted(phrases_of(words_of("Stable isotopes of bone")))
    [('bone',), ('isotope',), ('stable', 'isotope')]
    """
    runs = (tuple(run) for is_word, run in groupby(map(stem_of, words), bool) if is_word)
    return {run[-length:] for run in runs for length in range(1, _LONGEST_PHRASE + 1)}


@lru_cache(maxsize=2**16)
def stem_of(word: str) -> str:
    """The singular in lower case, by Harman's S-stemmer; empty for a word that names nothing.

    >>> [stem_of(word) for word in ("Histories", "Glass", "meshes", "The", "1990")]
    ['history', 'glass', 'mesh', '', '']
    """
    word = word.lower()
    if word in _STOP_WORDS or len(word) < 2 or not any(map(str.isalpha, word)):
        return ""
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    if word.endswith("ies") and len(word) > len("ties"):
        return word[:-3] + "y"
    return word if word.endswith(("ss", "us", "is")) else word.removesuffix("s")


def usual_spelling(phrase: Phrase, texts: Iterable[list[str]]) -> str:
    """With the capitals of acronyms and proper nouns, which only sentence case shows."""
    spellings: defaultdict[str, float] = defaultdict(float)
    for words in texts:
        stems = tuple(map(stem_of, words))
        for start in (n for n, stem in enumerate(stems) if stem == phrase[0]):
            if stems[start : start + len(phrase)] == phrase:
                spelling, weight = " ".join(words[start : start + len(phrase)]), _SLIGHT
                if len(words) > 1 and "".join(words).isupper():
                    spelling, weight = spelling.lower(), _SLIGHT**2
                elif start and any(w.islower() and stem_of(w) for w in words):
                    weight = 1
                spellings[spelling] += weight
    return max(spellings, key=spellings.__getitem__)
