"""No control character in users' text reaches the terminal."""

import json
import sys

import pytest

from citedyn.cli import main
from citedyn.cli.output import print_json
from citedyn.progress import notify, progress
from tests.loaders.releases import write

HOSTILE = "Nature\x1b]0;owned\x07\x9b2J\x7f\r!"


def is_harmless(text):
    return "Nature" in text and text.replace("\n", "").isprintable()


def test_an_error_that_lists_venues(tmp_path, refusal):
    papers = write(tmp_path / "p.csv", f'id,year,venue\na,2000,"{HOSTILE}"\nb,2001,Science\n')
    links = write(tmp_path / "c.csv", "citing,cited\nb,a\n")
    assert is_harmless(refusal("load", "table", papers, links, "--venue", "Natur", "--dry-run"))


def test_a_notice_keeps_its_lines(capsys):
    notify(f"{HOSTILE}\nnext")
    said = capsys.readouterr().err
    assert is_harmless(said) and said.endswith("!\nnext\n")


def test_json_stays_exact(capsys):
    print_json({"venue": HOSTILE + "\\\x9b"})
    printed = capsys.readouterr().out
    assert is_harmless(printed) and json.loads(printed) == {"venue": HOSTILE + "\\\x9b"}


def test_an_unforeseen_error(monkeypatch, capsys):
    def fail(**_):
        raise ValueError(HOSTILE)

    monkeypatch.setattr(main, "command_line", lambda: fail)
    with pytest.raises(SystemExit, match="1"):
        main.run()
    said = capsys.readouterr().err
    assert is_harmless(said) and "Traceback" in said


def test_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rich._console", None)
    with progress(HOSTILE):
        pass
    drawn = capsys.readouterr().err
    assert "Nature" in drawn and "\x1b]" not in drawn and "\x9b" not in drawn
