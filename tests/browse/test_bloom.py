import json

import neo4j
import pytest

import citedyn
from benchmarks.corpora import DATA
from citedyn.api.access import queries_of
from citedyn.errors import CitedynError, MissingStepError
from citedyn.platform.graph.store import connect
from citedyn.platform.views.bloom import perspective
from tests.browse.small import AWKWARD, WAKERS
from tests.data import needs_data
from tests.groups.teams import BY_HAND

EXPECTED = [
    ("Neighbourhood", "middle", {"middle", "root", "leaf", "undated"}),
    ("Neighbourhood", "alone", {"alone"}),
    *(("Neighbourhood", id_, {id_, "root"}) for id_ in AWKWARD),
    ("Sources", "leaf", {"leaf", "middle"}),
    ("Lineage", "leaf", {"leaf", "middle", "root"}),
    ("Inspired", "middle", {"middle", "leaf", "twig"}),
    ("Similar", "undated", set()),
]


@pytest.fixture(scope="module")
def made(analysed, bare):
    return perspective([queries_of(analysed), queries_of(bare)])


def nodes_in(value):
    if isinstance(value, neo4j.graph.Node):
        return {value}
    if isinstance(value, neo4j.graph.Path):
        return set(value.nodes)
    return set().union(*map(nodes_in, value)) if isinstance(value, list | tuple) else set()


def scene(query, within, **parameters):
    """The ids that Bloom would draw, having run the query exactly as the file has it."""
    nodes = nodes_in(connect().rows(query, **parameters))
    assert {node["corpus"] for node in nodes} <= {within}
    return {node["id"] for node in nodes}


def phrase(made, first_word, **parameters):
    (found,) = [each for each in made["templates"] if each["text"].startswith(first_word)]
    assert {each["name"] for each in found["params"]} == {f"${name}" for name in parameters}
    return scene(found["cypher"], parameters["corpus"], **parameters)


@pytest.mark.parametrize(("first_word", "id_", "expected"), EXPECTED)
def test_a_phrase_and_its_scene_action_find_the_same_nodes(
    made, analysed, first_word, id_, expected
):
    assert phrase(made, first_word, corpus=analysed, id=id_) == expected
    (action,) = [each for each in made["sceneActions"] if each["name"] == first_word]
    keys = "MATCH (p:Publication {corpus: $corpus, id: $id}) RETURN id(p), elementId(p)"
    for key in connect().rows(keys, corpus=analysed, id=id_)[0]:
        assert scene(action["cypher"], analysed, nodes=[key]) == expected


def test_the_similar_phrase_agrees_with_the_api(made, analysed):
    nearest = set(citedyn.similar(analysed, "root", limit=20)["id"])
    assert phrase(made, "Similar", corpus=analysed, id="root") == {"root", *nearest}


def test_the_beauties_phrase_brings_those_that_woke_them(made, analysed):
    assert phrase(made, "Sleeping", corpus=analysed) >= {"sleeper", *WAKERS[:5]}
    assert "alone" not in phrase(made, "Sleeping", corpus=analysed)


def test_the_phrases_of_groups(made, analysed, load_graph, name):
    load_graph(name, *BY_HAND)
    assert phrase(made, "Works", corpus=name, name="ANN LEE") == {"Ann Lee", *"abd"}
    assert phrase(made, "Coauthors", corpus=name, name="Ann Lee") == {"Ann Lee", "a", "Bo Zhu"}
    assert phrase(made, "Topics", corpus=name) == set()
    assert phrase(made, "Topics", corpus=analysed) > {*citedyn.groups(analysed, "topic")["id"]}


def test_the_search_phrase_takes_words_as_text(made, analysed):
    assert phrase(made, "Search", corpus=analysed, words="tree  ROOT") == {"root"}
    for id_, title in AWKWARD.items():
        assert phrase(made, "Search", corpus=analysed, words=title) == {id_}


def test_phrases_find_nothing_before_their_step_has_run(made, bare):
    assert phrase(made, "Sleeping", corpus=bare) == set()
    for first_word in ("Similar", "Sources", "Lineage", "Inspired"):
        assert phrase(made, first_word, corpus=bare, id="middle") == set()


def test_corpus_names_are_suggested(made, analysed):
    suggestions = connect().rows(made["templates"][0]["params"][0]["cypher"])
    assert analysed in [row["name"] for row in suggestions]


def test_styles_follow_what_the_store_holds(made, analysed):
    paper, case, patent, *_ = made["categories"]
    labels = ["Paper", "Case", "Patent", "Author", "Venue", "Institution", "Topic"]
    assert [each["labels"] for each in made["categories"]] == [[label] for label in labels]
    colour, size = paper["styleRules"]
    assert (colour["basedOn"], colour["applyColor"]) == ("ccm_fitness_number", True)
    assert (size["basedOn"], size["applySize"]) == ("citations_bigint", True)
    assert (size["minSizeValue"], size["maxSizeValue"]) == ("0", "6")
    assert {p["name"] for p in paper["properties"] if p["exclude"]} == {"ccm_embedding", "ordinal"}
    assert case["styleRules"] == patent["styleRules"] == []
    assert "beauty" not in [each["name"] for each in patent["properties"]]
    links = made["metadata"]["stats"]["relationshipTypes"]
    assert (links["CITES"], links["HAS_SOURCE"]) == (26, 4)
    assert links["ABOUT"] == citedyn.groups(analysed, "topic")["publications"].sum()

    by_beauty = perspective([queries_of(analysed)], "beauty")
    assert by_beauty["categories"][0]["styleRules"][0]["basedOn"] == "beauty_number"


def test_a_colour_that_cannot_be_had_is_refused(bare):
    with pytest.raises(MissingStepError, match="citedyn stats 'browse bare'"):
        perspective([queries_of(bare)], "beauty")
    with pytest.raises(CitedynError, match=r"Choose from: .*ccm_fitness"):
        perspective([], "title")


def test_an_empty_store_still_gets_every_phrase(made):
    texts = [[each["text"] for each in found["templates"]] for found in (perspective([]), made)]
    assert texts[0] == texts[1]
    assert len(set(texts[0])) == 10


def assert_shaped_like(ours, sample, place="file"):
    if ours is None or sample is None:
        return
    assert type(ours) is type(sample), place
    if isinstance(sample, dict) and not place.endswith(("labels", "stats.relationshipTypes")):
        assert set(sample) <= set(ours), place
        for key in sample:
            assert_shaped_like(ours[key], sample[key], f"{place}.{key}")
    elif isinstance(sample, list):
        for item in ours:
            for example in sample:
                assert_shaped_like(item, example, f"{place}[]")


@needs_data
def test_the_file_has_the_structure_of_one_that_bloom_exported(cli, analysed, tmp_path):
    cli("bloom", "--out", tmp_path / "citedyn.json")
    ours = json.loads((tmp_path / "citedyn.json").read_text())
    sample = json.loads((DATA / "samples/bloom/paper-citations.json").read_text())
    del sample["sha"]  # Bloom's own checksum, which its later exports do without
    assert set(ours) == set(sample)
    assert_shaped_like(ours, sample)
    assert_shaped_like(ours["labels"]["Paper"], sample["labels"]["Paper"])
