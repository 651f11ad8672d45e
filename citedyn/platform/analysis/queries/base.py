"""The questions that a stored corpus answers in Cypher, without being pulled."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from citedyn.deferred import np, pd
from citedyn.errors import CitedynError, unknown_id
from citedyn.platform.analysis.schema import DEGREES, DERIVED, EMBEDDING
from citedyn.platform.coverage import Coverage
from citedyn.platform.results import Results
from citedyn.platform.stats.measures.base import Structure

if TYPE_CHECKING:
    from citedyn.platform.analysis.queries.search_matching import Search
    from citedyn.platform.analysis.queries.search_words import Level
    from citedyn.platform.corpus import Corpus

WAKING_YEARS = 3  # after its awakening, in which a work may have woken a sleeping beauty
MOST_WAKERS = 3


class Period(NamedTuple):
    """Both ends are included, and None is open."""

    since: int | None = None
    until: int | None = None

    def has(self, year: int | None) -> bool:
        """As `holds`, for one year."""
        if year is None:
            return self == Period()
        return (self.since or 0) <= year <= (year if self.until is None else self.until)

    def holds(self, years: np.ndarray) -> np.ndarray:
        """An undated work lies only in the period that is open at both ends."""
        from citedyn.platform.metadata import UNDATED

        if self == Period():
            return np.ones(len(years), dtype=bool)
        since, until = self.since or 0, UNDATED if self.until is None else self.until
        return (years >= since) & (years <= until) & (years != UNDATED)


class GroupWorks(NamedTuple):
    """One group's row of measures, its works in order of time, and the citations that they have.

    cited: (C,) rows of `works`, beside the `citing_years`.
    """

    kind: str
    row: dict[str, Any]
    works: pd.DataFrame
    cited: np.ndarray
    citing_years: np.ndarray


class Queries(ABC):
    """A corpus, wherever it is. A list method has the columns of the Cypher file of its name."""

    @property
    @abstractmethod
    def corpus(self) -> Corpus:
        """All of it. A stored corpus is pulled on first use."""

    @property
    def stored_name(self) -> str | None:
        return self.corpus.name

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.stored_name or "the corpus"

    @property
    def coverage(self) -> Coverage:
        return self.corpus.coverage

    @property
    def results(self) -> Results:
        return self.corpus.results

    def fingerprint(self, *columns: str) -> str:
        return self.corpus.column_fingerprint(*columns)

    @abstractmethod
    def known(self, ids: list[str]) -> list[str]:
        """Those of the ids that a publication has."""

    @abstractmethod
    def outside_work(self, id_: str) -> pd.DataFrame:
        """Its id, year, title and citations; no row if there is no such work."""

    @abstractmethod
    def identifiers(
        self, core: str | None, citation: tuple[str, str] | None
    ) -> list[dict[str, Any]]:
        """The id, doi and cites_as of at least the publications whose id or DOI holds `core`, in
        any case, or that have a reporter citation of this volume and page."""

    @abstractmethod
    def require(self, name: str) -> None:
        """Raise unless a derived property may be shown."""

    @abstractmethod
    def describe(self, ids: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
        """Standard columns and finished properties of these ids. Degrees are always current."""

    @abstractmethod
    def show(self, id_: str) -> pd.DataFrame: ...

    @abstractmethod
    def citing_years(self, id_: str) -> tuple[int | None, dict[int, int]]:
        """A publication's year, and how many works of each year cite it."""

    @abstractmethod
    def search_candidates(self, search: Search, level: Level, limit: int) -> list[dict[str, Any]]:
        """The id, title, authors and year of works that may match, the likeliest wanted first."""

    @abstractmethod
    def neighbours(
        self, ids: list[str], seen: list[str], direction: str, years: Period, limit: int
    ) -> tuple[int, list[dict[str, Any]]]:
        """One step from `ids`: how many unseen works it reaches, and the most cited of them."""

    @abstractmethod
    def similar(self, id_: str, limit: int) -> pd.DataFrame: ...

    @abstractmethod
    def top(self, by: str, years: Period, exclude: list[str], limit: int) -> pd.DataFrame: ...

    @abstractmethod
    def beauties(self, exclude: list[str], limit: int) -> pd.DataFrame: ...

    @abstractmethod
    def related(self, relation: str, id_: str, exclude: list[str], limit: int) -> pd.DataFrame:
        """`relation` is cocited or coupled."""

    @abstractmethod
    def lineage(
        self, id_: str, inspired: bool, depth: int | None, origins: list[str]
    ) -> pd.DataFrame: ...

    @abstractmethod
    def source_path(self, id_: str, to: str, origins: list[str]) -> pd.DataFrame: ...

    @abstractmethod
    def source_counts(self) -> dict[str, pd.DataFrame]:
        """The tables behind the source graph's statistics; none if all sources are predicted."""

    @abstractmethod
    def kind_called(self, text: str) -> str | None:
        """The first of author, venue, institution and topic that has a group of this id or name."""

    @abstractmethod
    def structure(self) -> Structure: ...

    def publish_groups(self) -> None:
        """Bring the nodes of authors and other groups up to date. In memory there are none."""
        return

    def stored_groups(
        self, by: str, sort: str, least: int, limit: int | None
    ) -> pd.DataFrame | None:
        """The table of `groups`, if it can be read from nodes that are up to date."""
        return None

    def stored_group(self, by: str, text: str) -> GroupWorks | None:
        """The group with this id or name, if there is just one such node that is up to date."""
        return None

    def listed_among(self, ids: list[str]) -> list[str]:
        """Those of the ids that a list may hold."""
        return ids

    def check_ids(self, ids: list[str]) -> None:
        known = set(self.known(ids))
        if unknown := [id_ for id_ in ids if id_ not in known]:
            raise unknown_id(self.stored_name, unknown[0])

    def shown_properties(self) -> list[str]:
        finished = self.results.finished
        return [n for n in DERIVED if (n in DEGREES or n in finished) and n != EMBEDDING]


def without_place(id_: str, is_embedded: bool) -> CitedynError:
    if is_embedded:
        return CitedynError(
            f"The publication {id_} has no place in the knowledge space: it neither cites nor is "
            "cited by a work that the fit used, so its embedding is arbitrary. Choose another."
        )
    return CitedynError(
        f"The publication {id_} has no embedding: it is undated or a stray, or the fit excluded it."
    )
