"""Invented exports of three papers on moss, in which each cites those before it."""

import csv
import io

OLD = (
    "Alder, A., Ash, B., Moss on walls (2001) Journal of Moss, 3 (2), pp. 10-19",
    "Birch, B., (2005) J. Moss, 7, p. 119001. , https://doi.org/10.5555/MOSS.2",
)
FROM_2023 = (
    "Alder A., Ash B., Moss on walls, Journal of Moss, 3, 2, pp. 10-19, (2001)",
    "Birch B., Moss on roofs and gutters, J. Moss, 7, (2005)",
)
FROM_2025 = (
    "Alder, Anna, Moss on walls, Journal of Moss, 3, 2, pp. 10-19, (2001)",
    "Birch, Ben, Moss on roofs and gutters, Journal of Moss, 7, (2005)",
)
EIDS = ["2-s2.0-1", "2-s2.0-2", "2-s2.0-3"]
TITLES = ["Moss on walls", "Moss on roofs and gutters", 'Moss, "lichen"\nand 苔']


def all_pairs(ids):
    return {(ids[1], ids[0]), (ids[2], ids[0]), (ids[2], ids[1])}


def as_csv(columns, notice=""):
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return notice + text.getvalue()


def rows(columns, *kept):
    return {name: [cells[at] for at in kept] for name, cells in columns.items()}


def without(columns, *names):
    return {name: cells for name, cells in columns.items() if name not in names}


def scopus(references=FROM_2023):
    return {
        "Authors": ["Alder A.; Ash B.", "Birch B.", "[No author name available]"],
        "Author(s) ID": ["11; 12", "13", "[No author id available]"],
        "Title": TITLES,
        "Year": ["2001", "2005", "2009"],
        "Source title": ["Journal of Moss"] * 3,
        "Volume": ["3", "7", "9"],
        "Art. No.": ["", "119001", ""],
        "Page start": ["10", "", "5"],
        "Cited by": ["1200", "", "0"],
        "DOI": ["", "10.5555/moss.2", "10.5555/moss.3"],
        "Affiliations": ["Moss Institute, Oslo, Norway; Fen College, Cork, Ireland", "", ""],
        "Abstract": ["From the coast, to the hills"] * 3,
        "Author Keywords": ["moss; walls", "", ""],
        "Index Keywords": ["Masonry", "Roofs", ""],
        "References": ["", references[0], "; ".join([*references, "undefined"])],
        "ISSN": ["00280836"] * 3,
        "EID": EIDS,
    }


def scopus_ris(with_links=True):
    table, text = scopus(OLD), ""
    tags = {"TI": "Title", "T2": "Source title", "VL": "Volume", "SP": "Page start"}
    for at, authors in enumerate((["Alder, A.", "Ash, B."], ["Birch, B."], [])):
        text += "TY  - JOUR\n"
        for tag, column in (tags | {"C7": "Art. No.", "PY": "Year", "DO": "DOI"}).items():
            text += f"{tag}  - {table[column][at]}\n" * bool(table[column][at])
        text += "".join(f"AU  - {author}\n" for author in authors)
        text += f"KW  - moss\nKW  - walls\nN1  - Cited By :{2 - at}\nDB  - Scopus\n"
        text += ("N1  - References: " + ";\n".join(OLD[:at]) + "\n") * bool(at)
        text += f"UR  - https://example.org/record.uri?eid={EIDS[at]}&md5=0\n" * with_links
        text += "ER  -\n\n"
    return text


LENS = {
    "Lens ID": ["000-1", "000-2", "000-3"],
    "Title": TITLES,
    "Date Published": ["2001-05-19", "", ""],
    "Publication Year": ["2001", "2005", "2009"],
    "Source Title": ["Journal of Moss"] * 3,
    "ISSNs": ["14764687; 00280836", "00280836; 14764687", "280836"],
    "Author/s": ["Anna Alder; Bo Ash", "Ben Birch", ""],
    "Keywords": ["moss; walls", "", ""],
    "DOI": ["", "10.5555/moss.2", "10.5555/moss.3"],
    "References": ["999-9", "000-1", "000-1; 000-2"],
    "Citing Works Count": ["1200", "", "0"],
}
ICITE = {
    "pmid": ["1", "2", "3"],
    "doi": LENS["DOI"],
    "title": TITLES,
    "authors": ["A Alder, B Ash, Jr", "Birch, B", ""],
    "year": LENS["Publication Year"],
    "journal": LENS["Source Title"],
    "is_research_article": ["TRUE"] * 3,
    "citation_count": ["1200", "", "0"],
    "cited_by": ["2 3", "3", ""],
    "references": ["99", "1", "1 2"],
}
_ALDER = "[Alder, A; Ash, B]|[ur.1; ur.2]|Journal of Moss|2001|3|2|10-19||pub.1|1200"
_BIRCH = "[]|[]|Journal of Moss|2005|7|||10.5555/moss.2|pub.2|"
DIMENSIONS = {
    "Publication ID": ["pub.1", "pub.2", "pub.3"],
    "DOI": LENS["DOI"],
    "Title": TITLES,
    "Source title/Anthology title": LENS["Source Title"],
    "PubYear": LENS["Publication Year"],
    "Authors": ["Alder, A; Ash, B", "Birch, B", ""],
    "Research Organizations - standardized": ["Moss Institute; Fen College", "A; B", ""],
    "GRID IDs": ["grid.1.a; grid.2.b", "grid.3.c", ""],
    "Times cited": ["1200", "", "0"],
    "Cited references": ["", _ALDER, f"{_BIRCH};{_ALDER}"],
}
NOTICE = '"About the data: exported on some day, by someone."\n'

# By format: the columns, and any text above the header.
TABLES = {
    "scopus": (scopus(), ""),
    "lens": (LENS, ""),
    "icite": (ICITE, ""),
    "dimensions": (DIMENSIONS, NOTICE),
}
IDS = {
    "scopus": EIDS,
    "lens": LENS["Lens ID"],
    "icite": ICITE["pmid"],
    "dimensions": DIMENSIONS["Publication ID"],
}
