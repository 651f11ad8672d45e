"""Which years a corpus covers."""

from typing import Any

import numpy as np

from citedyn.api.access import CorpusOrName, corpus_of, stored_name
from citedyn.platform.coverage import Stated
from citedyn.platform.metadata import UNDATED


def coverage(
    corpus: CorpusOrName,
    *,
    covered_from: int | None = None,
    complete_through: int | None = None,
    automatic: bool = False,
) -> dict[str, Any]:
    """The years that a corpus covers, and its strays. For a stored one, overrule that decision.

    Args:
        covered_from: Works of this year or later are no strays, and earlier ones are.
        complete_through: The last year that the corpus has in full.
        automatic: Forget what was stated before.

    Returns:
        `first_year`, `last_year` and `partial_year`, the sentences of `coverage`, what was stated,
        and the table `stray_publications`. A change puts the corpus's results out of date.
    """
    stated = Stated(covered_from, complete_through)
    if automatic or stated != Stated():
        from citedyn.platform.graph.edits import state_years

        state_years(stored_name(corpus), stated, automatic)
    found = corpus_of(corpus)
    strays = np.flatnonzero((found.years != UNDATED) & ~found.coverage.covers(found.years))
    facts = found.coverage.facts() | found.stated._asdict()
    return {**facts, "stray_publications": found.describe(strays)}
