import random
import subprocess
import sys

import duckdb
import pyarrow as pa
import pytest

from citedyn.identifiers import doi_key, id_key, id_keys, reporter_key, usual_reporter_citation
from citedyn.loaders.cleaning.ids import declare_key_of

SPELLINGS = {
    "10.5555/ab-1(2)": [
        "10.5555/AB-1(2)",
        "doi:10.5555/ab-1(2)",
        "DOI 10.5555/ab-1(2)",
        "https://doi.org/10.5555/AB-1(2)",
        "http://dx.doi.org/10.5555/ab-1(2)",
        "doi: https://doi.org/10.5555%2Fab-1%282%29",
        "https://doi-org.proxy.example.edu/10.5555%252Fab-1(2)",
        "10.5555/ab-1(2).",
        "\ufeff10.5555/ab-\u200b1(2)",
        "10.5555/ab\u20101(2)",
    ],
    "1501.00100": ["1501.00100v2", "arXiv:1501.00100", "https://arxiv.org/pdf/1501.00100v11.pdf"],
    "hep-th/9901001": ["hep-th/9901001v3", "http://arxiv.org/abs/hep-th/9901001"],
    "W12": ["https://openalex.org/W12", "openalex:W12", "https://api.openalex.org/works/w12"],
}
DIFFERENT = ["007", "7", "7.0", "a", "A", "a.", "w12", "W12", "10.1", "10.1.", "10.10", "5v2", "5",
             "0704.0010", "0704.001", "704.0010", "pmid:7", "a%20b", "a b", "D7"]  # fmt: skip


@pytest.mark.parametrize("key", SPELLINGS)
def test_the_spellings_of_an_id_have_one_key(key):
    assert {id_key(text) for text in [key, *SPELLINGS[key]]} == {key}


def test_other_ids_stay_as_they_are():
    assert [id_key(text) for text in DIFFERENT] == DIFFERENT
    assert not any(map(doi_key, DIFFERENT))


def test_python_arrow_and_sql_agree_and_a_key_is_its_own_key():
    rng = random.Random(0)
    known = [*DIFFERENT, *SPELLINGS, *(text for texts in SPELLINGS.values() for text in texts)]
    pieces = ["", "", "", ".", "%2E", "%", "v2", "\u200b", "\u2013", "É", " ", "doi:", "/", "X"]
    texts = [rng.choice(pieces) + rng.choice(known) + rng.choice(pieces) for _ in range(5000)]
    keys = [id_key(text) for text in texts]
    assert [id_key(key) for key in keys] == keys
    ids = pa.table({"id": [*texts, None]})
    assert id_keys(ids["id"]).to_pylist() == [*keys, None]
    with duckdb.connect() as db:
        declare_key_of(db)
        assert [key for (key,) in db.sql("SELECT key_of(id) FROM ids").fetchall()] == [*keys, None]


@pytest.mark.parametrize(
    "spellings",
    [
        ["384 U.S. 436", "384 US 436", "384US436", "384 u. s. 436", "384 U.S. 436, 444 (1966)"],
        ["5 U.S. 137", "5 U.S. (1 Cranch) 137"],
        ["12 F.2d 345", "12F2d345", "12 F. 2d 345 (2d Cir. 1926)"],
        ["16 L. Ed. 2d 694", "16 L.Ed.2d 694"],
    ],
)
def test_the_spellings_of_a_reporter_citation(spellings):
    assert len({reporter_key(text) for text in spellings} - {None}) == 1
    assert {usual_reporter_citation(text) for text in spellings} == {spellings[0]}


def test_what_is_another_reporter_citation_or_none():
    cites = ["12 F. 345", "12 F.2d 345", "12 F.3d 345", "1 F. 2345", "123 F. 45", "12 P. 345"]
    assert len(set(map(reporter_key, cites)) - {None}) == len(cites)
    others = ["Miranda v. Arizona", "384", "384 436", "10.1/a2", "W123", "1501.00100v2", ""]
    assert not any(map(reporter_key, others))


def test_importing_is_light():
    code = "import sys, citedyn.identifiers; print({'pandas', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
