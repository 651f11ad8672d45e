"""A chain root <- middle <- leaf <- twig, a sleeping beauty, and works with awkward names."""

AWKWARD = {
    "10.1/a b?c=d&e#f%2F+": "<script>document.title = 'ran'</script> & <b>bold</b>",
    "../..": '"><img src=x onerror="document.title = 1"> it\'s {{ 7 * 7 }}',
    "判例'}) DETACH DELETE p //": "'}) MATCH (n) DETACH DELETE n // </title></svg> [a TO b] \\",
}
WAKERS = [f"waker{number}" for number in range(6)]

_NAMED = [
    ("sleeper", 1990, "A long sleep"),
    ("root", 2000, "Root of the tree"),
    ("middle", 2002, "Middle of the tree"),
    ("leaf", 2005, "leaf of the tree"),
    ("twig", 2008, None),
    ("undated", None, "Without a date"),
    ("alone", 2003, "Alone among trees"),
    *((id_, 2004, title) for id_, title in AWKWARD.items()),
    *((id_, 2010, f"Waker {id_[-1]}") for id_ in WAKERS),
]
_BYLINES = {
    "root": {"authors": "Lee, Ann; Zhu, Bo", "venue": "Forest Letters"},
    "middle": {"authors": "Lee, Ann", "venue": "Forest Letters"},
    "leaf": {"authors": "Zhu, Bo; Lee, Ann", "venue": "=Leaf & <Stem>"},
}
PUBLICATIONS = [
    {"id": id_, "year": year, "title": title, **_BYLINES.get(id_, {})}
    for id_, year, title in _NAMED
]
CITATIONS = [
    ("middle", "root"),
    ("leaf", "middle"),
    ("twig", "leaf"),
    ("undated", "middle"),
    *((id_, "root") for id_ in AWKWARD),
    *((id_, "sleeper") for id_ in WAKERS),
    *((id_, "a book") for id_ in ("root", "middle", "leaf")),  # which the corpus lacks
]
SOURCES = [
    ["middle", "root", "annotated", None],
    ["middle", "root", "predicted", 0.5],
    ["leaf", "middle", "rule", None],
    ["twig", "leaf", "predicted", 0.75],
]


def two_literatures():
    """From 2000 to 2011 the works on wheat dwindle and those on lasers multiply."""
    publications, citations = [], []
    for subject, sizes in {"wheat": range(26, 2, -2), "laser": range(4, 28, 2)}.items():
        years = [2000 + age for age, size in enumerate(sizes) for _ in range(size)]
        for n, year in enumerate(years):
            publications.append({"id": f"{subject}{n}", "year": year, "title": f"{subject} {n}"})
            cited = {0, n - 40 * (n % 3 == 0)} - {n}
            citations += [(f"{subject}{n}", f"{subject}{m}") for m in cited if m >= 0]
    return publications, citations
