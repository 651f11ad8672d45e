"""Whether a corpus is large enough for a step that nobody asked for by name."""

from citedyn.errors import CitedynError
from citedyn.platform.corpus import Corpus
from citedyn.platform.forecast.task import Task
from citedyn.platform.selection import Selection

# A fit holds out a tenth of the citations, and fewer than ten of those calibrate nothing.
LEAST_CITATIONS = 100
SHORTEST_HISTORY = 3  # years, so that citations have been seen to rise and fall with age


class TooSmallError(CitedynError):
    """The message says what the step needs, and what the corpus has."""


def require_citations(corpus: Corpus, until: int | None = None) -> int:
    """Returns how many citations there are between dated publications."""
    citations = Selection.of(corpus).until(until).network.citation_count
    if citations < LEAST_CITATIONS:
        by = "" if until is None else f" by {until}"
        raise TooSmallError(
            f"It needs {LEAST_CITATIONS} citations between dated publications, and there are "
            f"{citations}{by}."
        )
    return citations


def longest_horizon(corpus: Corpus, wanted: int) -> int:
    """The years that can be forecast, up to those `wanted`."""
    require_citations(corpus, corpus.coverage.complete_through)
    history = Task.of(Selection.of(corpus).network, None, 1).history
    if history < SHORTEST_HISTORY:
        raise TooSmallError(
            f"It needs {SHORTEST_HISTORY} complete years of citations, and there are {history}."
        )
    return min(wanted, history)
