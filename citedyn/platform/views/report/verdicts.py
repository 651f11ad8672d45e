"""Sentences that compare. None names a winner whose lead could be chance, or cannot be seen."""

from collections.abc import Collection, Sequence

import pandas as pd

from citedyn.platform.stats.comparison import REAL
from citedyn.platform.views.report.simulations import NEW_PLACES, within_chance


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def leaders(values: pd.Series, tied: Collection[str], title: str) -> str:
    """Who has the `title`. `values` are by name, best first; `tied` may be as good as the best."""
    printed = values.map("{:.2f}".format)
    entries = pd.Series([f"{name} ({value})" for name, value in printed.items()], values.index)
    level = values.index.isin(tied) | (printed == printed.iloc[0])
    if level.sum() > 1:
        return f"It is a tie for {title} between {listed(list(entries[level]))}."
    behind = f", ahead of {entries.iloc[1]}" if len(entries) > 1 else ""
    return f"{entries.iloc[0]} has {title}{behind}."


def closest(runs: pd.Series) -> str:
    """`runs` are one curve's distances, by run and network."""
    distances = runs.unstack("network").drop(columns=REAL).dropna(axis=1, how="all")
    if distances.empty:
        return "There is too little data for a distance."
    means = distances.mean().sort_values()
    best = distances[means.index[0]]
    tied = [name for name in means.index if within_chance(best, distances[name])]
    return leaders(means, tied, "the least distance")


def recency(runs: pd.Series, aging_term: bool) -> str:
    """Where the CCM's recency comes from. `runs` are the distances of aging, as for `closest`."""
    distances = runs.unstack("network")[["CCM", NEW_PLACES, "PAM"]]
    fitted, new, ageless = means = distances.mean()
    if means.isna().any():
        return ""
    measured = (
        f"{'With' if aging_term else 'Without'} an aging term, the CCM is at {fitted:.2f} with the "
        f"places that it learned from these very citations, and at {new:.2f} with new ones. "
        f"PAM, which has no aging, is at {ageless:.2f}."
    )
    if ageless < fitted or within_chance(distances["CCM"], distances["PAM"]):
        return f"{measured} So the CCM explains recency no better than PAM."
    if new < fitted or within_chance(distances["CCM"], distances[NEW_PLACES]):
        return f"{measured} So new places lose none of its lead over PAM that these runs can show."
    lost = (new - fitted) / (ageless - fitted)
    share = "all" if lost >= 1 else f"{lost:.0%}"
    return f"{measured} So new places lose {share} of its lead over PAM."
