import pytest

from tests import data


@pytest.mark.parametrize(("ci", "outcome"), [("true", pytest.fail), ("", pytest.skip)])
def test_missing_data_fails_in_ci_and_skips_elsewhere(ci, outcome, tmp_path, monkeypatch):
    monkeypatch.setattr(data, "DATA", tmp_path / "absent")
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        data.require_data()
    assert raised.type is outcome.Exception
