"""Keeping a property that a user set under a name that citedyn is about to write."""

from collections.abc import Iterable
from itertools import count

from citedyn.platform.graph.stored import StoredCorpus
from citedyn.progress import caveat

# Store format 1 may have these on its nodes with no record of them, after an edit.
_OURS_IN_FORMAT_1 = {
    *("citations", "references", "pagerank", "component", "community", "beauty"),
    *("awakening_year", "disruption", "c5", "c10", "cohort_percentile", "hawkes_fitness"),
    *("ccm_embedding", "ccm_fitness", "ltcm_fitness", "ltcm_mu", "ltcm_sigma"),
}


def set_aside(stored: StoredCorpus, never_written: Iterable[str]) -> None:
    """The new name is the one that loading such a column would give."""
    for name in _in_use(stored, sorted({*never_written} - _OURS_IN_FORMAT_1)):
        choices = (f"user_{name}" + f"_{number}" * (number > 1) for number in count(1))
        kept = next(choice for choice in choices if not _in_use(stored, [choice]))
        stored.write("store/rename_property", name=name, kept=kept)
        caveat(f"Your property {name!r} is kept as {kept!r}.")


def _in_use(stored: StoredCorpus, names: list[str]) -> list[str]:
    rows = stored.rows("store/properties_in_use", names=names) if names else []
    return [row["name"] for row in rows]
