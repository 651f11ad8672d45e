"""Reading TEI against BeautifulSoup, and the default ranker's time for one paper."""

import argparse
import tarfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path, PurePath
from statistics import median

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

from benchmarks.corpora import DATA
from citedyn.platform.tracing.evaluation import held_out_scores, labelled_papers
from citedyn.platform.tracing.evidence import supporting_sentences
from citedyn.platform.tracing.pst.release import Release
from citedyn.platform.tracing.rankers.stacked import Stacked
from citedyn.platform.tracing.rankers.storage import shipped_ranker
from citedyn.platform.tracing.tei.parsing import parse_tei

ARCHIVE = DATA / "pst" / "PST.tar.xz"
_NAME = PurePath("paper.xml")
_REACH = 100

Extracted = tuple[list[tuple[str, list[str]]], list[str]]


def with_citedyn(content: bytes) -> Extracted:
    """Each entry's title and authors, and the sentence of each mention."""
    document = parse_tei(content, _NAME)
    entries = [(entry.title, entry.authors) for entry in document.entries]
    return entries, [document.sentence(mention) for mention in document.mentions]


def with_soup(content: bytes) -> Extracted:
    """The same on BeautifulSoup's fastest parser, with a fixed window in place of the sentence."""
    soup = BeautifulSoup(content, "lxml-xml")
    entries = [
        (item.title.text if item.title else "", [n.get_text(" ") for n in item("persName")])
        for item in soup.find("listBibl")("biblStruct")
    ]
    contexts = []
    for marker in soup("ref", type="bibr"):
        text = marker.parent.text
        at = text.find(marker.text)
        contexts.append(text[max(at - _REACH, 0) : at + _REACH])
    return entries, contexts


def trace_one(content: bytes) -> None:
    document = parse_tei(content, _NAME)
    shipped_ranker().score([document])
    supporting_sentences(document)


def seconds(work: Callable[[bytes], object], content: bytes) -> float:
    started = time.process_time()
    work(content)
    return time.process_time() - started


def print_calibration(archive: Path) -> None:
    documents, labels = labelled_papers(Release([archive]))
    scores = held_out_scores(Stacked, documents, labels)
    ranked = [truth[np.argsort(-score)] for truth, score in zip(labels, scores, strict=True)]
    for top in (1, 3, 5):
        print(f"a source in the top {top}: {np.mean([t[:top].any() for t in ranked]):.0%}")
    entries = pd.DataFrame({"score": np.concatenate(scores), "source": np.concatenate(labels)})
    bands = entries.groupby(pd.cut(entries["score"], [0, 0.02, 0.1, 0.2, 0.4, 0.6, 1]))
    print(bands.mean().round(3).assign(entries=bands.size()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archive", type=Path, default=ARCHIVE)
    parser.add_argument("--papers", type=int, default=200)
    parser.add_argument("--calibration", action="store_true", help="cross-validate; do not time")
    arguments = parser.parse_args()
    if arguments.calibration:
        print_calibration(arguments.archive)
        return
    with tarfile.open(arguments.archive) as archive:
        members = islice((m for m in archive if m.name.endswith(".xml")), arguments.papers)
        files = [archive.extractfile(member).read() for member in members]

    ours, theirs = (sum(seconds(read, f) for f in files) for read in (with_citedyn, with_soup))
    print(f"{len(files)} papers, {sum(map(len, files)) / 1e6:.0f} MB of TEI; CPU time a paper")
    print(f"read, citedyn        {1000 * ours / len(files):7.1f} ms")
    print(f"read, BeautifulSoup  {1000 * theirs / len(files):7.1f} ms")
    print(f"ratio                {theirs / ours:7.1f}    (target: 10 or more)")
    shipped_ranker()
    times = [seconds(trace_one, content) for content in files]
    print(f"read and rank, median {1000 * median(times):6.1f} ms")
    print(f"read and rank, worst  {1000 * max(times):6.1f} ms (target: under 1000)")


if __name__ == "__main__":
    main()
