"""The explorer's search and publication page on a large corpus, against a small one.

    python -m benchmarks.browsing scotus large

Both corpora are in the current store and should have had the same commands run on them.
`benchmarks.pipeline` runs this on its generated corpora.
"""

import random
import re
import sys
import time

import pandas as pd

import citedyn
from benchmarks.harness import seconds
from citedyn.platform.views.explorer.app import create_app

TARGET = 2
_SAMPLE = """
MATCH (p:Publication {corpus: $corpus}) WITH p ORDER BY rand() LIMIT $count
RETURN p.id AS id, p.title AS title
"""


def requests(corpus: str, count: int) -> list[tuple[str, str, str, dict[str, str]]]:
    """(corpus, kind, view, arguments) for publications drawn at random, each asked for once."""
    found = []
    for row in citedyn.query(_SAMPLE, {"corpus": corpus, "count": count}).itertuples():
        found.append((corpus, "publication's page", "publication", {"id": row.id}))
        found.append((corpus, "search by id", "search", {"q": row.id}))
        if isinstance(row.title, str) and (words := re.findall(r"\w{3,}", row.title)):
            text = " ".join(random.sample(words, min(2, len(words))))
            found.append((corpus, "search by two words", "search", {"q": text}))
    return found


def compare(small: str, large: str, sample: int = 100) -> None:
    print(citedyn.corpora().set_index("name").loc[[small, large]].to_string(), end="\n\n")
    client = create_app().test_client()

    def get(corpus: str, view: str, query: dict[str, str]) -> str:
        response = client.get(f"/corpus/{corpus}/{view}", query_string=query)
        if response.status_code != 200:
            raise RuntimeError(f"{response.request.url} gave {response.status}")
        return response.text

    for count in (sample // 2 + 1, sample):  # the first round only warms up
        asked = requests(small, count) + requests(large, count)
        random.shuffle(asked)  # so that a busy moment falls on both corpora
        times = []
        for corpus, kind, view, query in asked:
            started = time.perf_counter()
            get(corpus, view, query)
            times.append((corpus, kind, 1000 * (time.perf_counter() - started)))

    grouped = pd.DataFrame(times, columns=["corpus", "kind", "ms"]).groupby(["kind", "corpus"])
    for label, share in (("median", 0.5), ("90th percentile", 0.9)):
        table = grouped["ms"].quantile(share).unstack()[[small, large]]
        table = table.assign(ratio=table[large] / table[small], target=f"at most {TARGET}")
        print(f"Milliseconds, {label}\n{table.round(2).to_string()}\n")

    hub = citedyn.top(large, limit=1).iloc[0]
    page = get(large, "publication", {"id": hub["id"]})
    taken = seconds(lambda: get(large, "publication", {"id": hub["id"]}), repeats=3)
    note = re.sub(r"<.*?>|\n", "", re.search(r'id="left-out">(.*?)</p>', page, re.DOTALL)[1])
    print(
        f"The hub has {hub['citations']:,} citations. Its page takes {1000 * taken:.0f} ms and "
        f"{len(page) // 1000} kB, draws {page.count('data-key=')} works, and says: {note}"
    )


if __name__ == "__main__":
    compare(*sys.argv[1:3])
