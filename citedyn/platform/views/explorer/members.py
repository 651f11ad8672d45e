"""The first members of a large group, or citers of a much cited work, without reading the rest."""

from itertools import dropwhile

import pandas as pd

from citedyn.platform.graph.group_leaders import noted_members
from citedyn.platform.graph.queries import CypherQueries


def leading_members(queries: CypherQueries, kind: str, id_: str, limit: int) -> pd.DataFrame | None:
    """With the `total` and the `career` of all members as attributes; None if they are few."""
    noted = noted_members(queries.results, kind, id_)
    if noted is None or len(noted["leaders"]) < limit:
        return None
    works = queries.stored.read("explorer/works_by_id", ids=noted["leaders"][:limit])
    years = zip(queries.coverage.years, noted["publications"], noted["citations"], strict=True)
    career = (dict(zip(("year", "publications", "citations"), row, strict=True)) for row in years)
    works.attrs["career"] = list(dropwhile(lambda row: not row["publications"], career))
    works.attrs["total"] = noted["size"]
    return works
