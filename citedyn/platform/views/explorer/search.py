"""The search page: works, and the authors, venues, institutions and topics with such a name."""

from bisect import bisect_left, bisect_right
from functools import partial, reduce

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from flask import g, render_template, request

from citedyn.platform.analysis.queries.search import EXACT, search_works
from citedyn.platform.analysis.queries.search_words import search_words
from citedyn.platform.graph.queries import CypherQueries
from citedyn.platform.views.explorer.group_nodes import ranked_groups
from citedyn.platform.views.explorer.listing import PAGE_ROWS, Source, listing
from citedyn.platform.views.explorer.opening import corpus_pages
from citedyn.platform.views.explorer.requests import Row
from citedyn.platform.views.explorer.rows import MATCH, Rows, folded_words
from citedyn.platform.views.explorer.waiting import attempt, computed

_GROUPS = 4  # of each kind

pages = corpus_pages("search")


class NameIndex:
    """Each word of each row's name, sorted, so that a search reads only the rows that have it."""

    def __init__(self, rows: Rows) -> None:
        words = pc.utf8_split_whitespace(rows.plain_names)
        order = pc.sort_indices(words.flatten())
        self.words = words.flatten().take(order)
        self.owners = pc.list_parent_indices(words).take(order).to_numpy()
        self.nbytes = self.words.nbytes + self.owners.nbytes

    def find(self, text: str) -> np.ndarray:
        """The numbers of the rows whose name has all of these words, in order."""
        words = folded_words(text)
        return reduce(np.intersect1d, map(self._having, words)) if words else self.owners[:0]

    def _having(self, word: str) -> np.ndarray:
        ends = (end(self.words, word, key=str) for end in (bisect_left, bisect_right))
        return np.unique(self.owners[slice(*ends)])


@pages.get("/search")
def page() -> str:
    text = request.args.get("q", "")
    search_words(text)  # it refuses too many
    works = listing(_works(g.corpus, text))
    groups = {kind: attempt(_groups, kind, text) for kind, count in g.kinds.items() if count}
    return render_template("search.html", text=text, works=works, groups=groups, most=PAGE_ROWS)


def _works(queries: CypherQueries, text: str) -> Source:
    def head(limit: int) -> pd.DataFrame:
        return _counted(search_works(queries, text, limit))

    def whole() -> pd.DataFrame:
        """A longer search weighs more candidates, and must not reorder the pages already seen."""
        both = pd.concat([head(PAGE_ROWS + 1), head(queries.check.publications)])
        return _counted(both.drop_duplicates("id").sort_values(MATCH, kind="stable"))

    columns = ["year", "citations"]
    return Source(("search", text), "result", columns, whole, head, "searches", head_rows=PAGE_ROWS)


def _counted(found: pd.DataFrame) -> pd.DataFrame:
    found.attrs = {"exact": int((found[MATCH] == EXACT).sum())}
    return found


def _groups(kind: str, text: str) -> tuple[list[Row], bool]:
    """The first few with these words in their name, and whether there are more."""
    rows, _ = ranked_groups(kind).rows()
    index = computed(("names", kind), partial(NameIndex, rows), "The names are being indexed.")
    found = index.find(text)
    first = rows.table.take(found[:_GROUPS]).to_pylist()
    return [row | {"kind": kind} for row in first], len(found) > _GROUPS
