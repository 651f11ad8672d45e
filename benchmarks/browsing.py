"""Every page of the explorer on a large corpus, against a small one.

    python -m benchmarks.browsing [--size 2000000]

One store gets three corpora: scotus, a large generated one with authors, venues and outside works,
and a generated one of scotus's size. With --keep FOLDER, those that are there are not made again.

Works are drawn at random, and so are the works whose groups are opened. Times are medians.
warm: a page that has been seen. cold: the first answer for one that a new explorer has not seen,
which may say that a part is being computed. filled: from that request until no part is.
once: the first page of a kind until it is filled, with what is then saved with the corpus.
A page that scotus lacks, such as an author's, is set against that of the small generated corpus.
"""

import argparse
import random
import re
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

import citedyn
from benchmarks.corpora import FILES
from benchmarks.generated_tables import write_tables
from benchmarks.harness import AWAIT_INDEXES, scratch_store
from citedyn.platform.views.explorer.app import create_app

TARGET = 2
Address = tuple[str, dict[str, Any]]

_BROWSER = {"Sec-Fetch-Mode": "navigate"}
_WARM_REQUESTS = 30
_SAMPLE = """MATCH (n:Publication {corpus: $corpus}) WITH n ORDER BY rand() LIMIT $count
RETURN n.id AS id, coalesce(n.title, n.id) AS name"""
_LINKED = """UNWIND $ids AS id MATCH (:Publication {corpus: $corpus, id: id})--(n)
WHERE $label IN labels(n) RETURN DISTINCT n.id AS id, coalesce(n.name, n.id) AS name LIMIT $count"""
_DRAWS = 20  # works for each that is needed, since not all have an outside reference
_SCOTUS_SIZE = 30_000


def addresses(corpus: str, count: int) -> dict[str, list[Address]]:
    """For each kind of page that a corpus has. Those of one work or group are drawn at random."""

    drawn = citedyn.query(_SAMPLE, {"corpus": corpus, "count": _DRAWS * count})

    def sample(label: str) -> list[Any]:
        options = {"corpus": corpus, "ids": list(drawn["id"]), "label": label, "count": count}
        return list(citedyn.query(_LINKED, options).itertuples())

    def two_words(row: Any) -> Address:
        words = re.findall(r"\w{3,}", row.name) or [row.id]
        return "search", {"q": " ".join(random.sample(words, min(2, len(words))))}

    works, others = list(drawn[:count].itertuples()), list(drawn[-count:].itertuples())
    hub = citedyn.top(corpus, limit=1)["id"][0]
    found = {
        "overview": [("", {})],
        "search by id": [("search", {"q": row.id}) for row in works],
        "search by two words": list(map(two_words, works)),
        "search by name": list(map(two_words, sample("Author"))),
        "publication": [("publication", {"id": row.id}) for row in works],
        "suggestions": [("suggestions", {"id": row.id}) for row in others],
        "citing works": [("neighbours", {"id": row.id}) for row in works],
        "citing works of the hub": [("neighbours", {"id": hub})],
        "ranking": [("rankings", {})],
        "ranking, last page": [("rankings", {"page": "last"})],
        "ranking, filtered": [("rankings", {"since": 1990, "words": "co", "sort": "year"})],
        "beauties": [("beauties", {})],
        "map": [("map", {})],
    }
    for label, view in (("Topic", "topic"), ("Venue", "venue"), ("Author", "author")):
        if rows := sample(label):
            found |= {f"{view}s": [(f"{view}s", {})], view: [(view, {"id": r.id}) for r in rows]}
    if rows := sample("OutsideWork"):
        found["outside works"] = [("outside-works", {})]
        found["outside work"] = [("outside-work", {"id": row.id}) for row in rows]
    return {page: listed for page, listed in found.items() if listed}


class Visitor:
    """Asks a new explorer for pages as a browser does, and gives milliseconds."""

    def __init__(self) -> None:
        self.client = create_app().test_client()

    def ask(self, corpus: str, address: Address) -> tuple[float, bool]:
        """The time of one request, and whether the page was complete."""
        started, (view, query) = time.perf_counter(), address
        page = self.client.get(f"/corpus/{corpus}/{view}", query_string=query, headers=_BROWSER)
        if page.status_code not in (200, 202):
            raise RuntimeError(f"{page.request.url} gave {page.status}")
        if "citedyn stats" in page.text:
            raise RuntimeError(f"Its pages are not complete. Run: citedyn stats {corpus}")
        return 1000 * (time.perf_counter() - started), 'class="pending"' not in page.text

    def visit(self, corpus: str, address: Address) -> tuple[float, float]:
        """The times of the first answer and of the complete page."""
        started, pause = time.perf_counter(), 0.05
        first, is_complete = self.ask(corpus, address)
        while not is_complete:
            time.sleep(pause := min(1.5 * pause, 3))
            is_complete = self.ask(corpus, address)[1]
        return first, 1000 * (time.perf_counter() - started)


def compare(large: str, *small: str, sample: int = 8) -> None:
    """Each page against that of the first of the `small` corpora that has one."""
    print(citedyn.corpora().set_index("name").loc[[*small, large]].to_string(), end="\n\n")
    asked = {corpus: addresses(corpus, sample) for corpus in (*small, large)}
    times = {}
    for measure in ("once", "cold"):
        visitor = Visitor()
        for corpus, pages in asked.items():
            visitor.visit(corpus, ("breakthroughs", {}))  # the check for edits, which is not timed
            for page, listed in pages.items():
                if measure == "once":
                    times[corpus, page] = {"once": visitor.visit(corpus, listed[0])[1]}
                else:
                    cold, filled = zip(*(visitor.visit(corpus, one) for one in listed), strict=True)
                    times[corpus, page] |= {"cold": median(cold), "filled": median(filled)}
                print(corpus, page, times[corpus, page], file=sys.stderr, flush=True)

    again = [key for key in times for _ in range(_WARM_REQUESTS)]
    random.shuffle(again)  # so that a busy moment falls on both corpora
    warm = [visitor.ask(corpus, random.choice(asked[corpus][page]))[0] for corpus, page in again]
    table = pd.DataFrame.from_dict(times, orient="index").astype(float)
    table["warm"] = pd.Series(warm, pd.MultiIndex.from_tuples(again)).groupby(level=[0, 1]).median()

    pages = list(asked[large])
    rivals = [(next(corpus for corpus in small if page in asked[corpus]), page) for page in pages]
    both = {"small": table.loc[rivals].set_axis(pages), "large": table.loc[large]}
    both["ratio"] = both["large"] / both["small"]
    shown = pd.concat(both, axis=1).swaplevel(axis=1)[["warm", "cold", "filled", "once"]]
    print(f"Milliseconds. The target is a ratio of at most {TARGET}.")
    print(shown.round(1).to_string(na_rep=""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2_000_000, help="of the large corpus")
    parser.add_argument("--keep", type=Path, help="leave the store in this folder")
    arguments = parser.parse_args()
    names = str(arguments.size), "scotus", str(_SCOTUS_SIZE)  # only the first can be imported
    with scratch_store(arguments.keep) as folder:
        for name in [name for name in names if name not in set(citedyn.corpora()["name"])]:
            files = FILES.get(name) or write_tables(folder, int(name), authors=True)
            citedyn.analyse(*files, corpus=name, out=folder)
        citedyn.query(AWAIT_INDEXES)
        compare(*names)


if __name__ == "__main__":
    main()
