import json
import shutil
import tarfile
from collections import Counter

import networkx as nx
import pandas as pd
import pytest

import citedyn
from citedyn.api.access import queries_of
from citedyn.loaders.staging import stage
from citedyn.platform.stats.source_graph import source_statistics
from citedyn.platform.tracing.pst.venues import AI, DATA, HPC, normalise
from citedyn.platform.tracing.tei.matching import pair_by_citers, work_id
from tests.data import needs_data
from tests.tracing.papers import ARCHIVE, BODY, ENTRIES, entry, tei, write_json

TITLES = {
    "new": "Sparse attention for long documents",
    "mid": "Attention networks for documents",
    "old": "Learning to align words",
    "news": "A corpus of news",
}


def record(id_, year, **more):
    return {"_id": id_, "title": TITLES[id_], "year": year, **more}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """ruled -> new -> mid -> old, and new -> news; the bibliography of mid lacks its source."""
    folder = tmp_path_factory.mktemp("chain") / "PST"
    (folder / "paper-xml").mkdir(parents=True)
    sources = [record("mid", 2017), record("news", 1993)]
    papers = [
        record("new", 2020, field=float("nan"), references=["bare", "mid"], refs_trace=sources),
        record("mid", 2017, venue="NIPS 2017", references=[], refs_trace=[record("old", 2014)]),
        "no record",
    ]
    write_json(folder, "paper_source_trace_train_ans", papers)
    write_json(folder, "paper_source_gen_by_rule", {"ruled": {"0": TITLES["new"]}, "lost": {}})
    for name, content in {
        "new": tei(BODY, ENTRIES),
        "mid": tei("", [entry(0, "An unrelated book")]),
        "ruled": tei("", [entry(0, TITLES["new"].upper())], title="Even sparser attention"),
    }.items():
        (folder / "paper-xml" / f"{name}.xml").write_bytes(content)
    return folder


@pytest.fixture(scope="module", params=["memory", pytest.param("stored", marks=pytest.mark.server)])
def chain(folder, request):
    if request.param == "memory":
        return citedyn.read(folder, format="pst")
    citedyn.load("pst", folder, corpus="pst_chain", replace=True)
    return "pst_chain"


def steps(*arguments, **options):
    rows = citedyn.sources(*arguments, **options).itertuples()
    return [(row.depth, row.via, row.id, row.origin) for row in rows]


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_what_is_left_out_is_counted(folder, packing, tmp_path):
    path = shutil.make_archive(tmp_path / "PST", packing, folder) if packing else folder
    report = citedyn.load("pst", path, dry_run=True)
    assert (report["publications"], report["citations"], report["sources"]) == (8, 5, 4)
    for name in ("unmatched_sources", "unmatched_entries", "unread_tei_files", "malformed_rows"):
        assert report["counts"][name] == 1, name


def test_damaged_releases_are_refused(folder, tmp_path):
    archive = tmp_path / "PST.tar.xz"
    shutil.make_archive(tmp_path / "PST", "xztar", folder)
    archive.write_bytes(archive.read_bytes()[:-300])
    with pytest.raises(citedyn.CitedynError, match="not a complete zip or tar archive"):
        citedyn.load("pst", archive, dry_run=True)
    with pytest.raises(citedyn.CitedynError, match="There is no paper_source_trace_"):
        citedyn.load("pst", folder / "paper-xml", dry_run=True)
    (tmp_path / "paper_source_trace_train_ans.json").write_text('[{"_id": ')
    with pytest.raises(citedyn.CitedynError, match=r"train_ans\.json is not the JSON.*line 1"):
        citedyn.load("pst", tmp_path, dry_run=True)


def test_lineage_in_both_directions(chain):
    first = [(1, "new", "mid", "annotated"), (1, "new", "news", "annotated")]
    assert steps(chain, "new") == first
    assert steps(chain, "new", depth=None) == [*first, (2, "mid", "old", "annotated")]
    assert [step[2] for step in steps(chain, "old", inspired=True, depth=2)] == ["mid", "new"]
    assert steps(chain, "ruled", origins=["annotated"]) == []
    assert steps(chain, "old", inspired=True, depth=None)[-1][2:] == ("ruled", "rule")
    assert citedyn.sources(chain, "new", limit=1).attrs["left_out"] == 1


def test_the_path_between_two_papers(chain):
    path = [(1, "new", "mid", "annotated"), (2, "mid", "old", "annotated")]
    assert steps(chain, "new", to="old") == steps(chain, "old", to="new") == path
    assert steps(chain, "news", to="old") == steps(chain, "new", to="new") == []
    with pytest.raises(citedyn.CitedynError, match="no publication with the id 'nope'"):
        citedyn.sources(chain, "new", to="nope")


def test_predictions_stand_beside_annotations_and_cycles_end(server, folder, name, tmp_path, cli):
    citedyn.load("pst", folder, corpus=name, replace=True)
    rows = cli("sources", name, "old", "--inspired", "--depth", 0, "--json")
    assert [(row["id"], row["origin"]) for row in rows][-1] == ("ruled", "rule")
    before = source_statistics(queries_of(name).source_counts())
    (tmp_path / "old.xml").write_bytes(tei(BODY, ENTRIES, "Learning to align words"))
    citedyn.trace(folder / "paper-xml" / "new.xml", tmp_path / "old.xml", corpus=name)
    assert steps(citedyn.pull(name), "new", depth=None) == steps(name, "new", depth=None)
    assert steps(name, "new", depth=None) == [
        (1, "new", "mid", "annotated"),
        (1, "new", "news", "annotated"),
        (1, "new", "mid", "predicted"),
        (2, "mid", "old", "annotated"),
        (3, "old", "mid", "predicted"),
    ]
    for key, table in source_statistics(queries_of(name).source_counts()).items():
        kept = table[table["origin"] != "predicted"] if "origin" in table else table
        assert kept.to_numpy().tolist() == before[key].to_numpy().tolist()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"bare": 900, "mid": 50, "news": 7}, [[2, 1, "source_citations"]]),
        ({"mid": 50, "news": 7, work_id("An unrelated book"): 1}, [[1, 1, "source_citations"]]),
        ({"bare": 900}, [[2, 1, "within_corpus"]]),  # its three references tie
    ],
)
def test_citation_rank_takes_the_publishers_counts(folder, given, expected):
    corpus = citedyn.read(folder, format="pst").assign(source_citations=given)
    ranks = source_statistics(queries_of(corpus).source_counts())["citation_rank"]
    rows = ranks.query("topic == 'all'").set_index("origin")[["rank", "papers", "counted"]]
    assert rows.loc[["annotated"]].to_numpy().tolist() == expected
    assert rows["counted"]["rule"] == "within_corpus"


def test_a_bare_id_takes_the_title_that_the_same_papers_cite():
    ids = {"p": {"1", "2", "3"}, "q": {"1", "2", "3"}, "r": {"1", "2", "3"}, "s": {"1", "4"}}
    keys = {"p": {"a", "b", "c"}, "q": {"a", "b", "c"}, "r": {"a", "b", "c"}, "s": {"a", "d"}}
    assert pair_by_citers(ids, keys) == {"1": "a"}


@pytest.mark.parametrize(
    ("venue", "field", "expected"),
    [
        ("NIPS 2020", "", ("NeurIPS", AI)),
        ("ADVANCES IN NEURAL INFORMATION PROCESSING SYSTEMS 32 (NIPS 2019)", "", ("NeurIPS", AI)),
        ("KDD '20: The 26th ACM SIGKDD\n\t Conference", "", ("KDD", DATA)),
        ("CoRR", "cv", ("arXiv", AI)),
        ("", "CV", (None, AI)),
        ("2019 ACM/IEEE International Symposium on Computer Architecture", "", ("ISCA", HPC)),
        ("NATURE", "", ("Nature", None)),
    ],
)
def test_venues_and_topics(venue, field, expected):
    assert normalise(venue, field) == expected


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("memory", marks=pytest.mark.slow),
        pytest.param("stored", marks=pytest.mark.server),
    ],
)
def real(request, real_data):
    """The loaded release's statistics, its report, and the annotations read without citedyn."""
    if request.param == "memory":
        report = (corpus := citedyn.read(ARCHIVE)).report
    else:
        report = citedyn.load("pst", ARCHIVE, corpus=(corpus := "pst_real"), replace=True)
    with tarfile.open(ARCHIVE) as archive:
        papers = json.load(archive.extractfile("PST/paper_source_trace_train_ans.json"))
    tables = source_statistics(queries_of(corpus).source_counts())
    annotated = {
        name: table[table["origin"] == "annotated"] if "origin" in table else table
        for name, table in tables.items()
    }
    return annotated, report, papers


def counts(table, key, value):
    return dict(zip(table[key], table[value], strict=True))


@needs_data
def test_the_published_counts(real):
    tables, report, _ = real
    names = ("annotated_papers", "annotated_sources", "unlabelled_papers", "rule_papers")
    assert [report[name] for name in names] == [583, 901, 100, 100]
    per_paper = counts(tables["sources_per_paper"], "sources", "papers")
    assert per_paper == {1: 350, 2: 167, 3: 50, 4: 13, 5: 3}


@needs_data
def test_source_statistics_agree_with_the_json(real):
    tables, _, papers = real
    graph = nx.DiGraph((p["_id"], s["_id"]) for p in papers for s in p["refs_trace"])
    times = sorted((degree for _, degree in graph.in_degree if degree), reverse=True)
    assert counts(tables["times_a_source"], "times", "sources") == Counter(times)
    shares = counts(tables["concentration"], "share_of_sources", "share_of_links")
    assert shares[0.2] == pytest.approx(sum(times[: len(times) // 5]) / 901, abs=0.002)
    assert tables["hubs"].query("graph == 'sources'")["links"].tolist() == times[:10]
    sizes = [len(part) for part in nx.weakly_connected_components(graph)]
    row = tables["components"].set_index("graph").loc["sources"]
    assert (row["components"], row["largest"]) == (len(sizes), max(sizes))

    known = {work["_id"]: work for p in papers for work in p["refs_trace"]}
    known |= {paper["_id"]: paper for paper in papers}
    years = pd.Series({id_: work.get("year") for id_, work in known.items()})
    gaps = pd.Series([years[paper] - years[source] for paper, source in graph.edges])
    bands = pd.cut(gaps, [-99, 2, 5, 10, 20, 999]).value_counts(sort=False)
    assert tables["year_gaps"].query("topic == 'all'")["links"].tolist() == bands.tolist()
    venues = {id_: normalise(work.get("venue") or "")[0] for id_, work in known.items()}
    pairs = Counter((venues[a], venues[b]) for a, b in graph.edges if venues[a] and venues[b])
    influence = tables["venue_influence"].groupby(["venue", "source_venue"])["links"].sum()
    assert influence.to_dict() == pairs


@needs_data
def test_citation_statistics_agree_with_networkx(real):
    tables = real[0]
    with stage("pst", [ARCHIVE]) as staged:
        graph = nx.DiGraph(pd.read_parquet(staged.citations).to_numpy().tolist())
        sources = pd.read_parquet(staged.sources).query("origin == 'annotated'")
    sizes = [len(part) for part in nx.weakly_connected_components(graph)]
    row = tables["components"].set_index("graph").loc["citations"]
    assert (row["components"], row["largest"]) == (len(sizes), max(sizes))

    ranks = Counter()
    for paper, own in sources.groupby("paper")["source"]:
        rank = pd.Series(dict(graph.in_degree(graph[paper]))).rank(ascending=False)
        if len(cited := rank[rank.index.isin(own)]):
            ranks[int(cited.min())] += 1
    assert counts(tables["citation_rank"].query("topic == 'all'"), "rank", "papers") == ranks
