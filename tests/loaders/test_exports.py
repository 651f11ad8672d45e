"""The one-table exports: Scopus, Lens, Dimensions and iCite."""

import gzip
import tarfile

import pandas as pd
import pytest

from citedyn import CitedynError, CitedynWarning
from citedyn.loaders.recognition import recognise
from tests.loaders import exported
from tests.loaders.exported import EIDS, IDS, TABLES, TITLES, all_pairs, as_csv, rows, without
from tests.loaders.releases import write, write_zip
from tests.loaders.staged import staged

every_site = pytest.mark.parametrize("site", TABLES)


def load(*paths, **options):
    return staged(recognise(paths), *paths, **options)


def values(result, column):
    return list(result.column(column).values())


@every_site
def test_an_export_loads_as_it_was_downloaded(site, tmp_path):
    result = load(write(tmp_path / "download (1).csv.xz", "\ufeff" + as_csv(*TABLES[site])))
    assert (result.report["format"], result.citations) == (site, all_pairs(IDS[site]))
    assert values(result, "title") == TITLES
    assert values(result, "year") == [2001, 2005, 2009]
    assert values(result, "venue") == ["Journal of Moss"] * 3
    assert values(result, "doi") == [None, "10.5555/moss.2", "10.5555/moss.3"]
    assert values(result, "source_citations") == [1200, None, 0]
    assert [len(names or ()) for names in values(result, "authors")] == [2, 1, 0]


@every_site
def test_overlapping_files_merge_from_folders_and_archives(site, tmp_path):
    columns, notice = TABLES[site]
    folder = tmp_path / "downloads"
    first, second, third = (as_csv(rows(columns, *kept), notice) for kept in ([0], [0, 1], [2]))
    write(folder / "paper.pdf", "%PDF-1.7")
    write_zip(folder / "a.zip", {"in/1.csv": first, "2.csv.gz": gzip.compress(second.encode())})
    with tarfile.open(folder / "b.tar.gz", "w:gz") as archive:
        archive.add(write(tmp_path / "3.txt", third), "3.txt")
        archive.add(write(tmp_path / "notes.txt", "Searched for moss."), "notes.txt")
    result = load(folder)
    assert (list(result.publications), result.citations) == (IDS[site], all_pairs(IDS[site]))
    assert (result.counts["duplicate_publications"], result.counts["other_files"]) == (1, 2)


@pytest.mark.parametrize("site", ["dimensions", "icite"])
def test_a_zipped_workbook_under_a_notice(site, tmp_path):
    frame = pd.DataFrame(TABLES[site][0]).map(lambda cell: int(cell) if cell.isdigit() else cell)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About the data": []}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="Records", startrow=1, index=False)
    archive = write_zip(tmp_path / "a.zip", {"book.xlsx": (tmp_path / "book.xlsx").read_bytes()})
    result = load(archive)
    assert (result.report["format"], result.citations) == (site, all_pairs(IDS[site]))
    assert values(result, "source_citations") == [1200, None, 0]


def test_joined_files_may_order_their_columns_differently(tmp_path):
    turned = dict(reversed(rows(exported.LENS, 2).items()))
    text = as_csv(rows(exported.LENS, 0, 1)) + "\ufeff" + as_csv(turned) + "000-4,Cut sho"
    result = load(write(tmp_path / "all.csv", text))
    assert result.citations == all_pairs(IDS["lens"])
    assert result.counts["malformed_rows"] == 1
    assert values(result, "venue_id") == ["0028-0836"] * 3


def test_a_list_that_a_spreadsheet_cut_loses_its_last_id(tmp_path):
    cut = ("99999 " * 6000)[:32_765].rstrip() + " 2"  # of 234567, say
    columns = exported.ICITE | {"references": ["", "1", cut]}
    with pytest.warns(CitedynWarning, match="cut 1 of the reference lists.*a.csv, row 4"):
        result = load(write(tmp_path / "a.csv", as_csv(columns)))
    assert (result.citations, result.counts["reference_lists_cut_short"]) == ({("2", "1")}, 1)


def test_scopus_lists_that_stop_at_one_length_are_reported(tmp_path):
    columns = exported.scopus(exported.FROM_2025)

    def counts(cap):
        cited = [f"Elm, Eve, Notes on bark {n}, Bark, {n}, (1990)" for n in range(1, 31)]
        lists = ["; ".join(cited[: min(1 + n % 30, cap)]) for n in range(60)]
        more = {name: cells[:1] * 60 for name, cells in columns.items()}
        more |= {"EID": [f"2-s2.0-9{n}" for n in range(60)], "References": lists}
        return load(write(tmp_path / "a.csv", as_csv(columns) + as_csv(more))).counts

    assert "reference_lists_capped" not in counts(30)
    with pytest.warns(CitedynWarning, match="have exactly 10 entries"):
        assert counts(10)["reference_lists_capped"] == 2 * 21


def test_capped_scopus_lists_are_reported_when_they_come_in_small_files(tmp_path):
    columns = exported.scopus(exported.FROM_2025)
    write(tmp_path / "whole.csv", as_csv(columns))
    cited = "; ".join(f"Elm, Eve, Notes on bark {n}, Bark, {n}, (1990)" for n in range(1, 11))
    for part in range(3):
        more = {name: cells[:1] * 20 for name, cells in columns.items()}
        more |= {"EID": [f"2-s2.0-9{part}{n}" for n in range(20)], "References": [cited] * 20}
        write(tmp_path / f"part{part}.csv", as_csv(more))
    with pytest.warns(CitedynWarning, match="in 4 small files have exactly 10 entries"):
        assert load(tmp_path).counts["reference_lists_capped"] == 60


def test_ids_of_institutions_are_kept_only_beside_their_names(tmp_path):
    result = load(write(tmp_path / "a.csv", as_csv(*TABLES["dimensions"])))
    assert values(result, "institution_ids") == [["grid.1.a", "grid.2.b"], None, None]


@pytest.mark.parametrize("style", [exported.OLD, exported.FROM_2023, exported.FROM_2025])
def test_each_style_of_scopus(style, tmp_path):
    result = load(write(tmp_path / "scopus.csv", as_csv(exported.scopus(style))))
    assert result.citations == all_pairs(EIDS)
    assert result.counts["references_without_description"] == 1
    assert values(result, "keywords") == [["moss", "walls"], ["Roofs"], None]
    assert values(result, "countries")[0] == ["Norway", "Ireland"]


@pytest.mark.parametrize(
    ("cell", "ids", "names", "kept_ids"),
    [
        ("Alder A.B., Jr., Ash J.-P.", "1;2;", ["Alder A.B., Jr.", "Ash J.-P."], ["1", "2"]),
        ("Alder, A.; Ash, B.", "1; 2", ["Alder, A.", "Ash, B."], ["1", "2"]),
        ("Alder, Anna B.", "1", ["Alder, Anna B."], ["1"]),
        ("Alder, Anna B. (57194097587)", "5.72E+10", ["Alder, Anna B."], ["57194097587"]),
        ("Alder A.; Ash B.", "1", ["Alder A.", "Ash B."], None),
    ],
)
def test_authors_of_scopus(cell, ids, names, kept_ids, tmp_path):
    columns = exported.scopus()
    columns["Authors"][2], columns["Author(s) ID"][2] = cell, ids
    last = load(write(tmp_path / "scopus.csv", as_csv(columns))).publications[EIDS[2]]
    assert (last["authors"], last["author_ids"]) == (names, kept_ids)


def test_ris(tmp_path):
    text = exported.scopus_ris() + "TY  - JOUR\nTI  - Cut sho"
    result = load(write(tmp_path / "scopus.ris", text.replace("\n", "\r\n")))
    assert result.citations == all_pairs(EIDS)
    assert values(result, "source_citations") == [2, 1, 0]
    assert values(result, "authors")[0] == ["Alder, A.", "Ash, B."]
    assert values(result, "title")[2] == 'Moss, "lichen" and 苔'
    assert result.counts["malformed_rows"] == 1


def test_a_record_without_an_eid_takes_that_of_its_copy(tmp_path):
    write(tmp_path / "a.ris", exported.scopus_ris(with_links=False))
    write(tmp_path / "b.csv", as_csv(rows(exported.scopus(), 0, 1)))
    result = load(tmp_path)
    ids = list(result.publications)
    assert (ids[:2], result.citations) == (EIDS[:2], all_pairs(ids))
    assert (len(ids), result.counts["records_without_eid"]) == (3, 1)


def test_chapters_that_share_a_doi_stay_apart(tmp_path):
    columns = exported.scopus() | {"DOI": ["10.5555/book"] * 3}
    assert list(load(write(tmp_path / "a.csv", as_csv(columns))).publications) == EIDS


@every_site
def test_records_that_do_not_cite_each_other(site, tmp_path):
    columns, notice = TABLES[site]
    with pytest.raises(CitedynError, match="These records do not cite each other") as refusal:
        load(write(tmp_path / "a.csv", as_csv(rows(columns, 2), notice)))
    assert "different ids" not in str(refusal.value)


def test_a_file_without_references_is_named_among_others(tmp_path):
    members = {"1.csv": as_csv(exported.scopus())}
    members["2.csv"] = as_csv(without(exported.scopus(), "References"))
    with pytest.raises(CitedynError, match=r"a\.zip.2\.csv is .* Scopus without references.*tick"):
        load(write_zip(tmp_path / "a.zip", members))


@pytest.mark.parametrize("site", ["lens", "scopus"])
def test_an_empty_column_of_references_is_named_too(site, tmp_path):
    columns = TABLES[site][0] | {"References": [""] * 3}
    with pytest.raises(CitedynError, match=r"without references.*export"):
        load(write(tmp_path / "a.csv", as_csv(columns)))


def test_errors_name_the_member_of_an_archive(tmp_path):
    text = as_csv(exported.LENS).replace("Anna", "Zoë").encode("cp1252", "replace")
    archive = write_zip(tmp_path / "a.zip", {"1.csv": text})
    with pytest.raises(CitedynError, match=r"Cannot read \S*a\.zip.1\.csv as text"):
        load(archive)
    assert values(load(archive, encoding="cp1252"), "authors")[0][0] == "Zoë Alder"


def test_a_named_format_refuses_other_files(tmp_path):
    with pytest.raises(CitedynError, match="from Lens, not an export from Scopus"):
        staged("scopus", write(tmp_path / "a.csv", as_csv(exported.LENS)))
    with pytest.raises(CitedynError, match="no header with 'Lens ID'"):
        staged("lens", write(tmp_path / "b.csv", "id,year\n1,2000\n"))


@pytest.mark.parametrize("kept_blocks", [2, 2.5, 3.1])
def test_a_tar_archive_that_is_cut_short_is_refused(kept_blocks, tmp_path):
    path = tmp_path / "a.tar"
    with tarfile.open(path, "w", format=tarfile.USTAR_FORMAT) as archive:
        for name, kept in (("1.csv", (0, 1)), ("2.csv", (2,))):
            archive.add(write(tmp_path / name, as_csv(rows(exported.LENS, *kept))), name)
    path.write_bytes(path.read_bytes()[: int(kept_blocks * tarfile.BLOCKSIZE)])
    with pytest.raises(CitedynError, match="cut short"):
        load(path)


def test_a_series_is_cited_without_its_subtitle(tmp_path):
    columns = exported.scopus() | {
        "Source title": ["Moss Review B - Walls and Roofs"] * 3,
        "Abbreviated Source Title": ["Moss Rev. B Walls Roofs"] * 3,
        "References": ["", "Alder A., Moss Rev. B, 3, (2001)", "Alder A., Moss Rev. A, 3, (2001)"],
    }
    assert load(write(tmp_path / "a.csv", as_csv(columns))).citations == {(EIDS[1], EIDS[0])}


def test_numbers_as_a_spreadsheet_shows_them(tmp_path):
    columns = exported.ICITE | {"pmid": ["1.0", "2", "3"], "citation_count": ["1.200", "7.0", "x"]}
    result = load(write(tmp_path / "a.csv", as_csv(columns).encode("utf-16")))
    assert result.column("source_citations") == {"1": 1200, "2": 7, "3": None}
    assert result.counts["unreadable_source_citations"] == 1


@pytest.mark.parametrize("change", [("\n", "\r"), ("N1  - R", "N1\xa0\xa0\u2013\xa0R")])
def test_ris_that_an_editor_changed(change, tmp_path):
    text = exported.scopus_ris().replace(*change)
    assert load(write(tmp_path / "a.ris", text)).citations == all_pairs(EIDS)


def test_coauthors_tell_apart_the_papers_of_one_author_in_a_volume(tmp_path):
    cells = ["", *(f"Alder A., {other} B., J. Moss, 3, (2001)" for other in ("Ash", "Elm"))]
    columns = exported.scopus() | {"References": cells}
    assert load(write(tmp_path / "a.csv", as_csv(columns))).citations == {(EIDS[1], EIDS[0])}
