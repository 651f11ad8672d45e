"""Small TEI files and releases, written as GROBID and PST-Bench write theirs."""

import json
import random
from pathlib import PurePath
from xml.sax.saxutils import escape

from benchmarks.corpora import DATA
from citedyn.platform.tracing.tei.parsing import parse_tei

ARCHIVE = DATA / "pst" / "PST.tar.xz"


def entry(number, title, author="Ada Lovelace", year=2015, analytic=True):
    first, last = author.split()
    name = f"<forename>{first}</forename><surname>{last}</surname>"
    work = f"<title>{escape(title)}</title><author><persName>{name}</persName></author>"
    date = f'<imprint><date type="published" when="{year}"/></imprint>'
    parts = (
        f"<analytic>{work}</analytic><monogr><title>Some Journal</title>{date}</monogr>"
        if analytic
        else f"<monogr>{work}{date}</monogr>"
    )
    return f'<biblStruct xml:id="b{number}">{parts}</biblStruct>'


def cite(number, text=None):
    return f'<ref type="bibr" target="#b{number}">{text or f"[{number + 1}]"}</ref>'


def untargeted(text):
    return f'<ref type="bibr">{text}</ref>'


def section(heading, *paragraphs, number=""):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f'<div><head n="{number}">{heading}</head>{text}</div>'


def tei(body, entries, title="Sparse attention for long documents", prolog=""):
    return (
        f'{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        f"<title>{escape(title)}</title></titleStmt></fileDesc></teiHeader><text><body>{body}</body>"
        f"<back><div><listBibl>{''.join(entries)}</listBibl></div></back></text></TEI>"
    ).encode()


def parsed(body, entries):
    return parse_tei(tei(body, entries), PurePath("paper.xml"))


ENTRIES = [
    entry(0, "A method for stochastic optimisation", "Dee King", 2014),
    entry(1, "Attention networks for documents", "Ann Vance", 2017, analytic=False),
    entry(2, "A corpus of news", "Mo Marcus", 1993),
]
BODY = section(
    "Introduction",
    f"Text is long {cite(2)}. Attention {cite(1)} is quadratic. "
    f"Inspired by Vance et al. {cite(1)}, we propose sparse attention for documents. It is fast.",
) + section("Experiments", f"We train with the optimizer of {cite(0)}.")


def write_release(folder, papers=30):
    """A release in which each paper's source is the entry that it discusses at length."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghiklmnoprstuvw", k=7)) for _ in range(400)]
    works = [" ".join(draw.sample(words, 5)) for _ in range(60)]
    (folder / "paper-xml").mkdir(parents=True)
    records = []
    for number in range(papers + 2):
        titles, source = draw.sample(works, 8), draw.randrange(8)
        title = f"{titles[source][:15]} {' '.join(draw.sample(words, 3))}"
        said = [f"Others studied this {cite(at)}." for at in range(8)]
        said += [f"Inspired by {cite(source)}, we extend it."] * 3
        entries = [entry(at, work, analytic=at not in (2, 7)) for at, work in enumerate(titles)]
        content = tei(section("Introduction", *said), entries, title)
        (folder / "paper-xml" / f"p{number}.xml").write_bytes(content)
        answer = {"_id": f"w{works.index(titles[source])}", "title": titles[source], "year": 2015}
        record = {"_id": f"p{number}", "title": title, "year": 2020, "references": []}
        records.append(record | ({"refs_trace": [answer]} if number < papers else {}))
    write_json(folder, "paper_source_trace_train_ans", records[:papers])
    write_json(folder, "paper_source_trace_test_wo_ans", records[papers:])
    return folder


def write_json(folder, name, value):
    (folder / f"{name}.json").write_text(json.dumps(value), encoding="utf-8")
