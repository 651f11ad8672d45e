"""How many authors a publication has, and how often they cite it themselves."""

from __future__ import annotations

from citedyn.deferred import np
from citedyn.platform.groups.kinds import KINDS, find_groups
from citedyn.platform.properties import Property
from citedyn.platform.stats.measures.base import Measure, Measuring


def _compute(measuring: Measuring) -> dict[str, np.ndarray]:
    from citedyn.platform.groups.self_citations import shares_a_group

    corpus, size = measuring.corpus, len(measuring.corpus)
    authors = find_groups(corpus, "author")
    is_own = shares_a_group(authors, size, corpus.citing, corpus.cited)
    team = np.bincount(authors.publication, minlength=size)
    counts = {
        "team_size": team,
        "self_citations": np.bincount(corpus.cited[is_own], minlength=size),
    }
    return {name: np.where(team > 0, count, np.nan) for name, count in counts.items()}


MEASURE = Measure(
    [
        Property("team_size", int, "How many authors it has"),
        Property("self_citations", int, "Citations from works that share an author with it"),
    ],
    _compute,
    temporal=False,
    columns=KINDS["author"].columns,
)
