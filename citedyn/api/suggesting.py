"""What a publication, a reference list or a manuscript should cite."""

from collections.abc import Iterable
from numbers import Integral

import pandas as pd

from citedyn.api.access import CorpusOrName, listed_in, queries_of
from citedyn.arguments import Names, as_names
from citedyn.errors import CitedynError
from citedyn.files import PathLike, local_path
from citedyn.platform.analysis.suggesting import Suggester
from citedyn.platform.conditions import Where


def suggest(
    corpus: CorpusOrName,
    references: str | Iterable[str] = (),
    limit: int = 20,
    *,
    manuscript: PathLike | None = None,
    until: int | None = None,
    where: Where = None,
    exclude: Names = None,
) -> pd.DataFrame:
    """What else to cite, best first: `id`, `title`, `year`, `score`, `because` and `outside`.

    `references` is a list of ids. An id on its own, not in a list, stands for that publication's
    references, and `until` is then its year by default. `manuscript` is a file of BibTeX, RIS,
    DOIs or TEI, whose references are added to the list; `attrs["entries"]` says which were found.

    `score` is a work's chance of being any one further reference. Nothing after `until` is used.
    Works in `exclude` are neither suggested nor evidence, and `where` only narrows the list.
    """
    ids = as_names(references)
    if not ids and manuscript is None:
        raise CitedynError("There is nothing to go by. Give ids, or a file in --manuscript.")
    queries = queries_of(corpus)
    listed = listed_in(queries.corpus, where) if where else None
    suggester = Suggester(queries, until, as_names(exclude), listed, limit)
    if manuscript is not None:
        return suggester.for_manuscript(local_path(manuscript), ids)
    if isinstance(references, str | Integral):
        return suggester.for_publication(ids[0])
    return suggester.for_references(ids)
