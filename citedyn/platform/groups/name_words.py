"""The words that matter in reading names."""

import re

from citedyn.accents import unaccented

_PUNCTUATION = re.compile(r"[\x00-/:-`{-\xbf\u02b0-\u02ff\u2000-\u206f\s]+")


def _words(text: str) -> list[str]:
    return re.findall(r"\S+", text)


PARTICLES = frozenset(
    _words("""al da das de del dela della den der di do dos du el la las le los mac mc st ten ter
    van vande vanden vander vom von zu zur""")
)
CORPORATE = frozenset(
    _words("""academy agency association bureau center centre collaboration commission committee
    company consortium corp corporation council department foundation gmbh group inc initiative
    institute investigators laboratory llc ltd ministry network office organisation organization
    project society team university""")
)
GENERATIONS = {"sr": "1", "jr": "2", "ii": "2", "2nd": "2", "iii": "3", "3rd": "3", "iv": "4"}
# English short forms that keep the initial and stand for one name, or for names that sound alike.
NICKNAMES = {
    short: full
    for full, *shorts in (
        entry.split("=")
        for entry in _words("""andrew=andy benjamin=ben bradley=brad charles=charlie=chuck
        christopher=chris daniel=dan=danny david=dave deborah=debbie donald=don douglas=doug
        edward=ed frederick=fred geoffrey=geoff gregory=greg james=jim=jimmy jeffrey=jeff
        jennifer=jenny joseph=joe joshua=josh kenneth=ken lawrence=larry matthew=matt
        michael=mike=mick nicholas=nick peter=pete philip=phil=phillip raymond=ray
        richard=rick=rich robert=rob ronald=ron samuel=sam stephen=steve=steven susan=sue
        thomas=tom timothy=tim vincent=vince william=will zachary=zach""")
    )
    for short in shorts
}


def letters(text: str) -> str:
    """The letters and digits, without case or accents.

    >>> letters("O'Brien-Sørensen"), letters("Баранов")
    ('obriensorensen', 'баранов')
    """
    return _PUNCTUATION.sub("", unaccented(text))
