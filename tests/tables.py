"""Corpora in memory, from lists or from the real files."""

from dataclasses import replace
from functools import cache

import pandas as pd

import citedyn
from benchmarks.corpora import FILES
from citedyn.platform.results import Results
from tests.data import require_data


def tables_of(publications, citations):
    """{id: year} or a list of row dicts, and [(citing, cited), ...], as two DataFrames."""
    if isinstance(publications, dict):
        publications = [{"id": id_, "year": year} for id_, year in publications.items()]
    return (
        pd.DataFrame(publications).astype({"id": str, "year": "Int64"}),
        pd.DataFrame(citations, columns=["citing", "cited"], dtype=str),
    )


def in_memory(publications, citations, **options):
    return citedyn.read(*tables_of(publications, citations), **options)


def real_corpus(name):
    """scotus, hepth or vis, with no results yet. The files are read once."""
    require_data()
    return replace(_read(name), results=Results())


@cache
def _read(name):
    return citedyn.read(*FILES[name], name=name)
