"""Making sure that a corpus has a column before it is used."""

from functools import partial

from citedyn.errors import CitedynError
from citedyn.platform.analysis.measuring import publish_measures
from citedyn.platform.analysis.schema import DERIVED, METHOD_OF, missing_step
from citedyn.platform.corpus import Corpus
from citedyn.platform.selection import Selection
from citedyn.platform.stats.measures import MEASURES
from citedyn.platform.stats.measures.base import Measuring
from citedyn.platform.stats.measures.structure import find_structure


def require(corpus: Corpus, name: str) -> None:
    """A corpus in memory computes a missing property. A stored one names the command to run."""
    if name not in DERIVED:
        if name not in corpus.metadata.schema.names:
            raise unknown_column(name, corpus.metadata.schema.names)
    elif name not in corpus.results.finished:
        if not corpus.results.on_demand:
            raise missing_step(name, corpus.title)
        _publish(corpus, METHOD_OF[name])


def unknown_column(name: str, columns: list[str]) -> CitedynError:
    return CitedynError(
        f"There is no column {name!r}. Choose from: {', '.join([*columns, *DERIVED])}."
    )


def _publish(corpus: Corpus, method: str) -> None:
    if method in MEASURES:
        publish_measures(Measuring(Selection.of(corpus), partial(find_structure, corpus)), [method])
        return
    from citedyn.platform.analysis.fitting import publish_fit
    from citedyn.platform.models import new_model

    publish_fit(corpus, new_model(method), None, ())
