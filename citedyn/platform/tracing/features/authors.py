"""Who wrote a reference: the paper's own authors, or those of its other references."""

from collections import defaultdict

import numpy as np

from citedyn.platform.tracing.tei.document import Document


def author_features(document: Document, weight: np.ndarray) -> dict[str, np.ndarray]:
    """weight: (entries,) how much each is mentioned."""
    own = [person(name) for name in document.authors]
    teams = [[person(name) for name in entry.authors] for entry in document.entries]
    credit: dict[str, float] = defaultdict(float)
    for team, amount in zip(teams, weight, strict=True):
        for name in set(team):
            credit[name] += amount
    shared = [set(team).intersection(own) for team in teams]
    columns = {
        "shared_authors": [np.log1p(len(names)) for names in shared],
        "by_first_author": [bool(names.intersection(own[:1])) for names in shared],
        "by_last_author": [bool(names.intersection(own[-1:])) for names in shared],
        "authors": [np.log1p(len(team)) for team in teams],
        "first_author_elsewhere": [
            np.log1p(credit[team[0]] - amount) if team else 0
            for team, amount in zip(teams, weight, strict=True)
        ],
        "any_author_elsewhere": [
            np.log1p(max((credit[name] - amount for name in team), default=0))
            for team, amount in zip(teams, weight, strict=True)
        ],
    }
    return {name: np.array(values, dtype=float) for name, values in columns.items()}


def person(name: str) -> str:
    """An initial and a surname, which is all that many bibliographies give."""
    return f"{name[:1]} {name.rpartition(' ')[2]}".casefold()
