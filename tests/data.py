"""The real corpora, which are not part of the repository."""

import os

import pytest

from benchmarks.corpora import DATA

needs_data = pytest.mark.usefixtures("real_data")


def require_data():
    """Skip without the corpora. In CI that would hide every test of real data, so fail there."""
    if not DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the real corpora are absent: set CITEDYN_DATA to their folder")
