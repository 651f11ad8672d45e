"""A saved file that is damaged is refused. None is ever served with other values."""

import json
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from citedyn import CitedynError
from citedyn.archives import DamagedFileError, read_archive, write_archive
from citedyn.platform.saved import read_result, result_origin, save_result

GROUPS = [
    pa.table({"id": ["a", "b"], "expected": [1.5, 2.5]}),
    pa.table({"id": ["c", "d"], "expected": [3.5, None]}),
]
WHOLE = pa.concat_tables(GROUPS)


def flips(path, places=None, bits=range(8)):
    """Leaves the file with each of these bits flipped in turn."""
    content = path.read_bytes()
    for place in places or range(len(content)):
        for bit in bits:
            damaged = bytearray(content)
            damaged[place] ^= 1 << bit
            path.unlink(missing_ok=True)  # overwriting waits for the disk
            path.write_bytes(damaged)
            yield place, bit


@pytest.mark.parametrize("compress", [False, True])
def test_no_flipped_bit_changes_an_archive(compress, tmp_path):
    path, arrays = tmp_path / "model.npz", {"a": np.arange(3), "b": np.ones(2)}
    write_archive(path, {"format": 1}, arrays, compress)
    for flip in flips(path):
        with suppress(DamagedFileError):
            header, found = read_archive(path)
            assert header == {"format": 1}, flip
            assert {k: v.tolist() for k, v in found.items()} == {"a": [0, 1, 2], "b": [1, 1]}, flip


def test_an_array_whose_shape_has_shrunk_is_refused(tmp_path):
    write_archive(path := tmp_path / "model.npz", {}, {"fitness": np.arange(30_000)})
    path.write_bytes(path.read_bytes().replace(b"(30000,)", b"(20000,)"))
    with pytest.raises(DamagedFileError):
        read_archive(path)


@pytest.mark.parametrize("bit", [0, 6])
def test_no_flipped_bit_changes_a_saved_result(bit, tmp_path):
    save_result(GROUPS, WHOLE.schema, path := tmp_path / "forecast.parquet", years=3)
    for flip in flips(path, bits=[bit]):
        assert result_origin(path) in (None, {"years": 3}), flip
        with suppress(CitedynError):
            assert read_result(path, ["d", "c"]).equals(GROUPS[1].take([1, 0])), flip
            assert read_result(path).equals(WHOLE), flip


def test_a_damaged_result_makes_way_for_a_new_one(tmp_path):
    save_result(GROUPS, WHOLE.schema, path := tmp_path / "forecast.parquet", years=3)
    assert parquet.read_table(path).equals(WHOLE)
    next(flips(path, places=[10]))
    assert read_result(path, ["c"])["expected"].to_pylist() == [3.5]
    with pytest.raises(CitedynError, match=r"forecast\.parquet is damaged"):
        read_result(path, ["a"])
    assert result_origin(path) is None


@pytest.mark.parametrize("tables", [[], [WHOLE.slice(0, 0)]])
def test_a_result_may_have_no_rows(tables, tmp_path):
    save_result(tables, WHOLE.schema, path := tmp_path / "none.parquet")
    assert read_result(path).equals(WHOLE.slice(0, 0))


def test_a_result_of_format_1_opens_whole(tmp_path):
    header = {"citedyn": json.dumps({"format": 1, "made_from": {"years": 3}})}
    path = tmp_path / "forecast.parquet"
    parquet.write_table(WHOLE.replace_schema_metadata(header), path, row_group_size=2)
    assert result_origin(path) == {"years": 3}
    assert read_result(path).equals(WHOLE)
    assert read_result(path, ["c"])["expected"].to_pylist() == [3.5]
