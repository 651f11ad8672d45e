"""Today's CAP volumes, reporter citations, SciSciNet's side tables, and misnumbered patents."""

import json

import pandas as pd
import pytest

import citedyn
from benchmarks.corpora import DATA
from citedyn.loaders.report import RefusedLoadError
from citedyn.loaders.slices import Slice
from citedyn.loaders.staging import recognise
from tests.data import needs_data
from tests.loaders import releases
from tests.loaders.releases import IDS, write, write_zip
from tests.loaders.staged import staged


def case(id_, *cites_to):
    return {
        "id": id_,
        "name_abbreviation": f"Case {id_}",
        "decision_date": f"190{id_}-02",
        "citations": [{"cite": f"{id_} U.S. 1"}, {"cite": f"{id_} L. Ed. 9"}],
        "court": {"name_abbreviation": "U.S.", "id": 9009},
        "jurisdiction": {"name": "U.S."},
        "cites_to": cites_to,
    }


def test_cap_volumes_in_folders_and_zips(tmp_path):
    statute = {"cite": "23 Stat. 24", "category": "laws:leg_session"}
    lost = {"cite": "21 C. C. A. 441", "category": "reporters:federal"}
    first = json.dumps([case(1), case(2, {"case_ids": [1]}, statute)])
    second = [case(3, lost, {"cite": "1 F. 1", "case_ids": [1, 2]}, {"case_ids": [2]})]
    write(tmp_path / "us/1/CasesMetadata.json", first)
    write_zip(tmp_path / "us/1.zip", {"metadata/CasesMetadata.json": first})
    write_zip(tmp_path / "us/2.zip", {"metadata/CasesMetadata.json": json.dumps(second)})
    assert recognise([tmp_path]) == recognise([tmp_path / "us/2.zip"]) == "cap"
    result = staged("cap", tmp_path, part=Slice(fields=["u.s."]))
    assert result.citations == {("2", "1"), ("3", "2")}
    assert result.counts == dict.fromkeys(
        ("citations_to_statutes", "citations_to_no_known_case", "ambiguous_references"), 1
    )
    kept = [result.publications["3"][name] for name in ("title", "date", "venue", "cites_as")]
    assert kept == ["Case 3", "1903-02", "U.S.", ["3 U.S. 1", "3 L. Ed. 9"]]


@needs_data
def test_a_real_volume_whose_cases_do_not_cite_each_other():
    with pytest.raises(
        RefusedLoadError, match=r"106 publications.*do not cite each other"
    ) as refusal:
        citedyn.read(DATA / "exports/cap/alaska")
    counts = refusal.value.report["counts"]
    assert (counts["citations_to_statutes"], counts["ambiguous_references"]) == (133, 35)


def test_reporter_citations_of_the_cap_graph(tmp_path):
    result = staged("cap", *releases.cap(tmp_path))
    assert result.column("cites_as")[IDS[0]] == ["1 U.S. 1", "1 L. Ed. 1"]


def test_reporter_citations_of_courtlistener(tmp_path):
    releases.courtlistener(tmp_path)
    rows = [f"1,384,U.S.,436,{IDS[1]}", "2,1,F.,1,77", f"3,86,S. Ct.,1602,{IDS[1]}"]
    printings = next(tmp_path.glob("citations-*"))
    write(printings, "\n".join(["id,volume,reporter,page,cluster_id", *rows]))
    result = staged("courtlistener", tmp_path)
    expected = dict.fromkeys(IDS) | {IDS[1]: ["384 U.S. 436", "86 S. Ct. 1602"]}
    assert (result.column("cites_as"), result.counts) == (expected, {})


def test_sciscinet_2_has_titles_venues_and_the_best_field(tmp_path):
    tables = {
        "papers": {
            "paperid": ["W1", "W2"],
            "year": [2000, 2001],
            "doi": ["https://doi.org/10.1000/a", None],
            "cited_by_count": [12.0, None],
        },
        "paperrefs": {"citing_paperid": ["W2"], "cited_paperid": ["W1"]},
        "papertitleabstract": {"paperid": ["W9", "W1", "W1"], "title": ["Stray", "Moss", "Again"]},
        "papersources": {"paperid": ["W1", "W2"], "sourceid": ["S1", "S1"]},
        "sources": {"sourceid": ["S1"], "display_name": ["Nature"]},
        "paperfields": {
            "paperid": "W1",
            "fieldid": ["C1", "C2", "C3"],
            "score_openalex": [1e-7, 0.6, 0.9],
        },
        "fields": {
            "fieldid": ["C1", "C2", "C3"],
            "display_name": ["Art", "Biology", "Botany"],
            "level": [0, 0, 1],
        },
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_parquet(tmp_path / f"sciscinet_{name}.parquet")
    result = staged("sciscinet", tmp_path, part=Slice(venues=["Nature"]))
    names = ("title", "venue", "venue_id", "field", "doi", "source_citations")
    assert [[row[name] for name in names] for row in result.publications.values()] == [
        ["Moss", "Nature", "S1", "Biology", "10.1000/a", 12],
        [None, "Nature", "S1", None, None, None],
    ]
    assert result.counts == {}


def test_a_citation_whose_date_contradicts_its_target_is_named(tmp_path):
    write(tmp_path / "g_patent.tsv", "patent_id\tpatent_date\nD66\t2012-10-16\n90\t2015-04-07\n")
    rows = ["90\tD66\t2012-10-01", "D66\t66\t1901-02-01", "90\t66\t2012-10-01", "90\tD66\t0000-00"]
    header = "patent_id\tcitation_patent_id\tcitation_date"
    write(tmp_path / "g_us_patent_citation.tsv", "\n".join([header, *rows]))
    [found] = staged("patentsview", tmp_path).report["examples"][
        "citations_with_contradicting_dates"
    ]
    assert (found["row"], found["value"]) == (
        4,
        "90 -> 66 is dated 2012, but that patent is of 1901",
    )
