"""Running the tutorial and the cookbook, as they are today or as release 0.1 has them."""

import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import citedyn
from benchmarks.corpora import DATA
from tests.graph.looking import stored_names

ROOT = Path(__file__).parents[1]
RELEASE = "c472d98"  # 0.1


class Manual(NamedTuple):
    """tutorial: the language and code of each block. cookbook: queries on what it has stored."""

    tutorial: list[tuple[str, str]]
    cookbook: list[str]


def git(*arguments):
    """What git prints, or None where this is no clone that has the release."""
    try:
        done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=True)
    except (FileNotFoundError, subprocess.CalledProcessError):
        return None
    return done.stdout


def todays_manual():
    return _manual(*((ROOT / "docs" / page).read_bytes() for page in ("tutorial.md", "schema.md")))


def released_manual():
    pages = [git("show", f"{RELEASE}:docs/{page}") for page in ("tutorial.md", "schema.md")]
    return _manual(*pages) if all(pages) else None


def further_blocks():
    """What today's tutorial adds at the end of the release's. None if it differs before that."""
    then, now = released_manual(), todays_manual()
    if then and then.tutorial == now.tutorial[: len(then.tutorial)]:
        return now.tutorial[len(then.tutorial) :]
    return None


def follow(manual, cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DATA", str(DATA))
    for name in {"scotus", "hepth", "pst"} & stored_names():
        citedyn.drop(name)
    printed = []
    for language, code in manual.tutorial:
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            program, *words = (word.replace("$DATA", str(DATA)) for word in shlex.split(line))
            if program == "citedyn":
                printed.append(cli(*words))
            else:
                subprocess.run([program, *words], check=True)
    assert "Detroit Timber" in printed[2] and "Detroit Timber" not in printed[3]
    assert pd.read_csv("papers.csv").equals(pd.read_csv(DATA / "hepth/papers.csv"))
    cases = citedyn.export("scotus", embeddings=False).query("1990 <= year <= 1999")
    assert set(pd.read_csv("nineties.csv", dtype=str)["id"]) == set(cases["id"])
    assert manual.cookbook
    assert [query for query in manual.cookbook if citedyn.query(query).empty] == []


def _manual(tutorial, schema):
    return Manual(_blocks(tutorial), [code for kind, code in _blocks(schema) if kind == "cypher"])


def _blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.decode(), re.DOTALL | re.MULTILINE)
