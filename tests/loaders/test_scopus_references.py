"""Splitting the references of Scopus into their parts."""

import random

import pytest

from citedyn.loaders.formats.scopus_references import parse_reference, split_references

PARTS = ("author", "title", "venue", "volume", "page", "year")
SURNAMES = ("Alder", "van der Ash", "Müller-Birch", "O'Cedar", "Li", "Çedar")
GIVEN = {"A.": "Anna", "J.-P.": "Jean Paul", "É.K.": "Éva K."}
TITLES = (
    "Moss on walls",
    "Moss, lichen, and ferns: A review of 40 years",
    "Growth at 5 K; a reply",
    "Why moss? (Part I)",
    "λ-rays and H2O in moss",
)
VENUES = ("Phys. Rev. B", "Physica B", "Nature", "IEEE Transactions on Moss, Ferns, and Lichen")


def printed(style, names, title, venue, volume, issue, page, year):
    pages = page and f"pp. {page}-999"
    if style == 2022:
        before = ", ".join(f"{surname}, {initials}" for surname, initials in names)
        after = (venue, f"{volume} ({issue})" if issue else volume, pages)
        text = f"{before}, {title or ''} ({year}) {', '.join(filter(None, after))}"
        return " ".join(text.split()), "{}, {}".format(*names[0])
    authors = [f"{surname} {initials}" for surname, initials in names]
    if style == 2025:
        authors = [f"{names[0][0]}, {GIVEN[names[0][1]]}"]
    pieces = (*authors, title, venue, volume, issue, pages, f"({year})")
    return ", ".join(filter(None, pieces)), authors[0]


@pytest.mark.parametrize("style", [2022, 2023, 2025])
def test_printed_references_come_back_in_their_parts(style):
    draw = random.Random(style)
    for _ in range(200):
        expected = {}
        for _ in range(draw.randint(1, 5)):
            names = [
                (draw.choice(SURNAMES), draw.choice([*GIVEN])) for _ in range(draw.randint(1, 4))
            ]
            title = draw.choice(TITLES if style == 2025 else (*TITLES, None))
            venue, volume = draw.choice(VENUES if title else VENUES[:3]), str(draw.randint(1, 2020))
            issue, page = draw.choice([None, "2", "3-4", "5916"]), draw.choice([None, "10", "L7"])
            year = str(draw.randint(1800, 2030))
            text, author = printed(style, names, title, venue, volume, issue, page, year)
            expected[text] = (author, title, venue, volume, page, year)
        assert split_references("; ".join(expected)) == list(expected)
        for text, parts in expected.items():
            assert tuple(map(parse_reference(text).get, PARTS)) == parts, text


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Alder A., Et al., Moss, (2013)", "Alder A.|Moss||||2013"),
        (
            "Alder A., Jr., Ash B., J. Moss, 93, 1, 014432, (2016)",
            "Alder A.||J. Moss|93|014432|2016",
        ),
        ("Li L, Dong S H, Eur Phys J B, 72, (2009)", "Li L||Eur Phys J B|72||2009"),
        ("Alder A., Moss Part I, Nature, 1, (2009)", "Alder A.|Moss Part I|Nature|1||2009"),
        ("Alder, A., (2001) Moss, , Fen Press, Cork", "Alder, A.|Moss||||2001"),
        ("Alder, A., Moss (2001), Fen Press", "Alder, A.|Moss||||2001"),
        ("Alder, A., Moss (2014) Fen, 5 (1614), p. 7. , June", "Alder, A.|Moss|Fen|5|7|2014"),
        (
            "Alder A., Moss (1990) revisited, Fen, 5, (2014)",
            "Alder A.|Moss (1990) revisited|Fen|5||2014",
        ),
        ("Li L, H<sub>2</sub>O[J], Fen, 5, (2014)", "Li L|H2O|Fen|5||2014"),
        ("Journal of Moss, (2023)", "||Journal of Moss|||2023"),
        ("A Field Guide to Moss", "|A Field Guide to Moss||||"),
    ],
)
def test_odd_references(text, parts):
    assert "|".join(parse_reference(text)[part] or "" for part in PARTS) == parts


@pytest.mark.parametrize(
    "authors",
    [
        "Li, L., van Ash, J.-P., Birch, B.,",
        "Li L., van Ash J. P., Birch B.,",
        "Li L, van Ash J P, Birch BB,",
    ],
)
def test_coauthors_are_surnames(authors):
    assert parse_reference(f"{authors} J. Moss, 3, (2001)")["coauthors"] == "van Ash;Birch"


def test_dois_are_found_in_remarks_and_addresses():
    text = "Alder, A., (2014) Fen, 5, p. 7. , https://doi.org/10.5555/A(1)b, doi:10.5555%2Fc."
    assert parse_reference(text)["ids"] == ["10.5555/a(1)b", "10.5555/c"]


def test_any_text_is_split_without_loss_and_gives_parts_of_itself():
    draw = random.Random(0)
    tokens = [", ", "; ", " ", ".", "-", "(", ")", "(2001)", "pp. ", "A.", "Alder", "12", "é", "\n"]
    for _ in range(3000):
        cell = "".join(draw.choices(tokens, k=draw.randint(0, 30)))
        texts = split_references(cell)
        assert "".join("".join(texts).replace(";", "").split()) == "".join(
            cell.replace(";", "").split()
        )
        for text in texts:
            parts = parse_reference(text)
            assert all(word.strip(",") in text for p in PARTS for word in (parts[p] or "").split())
