"""The first page, on corpora whose answers are planted."""

import pytest

import citedyn
from citedyn.errors import CitedynError
from citedyn.platform.forecast.track_record import Record
from citedyn.platform.selection import Selection
from citedyn.platform.views.report import bounds
from citedyn.platform.views.report.findings.outlook import judged
from citedyn.platform.views.report.reasons import UnsupportedError, refusals_as_reasons
from tests.report.written import write_sections
from tests.tables import in_memory


def two_subjects(**options):
    """Over 12 years, works on glass grow from 1 a year to 12, and those on boats shrink so."""
    rows, links = [], []
    for subject, sizes in {"Glass": range(1, 13), "Boats": range(12, 0, -1)}.items():
        years = [2000 + year for year, size in enumerate(sizes) for _ in range(size)]
        for number, year in enumerate(years):
            columns = {"title": f"{subject} trade {number}", "authors": f"{subject}man, Ann"}
            rows.append({"id": f"{subject}{number}", "year": year, "venue": subject, **columns})
            links += [(f"{subject}{number}", f"{subject}0")] * (number > 0)
    return in_memory(rows, links[1:], complete_through=2011, **options)


def test_planted_topics_leaders_and_trends_are_found(tmp_path):
    cells = write_sections(two_subjects(system="patents"), tmp_path / "r.html", "findings")
    assert cells["topics"].text.startswith("The 156 patents form 2 topics.")
    trends = {entry.tone: entry.name for entry in cells["rising"].entries}
    assert "Glass" in trends["rising"] and "Boats" in trends["fading"]
    assert cells["most-cited"].entries[0][:2] == ("Boats trade 0 (2000)", "77")
    assert cells["authors"].text == (
        "Boatsman, Ann is the most cited inventor, with 77 citations to 78 patents."
    )


def test_what_a_bare_corpus_cannot_say_is_said(tmp_path):
    corpus = in_memory({"a": 2000, "b": 2001, "c": 2002}, [("b", "a")], system="law")
    cells = write_sections(corpus, tmp_path / "r.html", "findings")
    assert [key for key, cell in cells.items() if cell.csv] == ["topics", "most-cited"]
    assert "Without titles" in cells["topics"].text and "names no courts" in cells["venues"].text
    assert [entry.name for entry in cells["most-cited"].entries] == ["Case a (2000)"]
    assert "No forecast was made" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_saved_forecast_is_the_one_shown(tmp_path):
    corpus = two_subjects()
    citedyn.stats(corpus)
    citedyn.forecast(corpus, years=2)
    cells = write_sections(corpus, tmp_path / "r.html", "findings")
    assert "from 2012 to 2013" in cells["prospects"].text


@pytest.mark.parametrize(
    ("error", "coverage", "scored", "words"),
    [
        (0.4, 0.82, 500, ["came closer than", "about right."]),
        (0.501, 0.95, 500, ["as close as", "too wide."]),
        (0.6, 0.6, 40, ["less close than", "too narrow. So few outcomes say little."]),
    ],
)
def test_the_verdict_follows_the_record(error, coverage, scored, words):
    said = judged(Record("publications", 0.8, [2010, 2013], 5, scored, error, 0.5, coverage))
    assert words[0] in said and said.endswith(words[1])


def test_a_refusal_loses_the_remedy_that_is_another_command_s():
    with pytest.raises(UnsupportedError, match=r"^Too short\.$"), refusals_as_reasons():
        raise CitedynError("Too short. Give a later --until.")


@pytest.mark.parametrize(
    ("most", "small", "kept"), [(60, 30, 60), (50, 30, 30), (50, 10, 24), (20, 10, 20)]
)
def test_only_a_corpus_that_is_cut_anyway_is_cut_smaller(most, small, kept, monkeypatch):
    corpus = in_memory({i: 1990 + i // 2 for i in range(60)}, [(i, i - 1) for i in range(1, 60)])
    monkeypatch.setattr(bounds, "_ENOUGH_PUBLICATIONS", small)
    assert bounds.first_years(Selection.of(corpus), most).network.size == kept
