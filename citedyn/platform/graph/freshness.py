"""What a stored corpus holds now, whoever may have edited it.

Finding out means reading its ids, years and citations. `checks` remembers the answer.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from citedyn.errors import CitedynError
from citedyn.platform.analysis.schema import columns_behind
from citedyn.platform.building import coverage_of
from citedyn.platform.corpus import Corpus
from citedyn.platform.coverage import NOTHING_STATED
from citedyn.platform.graph import upgrade
from citedyn.platform.graph.checks import Check, recall, remember
from citedyn.platform.graph.formats import STORE_FORMAT
from citedyn.platform.graph.outside_works import pull_outside
from citedyn.platform.graph.pull import Keys, pull_keys, pull_references
from citedyn.platform.graph.stored import StoredCorpus
from citedyn.platform.graph.stored_metadata import StoredMetadata
from citedyn.platform.graph.stored_results import StoredResults, decode_results, encode_results
from citedyn.platform.graph.writeback import write_properties

_MOST_ATTEMPTS = 4


class Pulled(NamedTuple):
    corpus: Corpus
    keys: Keys
    results: StoredResults
    check: Check


def pull(stored: StoredCorpus) -> Pulled:
    """All of a corpus as it stood at one moment, without a lock.

    If anything was committed during the reading, the corpus must match an earlier reading.
    """
    known = {stored.record.get("fingerprint"), (earlier := recall(stored)) and earlier.fingerprint}
    for _ in range(_MOST_ATTEMPTS):
        corpus, keys, results = _read(stored)
        latest = stored.reread()
        if latest.mark == stored.mark or corpus.fingerprint in known:
            break
        stored, known = latest, {corpus.fingerprint}
    else:
        raise stored.changed()
    if stored.record["format"] == STORE_FORMAT:
        listed = stored.record.get("results", "[]")
    else:
        listed = earlier.results if earlier else encode_results(upgrade.adopt(stored, corpus))
    sizes = len(corpus), len(corpus.citing), len(corpus.outside)
    if earlier and earlier.mark == stored.mark:
        corpus.digests.update(earlier.columns)
    check = Check(stored.mark, corpus.fingerprint, *sizes, corpus.coverage, listed, corpus.digests)
    published = decode_results(listed)
    corpus.column_fingerprint(*columns_behind(published))  # in one pass over the nodes
    results.judge(published, corpus.column_fingerprint)
    remember(stored, check)
    results.remember_digests = partial(remember, stored, check)
    return Pulled(corpus, keys, results, check)


def refresh(stored: StoredCorpus) -> Pulled:
    """Pull a corpus that the caller holds, and bring what the graph says of it up to date."""
    pulled = corpus, keys, results, check = pull(stored)
    moved = np.flatnonzero(keys.ordinals != np.arange(len(corpus)))
    if len(moved):
        write_properties(stored, keys.nodes[moved], {"ordinal": pa.array(moved)})
    upgrade.flag_placed(stored, corpus, keys.nodes)
    if stored.record.get("fingerprint") not in (None, check.fingerprint):
        for path in stored.folder.glob("*.npz"):
            if path.name not in {fit.file for fit in results.fits}:
                path.unlink(missing_ok=True)
    results.record(**check.facts())
    return pulled


def confirm(stored: StoredCorpus, fingerprint: str) -> None:
    """Raise if the corpus has been edited since its mark."""
    latest = stored.reread()
    if latest.mark != stored.mark and pull(latest).check.fingerprint != fingerprint:
        raise stored.changed()


def _read(stored: StoredCorpus) -> tuple[Corpus, Keys, StoredResults]:
    keys = pull_keys(stored)
    results = StoredResults(stored, keys.nodes)
    metadata, stated = StoredMetadata(stored, keys, results), stored.stated
    try:
        coverage = coverage_of(keys.years, metadata, stated, stored.read_in)
    except CitedynError:  # an edit has taken away the years that were stated
        coverage = coverage_of(keys.years, metadata, stated := NOTHING_STATED, stored.read_in)
    corpus = Corpus(
        keys.ids,
        keys.years,
        *pull_references(stored, keys),
        coverage,
        metadata,
        pull_outside(stored, keys),
        name=stored.name,
        system=stored.record["system"],
        origin=stored.record["origin"],
        report=stored.report,
        stated=stated,
        read_in=stored.read_in,
        thesaurus=stored.thesaurus,
        results=results,
    )
    return corpus, keys, results
