"""Computing every declared measure, and publishing it."""

from collections.abc import Iterable
from functools import partial

import pandas as pd
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.memory import release_freed
from citedyn.platform.analysis.schema import DERIVED, property_names
from citedyn.platform.corpus import NAMING
from citedyn.platform.frames import to_pandas
from citedyn.platform.provenance import Provenance
from citedyn.platform.results import Result
from citedyn.platform.stats.measures import MEASURES
from citedyn.platform.stats.measures.base import Measuring
from citedyn.threads import in_thread


def compute_measure(name: str, measuring: Measuring) -> dict[str, pa.Array]:
    """A column of the corpus for each of the measure's properties."""
    measure = MEASURES[name]
    arrays = measure.compute(measuring)
    if measure.temporal:
        columns = measuring.selection.spread(arrays)
    else:
        columns = {key: pa.array(array, from_pandas=True) for key, array in arrays.items()}
    return {key: column.cast(DERIVED[key].type) for key, column in columns.items()}


def measure_table(measuring: Measuring) -> pd.DataFrame:
    """A row for each publication. Values that are published and still hold are not made again."""
    corpus = _checked(measuring).corpus
    published = [name for name in MEASURES if _is_published(name, measuring)]
    known = [*NAMING, *(key for name in published for key in property_names(name))]
    table = pa.concat_tables(corpus.pages(known))  # in one pass over a stored corpus's nodes
    columns = {key: table[key] for key in known}
    for computed in _compute([n for n in MEASURES if n not in published], measuring).values():
        columns |= computed
    order = [*NAMING, *(key for name in MEASURES for key in property_names(name))]
    return to_pandas([pa.table(columns).select(order)])


def publish_measures(measuring: Measuring, names: Iterable[str] = MEASURES) -> list[str]:
    """Returns the names of the properties."""
    # The inputs are noted first, so that an edit while they are read outdates the values.
    results = [_result(name, _checked(measuring)) for name in names]
    computed = _compute([result.method for result in results], measuring)
    values = {key: column for columns in computed.values() for key, column in columns.items()}
    release_freed()
    measuring.corpus.results.publish(results, values)
    return list(values)


def _compute(names: list[str], measuring: Measuring) -> dict[str, dict[str, pa.Array]]:
    """Those that need only the years and citations are computed beside the others."""

    def some(chosen: Iterable[str]) -> dict[str, dict[str, pa.Array]]:
        return {name: compute_measure(name, measuring) for name in chosen}

    plain = [name for name in names if MEASURES[name].temporal and not MEASURES[name].columns]
    beside = in_thread(partial(some, plain))
    computed = some(name for name in names if name not in plain) | beside.result()
    return {name: computed[name] for name in names}


def _is_published(name: str, measuring: Measuring) -> bool:
    known, wanted = measuring.corpus.results.current(name), _result(name, measuring)
    return bool(
        known and (known.provenance, [*known.excluded]) == (wanted.provenance, wanted.excluded)
    )


def _result(name: str, measuring: Measuring) -> Result:
    measure = MEASURES[name]
    inputs = measuring.corpus.column_fingerprint(*measure.columns)
    provenance = Provenance(inputs, measure.settings_of(measuring), measure.version)
    return Result(name, provenance, property_names(name), list(measuring.selection.excluded))


def _checked(measuring: Measuring) -> Measuring:
    if measuring.window < 1:
        raise CitedynError(
            f"A window of {measuring.window} years holds no later work. Use 1 or more."
        )
    if len(measuring.corpus.citing) == 0:
        raise CitedynError(
            f"There is nothing to measure: {measuring.corpus.title} has no citations. "
            "Check the load report."
        )
    return measuring
