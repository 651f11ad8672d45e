"""One small graph, written in the layout of every format."""

import bz2
import gzip
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from benchmarks.releases import write_cap, write_patentsview

BIG = 3_000_000_000  # past 2^31
AWKWARD = 'On "quotes", `ticks`, a \\ backslash,\na newline and 中文\\'
YEARS = [1980, 1981, 1981, 1985, 1990, 1991, 1995]  # the last is isolated
TITLES = [AWKWARD, "B", "C", "D", "E", "F", "G"]
EDGES = [(1, 0), (2, 0), (2, 1), (3, 0), (3, 2), (4, 0), (4, 3), (5, 0), (5, 4)]
IDS = [str(BIG + position) for position in range(len(YEARS))]
DATES = [f"{year}-06-13" for year in YEARS]
PAIRS = [(IDS[citing], IDS[cited]) for citing, cited in EDGES]


def write(path, content):
    """Write text, compressed as its name says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    data = content.encode() if isinstance(content, str) else content
    if path.suffix == ".zip":
        return write_zip(path, {path.stem: data})
    packers = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
    path.write_bytes(packers.get(path.suffix, bytes)(data))
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write_frame(path, columns, sep=","):
    return write(path, pd.DataFrame(columns).to_csv(sep=sep, index=False))


def ends(citing, cited, spell=str):
    return {citing: [spell(a) for a, _ in PAIRS], cited: [spell(b) for _, b in PAIRS]}


def table(folder):
    return [
        write_frame(folder / "p.csv", {"id": IDS, "year": YEARS, "title": TITLES}),
        write_frame(folder / "c.csv", ends("citing", "cited")),
    ]


def sciscinet_1(folder):
    papers = {
        "PaperID": map(float, IDS),
        "DOI": "10.1/x",
        "DocType": "Journal",
        "Year": map(float, YEARS),
        "Date": DATES,
        "JournalID": [7.0, 7.0, 8.0, None, 7.0, 7.0, 7.0],
    }
    write_frame(folder / "SciSciNet_Papers.tsv", papers, "\t")
    references = ends("Citing_PaperID", "Cited_PaperID")
    write_frame(folder / "SciSciNet_PaperReferences.tsv.zip", references, "\t")
    return [folder]


def sciscinet_2(folder):
    papers = {
        "paperid": [f"W{id_}" for id_ in IDS],
        "year": map(float, YEARS),
        "doctype": "article",
    }
    pd.DataFrame(papers).to_parquet(folder / "sciscinet_papers.parquet")
    references = ends("citing_paperid", "cited_paperid", "W{}".format)
    pd.DataFrame(references).to_parquet(folder / "sciscinet_paperrefs.parquet")
    return [folder]


def aps(folder):
    articles = {
        f"aps-dataset-metadata-2020/PR/{year}/PhysRev.{id_}.json": json.dumps(
            {
                "id": f"10.1103/PhysRev.{id_}",
                "date": date,
                "title": {"value": title, "format": "html+mathml"},
                "journal": {"id": "PR"},
                "authors": [{"name": "A. Author"}, {"name": "B. Author"}],
            }
        )
        for id_, year, date, title in zip(IDS, YEARS, DATES, TITLES, strict=True)
    }
    pairs = pd.DataFrame(ends("citing_doi", "cited_doi", "10.1103/PHYSREV.{}".format))
    return [
        write_zip(folder / "aps-dataset-metadata-2020.zip", articles | {"__MACOSX/._a.json": "x"}),
        write_zip(folder / "aps-dataset-citations-2020.zip", {"c.csv": pairs.to_csv(index=False)}),
    ]


def work(id_, year, references=(), **others):
    return json.dumps(
        {
            "id": f"https://openalex.org/W{id_}",
            "publication_year": year,
            "referenced_works": [f"https://openalex.org/W{cited}" for cited in references],
            **others,
        }
    )


def openalex(folder):
    works = [
        work(id_, year, [b for a, b in PAIRS if a == id_], title=title)
        for id_, year, title in zip(IDS, YEARS, TITLES, strict=True)
    ]
    write(folder / "data/works/updated_date=2023-01-01/part_000.gz", "\n".join(works[:3]))
    write(folder / "data/works/updated_date=2023-02-01/part_000.gz", "\n".join(works[3:]) + "\n")
    write(folder / "data/works/manifest", "{}")
    write(folder / "data/authors/updated_date=2023-02-01/part_000.gz", '{"id": "A1"}')
    return [folder]


def _tables():
    publications = {"id": IDS, "year": YEARS, "date": DATES, "title": TITLES}
    publications |= {"venue": ["U.S."] * 4 + ["9th Cir."] * 2 + ["Mass."]}
    publications |= {"field": ["U.S."] * 6 + ["Mass."]}
    return pa.table(publications), pa.table(np.transpose(EDGES).tolist(), ["citing", "cited"])


def cap(folder):
    write_cap(folder, *_tables())
    return [folder]


def patentsview(folder):
    write_patentsview(folder, *_tables())
    return [folder]


def patentsview_older(folder):
    write_frame(folder / "patent.tsv", {"id": IDS, "date": DATES, "title": TITLES}, "\t")
    dates = [f"{YEARS[cited]}-06-00" for _, cited in EDGES]
    citations = ends("patent_id", "citation_id") | {"date": dates, "category": ""}
    write_frame(folder / "uspatentcitation.tsv", citations, "\t")
    return [folder]


QUOTING = {
    "2023-08-31": lambda text: '"' + text.replace('"', '""') + '"',
    "2024-08-31": lambda text: "`" + text.replace("`", "``") + "`",
    "2025-01-31": lambda text: '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"',
}


def courtlistener(folder, era="2025-01-31", dated=None, extra_citations=()):
    """Case n has the opinions n + 1 and n + 101, so opinions' numbers are also other cases'."""

    def export(name, header, rows):
        lines = [",".join(QUOTING[era](str(cell)) for cell in row) for row in rows]
        write(folder / f"{name}-{dated or era}.csv.bz2", "\n".join([header, *lines, ""]))

    clusters = zip(IDS, DATES, TITLES, range(len(IDS)), strict=True)
    export("opinion-clusters", "id,date_filed,case_name,docket_id", clusters)
    opinions = [(int(id_) + step, AWKWARD * 3, "", id_) for id_ in IDS for step in (1, 101)]
    export("opinions", "id,plain_text,html,cluster_id", opinions)
    pairs = [*((int(a) + 101, int(b) + 1) for a, b in PAIRS), *extra_citations]
    rows = [(row, 1, cited, citing) for row, (citing, cited) in enumerate(pairs)]
    export("citation-map", "id,depth,cited_opinion_id,citing_opinion_id", rows)
    export("dockets", "id,court_id", [(n, "scotus" if n < 4 else "ca9") for n in range(len(IDS))])
    export("citations", "id,volume,reporter,page,cluster_id", [(1, 1, "U.S.", 1, IDS[0])])
    return [folder]


def ccm(folder, years=YEARS):
    write_frame(folder / "paper_table.csv", {"year": years, "paper_id": range(len(years))})
    matrix = sparse.csr_matrix((np.ones(len(EDGES)), np.transpose(EDGES)), shape=(len(years),) * 2)
    sparse.save_npz(folder / "citation_net.npz", matrix)
    return [folder]


# The format, the writer, and the id of the publication at a position.
LAYOUTS = {
    "table": ("table", table, IDS.__getitem__),
    "sciscinet 1": ("sciscinet", sciscinet_1, IDS.__getitem__),
    "sciscinet 2": ("sciscinet", sciscinet_2, lambda at: f"W{IDS[at]}"),
    "aps": ("aps", aps, lambda at: f"10.1103/PhysRev.{IDS[at]}"),
    "openalex": ("openalex", openalex, lambda at: f"W{IDS[at]}"),
    "cap": ("cap", cap, IDS.__getitem__),
    "courtlistener": ("courtlistener", courtlistener, IDS.__getitem__),
    "patentsview": ("patentsview", patentsview, IDS.__getitem__),
    "patentsview older": ("patentsview", patentsview_older, IDS.__getitem__),
    "ccm": ("ccm", ccm, str),
}
