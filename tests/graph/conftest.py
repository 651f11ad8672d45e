import numpy as np
import pandas as pd
import pytest

import citedyn
from citedyn.platform.graph.managed.server import ManagedServer
from tests.graph.looking import stored_names


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    """tables(size) -> the two CSV files of a random corpus with 3 * (size - 10) citations."""

    def write(size):
        folder, random = tmp_path_factory.mktemp("tables"), np.random.default_rng(size)
        ids = [f"p{number:05}" for number in range(size)]
        years = 1990 + np.arange(size) * 20 // size
        edges = [
            (ids[i], ids[j]) for i in range(10, size) for j in random.choice(i, 3, replace=False)
        ]
        files = folder / "publications.csv", folder / "citations.csv"
        titles = [f'Work "{id_}",\nÜber 日本 \\' for id_ in ids]
        pd.DataFrame({"id": ids, "year": years, "title": titles}).to_csv(files[0], index=False)
        pd.DataFrame(edges, columns=["citing", "cited"]).to_csv(files[1], index=False)
        return files

    return write


@pytest.fixture
def fresh_server(tmp_path, monkeypatch):
    """A home of this test's own, whose server has never run."""
    home = tmp_path / "another höme"
    home.mkdir()
    monkeypatch.setenv("CITEDYN_HOME", str(home))
    server = ManagedServer(home.resolve())
    yield server
    server.stop()


@pytest.fixture
def dropped(name):
    """The name of a corpus that goes when the test ends, since `query --write` checks them all."""
    yield name
    for left in stored_names():
        if left.startswith(name):
            citedyn.drop(left)
