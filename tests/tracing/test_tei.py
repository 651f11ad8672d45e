from contextlib import suppress
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citedyn import CitedynError
from citedyn.platform.tracing.features.contexts import read_contexts
from citedyn.platform.tracing.features.cues import classify_sections
from citedyn.platform.tracing.tei import parsing
from citedyn.platform.tracing.tei.document import Entry
from citedyn.platform.tracing.tei.parsing import parse_tei
from tests.tracing.papers import BODY, ENTRIES, cite, entry, parsed, section, tei, untargeted

PATH = PurePath("paper.xml")


def test_entries_of_both_kinds():
    assert parsed(BODY, ENTRIES).entries[:2] == [
        Entry(
            "b0", "A method for stochastic optimisation", True, ["Dee King"], 2014, "Some Journal"
        ),
        Entry("b1", "Attention networks for documents", False, ["Ann Vance"], 2017, ""),
    ]


def test_each_mention_has_its_sentence():
    document = parsed(BODY, ENTRIES)
    assert [(mention.entry, document.sentence(mention)) for mention in document.mentions] == [
        (2, "Text is long [3]."),
        (1, "Attention [2] is quadratic."),
        (1, "Inspired by Vance et al. [2], we propose sparse attention for documents."),
        (0, "We train with the optimizer of [1]."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<s>It is old.</s><s>We follow {}.</s><s>So be it.</s>",
        "It is old.We follow {}.So be it.",
        "It is old. We <hi>follow {}</hi>. So be it.",
    ],
)
def test_sentences_however_grobid_marks_them(text):
    document = parsed(section("Method", text.format(cite(0))), ENTRIES)
    assert document.sentence(document.mentions[0]) == "We follow [1]."


@pytest.mark.parametrize(
    ("marker", "entries"),
    [
        ("[3]", [2]),
        ("[1-3]", [0, 1, 2]),
        ("(Vance et al., 2017)", [1]),
        ("Marcus and Li", [2]),
        ("(Vance, 2011)", []),
        ("[9]", []),
        ("(Nobody, 2017)", []),
    ],
)
def test_markers_without_a_target(marker, entries):
    document = parsed(section("Method", f"See {untargeted(marker)}."), ENTRIES)
    assert [mention.entry for mention in document.mentions] == entries
    assert document.unresolved == (not entries)


def test_numbers_are_not_guessed_in_a_paper_that_cites_by_name():
    document = parsed(section("", f"{cite(0, 'King (2014)')} on {untargeted('[2]')}"), ENTRIES)
    assert ([mention.entry for mention in document.mentions], document.unresolved) == ([0], 1)


def test_a_target_that_is_not_in_the_bibliography_is_counted():
    assert parsed(section("", cite(40)), ENTRIES).unresolved == 1


def test_markers_side_by_side_are_a_group():
    text = f"Many {cite(0, '[1,')}{cite(1, '2]')} did, unlike {cite(2)}. So {cite(2)}."
    contexts = read_contexts(parsed(section("", text), ENTRIES))
    assert [(c.group, c.crowd) for c in contexts] == [(2, 3), (2, 3), (1, 3), (1, 1)]


def test_subsections_take_the_kind_of_their_section():
    outline = {"1": "Introduction", "2": "Related work", "2.1": "Graphs", "3": "Our model"}
    outline |= {"4": "Experiments", "4.1": "Speed", "5": "Conclusion"}
    body = "".join(section(heading, "Text.", number=number) for number, heading in outline.items())
    assert " ".join(classify_sections(parsed(body, ENTRIES))) == (
        "introduction related related method experiments experiments conclusion"
    )


def test_an_external_entity_is_never_read(tmp_path):
    (tmp_path / "other.txt").write_text("private words")
    prolog = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(CitedynError, match="never expands") as refusal:
        parse_tei(tei(section("", "&x;"), ENTRIES, prolog=prolog), PATH)
    assert "private" not in str(refusal.value)


def test_nested_entities_are_refused():
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    content = tei(
        section("", "&e9;"), ENTRIES, prolog=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{levels}]>'
    )
    with pytest.raises(CitedynError, match=r"paper\.xml"):
        parse_tei(content, PATH)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tei(BODY, ENTRIES)[:400], r"not complete, well-formed XML.*line 1"),
        (b"", "not complete"),
        (b"<html/>", "not TEI"),
        (tei("<div>" * 500 + "</div>" * 500, ENTRIES), "depth"),
        (b" " * (parsing.MOST_BYTES + 1), "more than 20,000,000 bytes"),
        (tei("", [entry(n, "T") for n in range(5001)]), "more than 5,000 bibliography entries"),
        (tei(section("", untargeted("x") * 20_001), ENTRIES), "more than 20,000 citation markers"),
    ],
    ids=["truncated", "empty", "html", "deep", "bytes", "entries", "markers"],
)
def test_refusals(content, message):
    with pytest.raises(CitedynError, match=message):
        parse_tei(content, PATH)


@given(st.integers(0, 1500), st.integers(1, 80))
def test_a_damaged_file_is_refused_or_read_consistently(start, length):
    content = tei(BODY, ENTRIES)
    with suppress(CitedynError):
        document = parse_tei(content[:start] + content[start + length :], PATH)
        for mention in document.mentions:
            assert 0 <= mention.entry < len(document.entries)
            assert mention.end <= len(document.paragraphs[mention.paragraph].text)
