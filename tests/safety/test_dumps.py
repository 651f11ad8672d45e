"""A dump is read through before anything is changed."""

import json
import tarfile

import pytest

import citedyn
from citedyn import CitedynError
from citedyn.platform.graph.managed import dump_file
from citedyn.platform.graph.managed.dump_file import check_dump, write_dump

CONTENTS = {"neo4j.dump": b"graph" * 150, "models/c/ccm.npz": b"ccm", "models/c/ltcm.npz": b"ltcm"}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "models/c").mkdir(parents=True)
    for name, content in CONTENTS.items():
        (tmp_path / name).write_bytes(content)
    return {name: tmp_path / name for name in CONTENTS}


@pytest.fixture(params=[1, 2])
def dump(request, files, tmp_path):
    path = tmp_path / "all.dump"
    if request.param == 2:
        write_dump(path, files, ["mine"])
        return path
    (tmp_path / "citedyn.json").write_text(json.dumps({"format": 1, "corpora": ["mine"]}))
    with tarfile.open(path, "w") as archive:
        for name in ("citedyn.json", "neo4j.dump", "models"):
            archive.add(tmp_path / name, name)
    return path


def members(path):
    with tarfile.open(path) as archive:
        return archive.getmembers()


def assert_refused(path, content):
    path.unlink()  # overwriting waits for the disk
    path.write_bytes(content)
    with pytest.raises(CitedynError, match="Nothing was changed"):
        check_dump(path)


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def test_a_whole_dump_passes_and_one_cut_anywhere_does_not(dump):
    assert check_dump(dump) == ["mine"]
    content = dump.read_bytes()
    for size in range(0, len(content), 128):
        assert_refused(dump, content[:size])


def test_a_damaged_or_blank_header_is_refused(dump):
    content = dump.read_bytes()
    for member in members(dump):
        for start in {member.offset, member.offset_data - 512}:
            assert_refused(dump, flipped(content, start + 2))
            assert_refused(dump, content[:start] + bytes(512) + content[start + 512 :])


def test_a_refused_dump_leaves_the_home_alone(dump, tmp_path, monkeypatch):
    monkeypatch.setenv("CITEDYN_HOME", str(tmp_path / "home"))
    (model := tmp_path / "home/neo4j/data/models/c/ccm.npz").parent.mkdir(parents=True)
    model.write_bytes(b"mine")
    first_model = next(member for member in members(dump) if member.name.startswith("models"))
    dump.write_bytes(dump.read_bytes()[: first_model.offset])
    with pytest.raises(CitedynError, match="cut short"):
        citedyn.db_restore(dump, overwrite=True)
    assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == [model]


def test_every_byte_of_every_member_is_covered(files, tmp_path):
    write_dump(dump := tmp_path / "all.dump", files, ["mine"])
    content = dump.read_bytes()
    for member in members(dump):
        for place in range(member.offset_data, member.offset_data + member.size):
            assert_refused(dump, flipped(content, place))


def test_a_member_that_was_taken_out_is_missed(files, tmp_path):
    write_dump(dump := tmp_path / "all.dump", files, ["mine"])
    with tarfile.open(dump) as whole, tarfile.open(tmp_path / "less.dump", "w") as less:
        for member in whole:
            if "ltcm" not in member.name:
                less.addfile(member, whole.extractfile(member))
    with pytest.raises(CitedynError, match="lists"):
        check_dump(tmp_path / "less.dump")


@pytest.mark.parametrize("kind", ["dump", "store"])
def test_a_newer_format_is_refused(kind, files, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(dump_file, f"{kind.upper()}_FORMAT", 99)
        write_dump(tmp_path / "all.dump", files, [])
    with pytest.raises(CitedynError, match=rf"{kind} format 99.*Upgrade"):
        check_dump(tmp_path / "all.dump")


def test_a_dump_is_private_even_if_it_replaces_a_public_file(files, tmp_path):
    (dump := tmp_path / "all.dump").touch()
    dump.chmod(0o644)
    write_dump(dump, files, [])
    assert dump.stat().st_mode & 0o777 == 0o600
