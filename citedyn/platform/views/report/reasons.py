"""Why a corpus cannot fill a panel."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from citedyn.errors import CitedynError
from citedyn.platform.analysis.sufficiency import LEAST_CITATIONS
from citedyn.platform.selection import Selection


class UnsupportedError(Exception):
    """The corpus cannot support a panel. The message is the sentence that says why."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise UnsupportedError(otherwise)


@contextmanager
def refusals_as_reasons() -> Iterator[None]:
    """For work by models: one that refuses a corpus costs its panels, and not the report."""
    try:
        yield
    except CitedynError as error:
        # What follows the fault is a remedy, in the options of some other command.
        fault = re.split(r"(?<=\.) (?=[A-Z])", str(error))[0]
        raise UnsupportedError(fault) from error


def require_learnable(selection: Selection) -> Selection:
    count = selection.network.citation_count
    require(
        count >= LEAST_CITATIONS,
        f"A model learns nothing from fewer than {LEAST_CITATIONS} citations between dated "
        f"publications, and the corpus has {count}.",
    )
    return selection
