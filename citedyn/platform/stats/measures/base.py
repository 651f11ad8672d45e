"""What a measure declares, and what it is computed from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from citedyn.deferred import np, pa, pd
from citedyn.platform.properties import Property

if TYPE_CHECKING:
    from citedyn.platform.corpus import Corpus
    from citedyn.platform.selection import Selection
    from citedyn.platform.stats.yearly import YearlyCitations

DEFAULT_WINDOW = 5


class Structure(NamedTuple):
    """(N,) for every publication of a corpus. Groups may have any numbers."""

    pagerank: np.ndarray
    component: np.ndarray
    community: np.ndarray
    pagerank_iterations: int
    modularity: float


def numbered_by_size(groups: np.ndarray) -> np.ndarray:
    codes, _ = pd.factorize(groups)
    return np.asarray(np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes])


@dataclass(eq=False)
class Measuring:
    """The inputs that measures share, each computed once.

    keeps_topics: use the published topics while they hold, and not those of `structure`.
    """

    selection: Selection
    find_structure: Callable[[], Structure]
    window: int = DEFAULT_WINDOW
    keeps_topics: bool = True

    @property
    def corpus(self) -> Corpus:
        return self.selection.corpus

    @cached_property
    def yearly(self) -> YearlyCitations:
        from citedyn.platform.stats.yearly import YearlyCitations

        return YearlyCitations.of(self.selection.network)

    @cached_property
    def structure(self) -> Structure:
        return self.find_structure()

    @cached_property
    def topics(self) -> pa.Array:
        """(N,) ids, which carry on those that were published before, even if out of date."""
        from citedyn.platform.groups.topics import topic_ids

        results = self.corpus.results
        earlier = self.corpus.column("topic") if ("topics", None) in results.published else None
        if self.keeps_topics and results.current("topics"):
            return earlier
        return topic_ids(numbered_by_size(self.structure.community), earlier)


@dataclass(frozen=True)
class Measure:
    """`compute` gives an array for each property, with NaN where it has no value.

    version: raise it when the values change, and stored ones count as out of date.
    temporal: the arrays are of the selection's rows. Otherwise they are of every publication.
    settings: the fields of `Measuring` that the values depend on.
    columns: the columns that they depend on, beside ids, years and citations.
    """

    properties: Sequence[Property]
    compute: Callable[[Measuring], Mapping[str, np.ndarray]]
    version: int = 1
    temporal: bool = True
    settings: Sequence[str] = ()
    columns: Sequence[str] = ()

    def settings_of(self, measuring: Measuring) -> dict[str, Any]:
        return {name: getattr(measuring, name) for name in self.settings}
