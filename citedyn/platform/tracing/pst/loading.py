"""PST-Bench: papers, their references, and the ref-sources among those.

The release lists most references as bare ids, and their titles stand, with no id, in the TEI
bibliographies. An entry that cannot be tied to an id becomes a publication only if its paper lists
no ids, since it would otherwise be counted twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from citedyn.loaders.batches import Batch
from citedyn.loaders.report import Report
from citedyn.loaders.tables.opening import has_file
from citedyn.platform.tracing.pst.release import Record, Release
from citedyn.platform.tracing.pst.venues import normalise
from citedyn.platform.tracing.tei.document import Document, Entry
from citedyn.platform.tracing.tei.identity import find_work, title_parts
from citedyn.platform.tracing.tei.matching import (
    TEI_ID,
    matching_titles,
    pair_by_citers,
    title_key,
    work_id,
)
from citedyn.progress import progress

SYSTEM = "science"
_FILE = Path("PST-Bench")


def recognises(files: Sequence[Path]) -> bool:
    return has_file(files, r"paper_source_trace_.*\.json|pst(-bench)?\.(zip|tar|tgz)")


def read(paths: Sequence[Path], report: Report) -> Iterator[Batch]:
    release = Release(paths)
    ids = {paper.id for paper in release.papers} | set(release.rule_sources)
    documents = {}
    with progress("Reading bibliographies", len(ids)) as advance:
        for document in release.documents(ids, with_text=False):
            documents[document.name] = document
            advance(1)

    graph = _Graph(release, documents, report)
    for paper in release.papers:
        graph.add_annotations(paper)
    for id_, titles in release.rule_sources.items():
        graph.add_rule_sources(id_, titles)
    for document in documents.values():
        graph.add_bibliography(document)

    for name, messages in (
        ("malformed_rows", release.malformed),
        ("unread_tei_files", release.unreadable),
    ):
        report.add(name, len(messages), ((_FILE, None, message) for message in messages))
    report.add("duplicate_publications", len(release.papers) - len(graph.listed))
    labelled = sum(bool(paper.sources) for paper in release.papers)
    origins = Counter(link["origin"] for link in graph.sources)
    report.facts |= {
        "annotated_papers": labelled,
        "unlabelled_papers": len(release.papers) - labelled,
        "rule_papers": len(release.rule_sources),
        "annotated_sources": origins["annotated"],
        "rule_sources": origins["rule"],
        "tei_files": len(documents),
        "entries": sum(len(document.entries) for document in documents.values()),
        "ids_named_from_bibliographies": graph.named,
    }
    citations = (
        {"citing": citing, "cited": cited}
        for citing, references in graph.references.items()
        for cited in sorted(references)
    )
    yield Batch.of("publications", _FILE, map(_row, graph.records.values()))
    yield Batch.of("citations", _FILE, citations)
    yield Batch.of("sources", _FILE, graph.sources)


def _row(record: Record) -> dict[str, Any]:
    venue, topic = normalise(record.venue, record.topic)
    return {
        "id": record.id,
        "title": record.title or None,
        "year": str(record.year) if record.year else None,
        "venue": venue,
        "field": topic,
        "authors": record.authors,
    }


def _described(id_: str, entry: Entry) -> Record:
    return Record(id_, entry.title, entry.year, entry.venue, authors=entry.authors)


class _Graph:
    """listed: the ids that the release gives as each paper's references."""

    def __init__(self, release: Release, documents: dict[str, Document], report: Report) -> None:
        self.documents, self.report = documents, report
        self.records: dict[str, Record] = {}
        self.by_title: dict[str, list[Record]] = defaultdict(list)
        self.references: dict[str, set[str]] = defaultdict(set)
        self.sources: list[dict[str, str]] = []
        self.listed = {paper.id: set(paper.references) for paper in release.papers}
        self.claimed: set[tuple[str, str]] = set()

        for paper in release.papers:
            self._add(paper)
            self.references[paper.id].update(paper.references)
        for source in (source for paper in release.papers for source in paper.sources):
            source.id = source.id or work_id(source.title)
            self._add(source)
        for id_ in release.rule_sources:
            own = documents.get(id_) or Document(id_, "", [], None, [])
            self._add(Record(id_, own.title, own.year, authors=own.authors))
        self.named = self._name_bare_ids()
        for id_ in sorted(set().union(*self.listed.values())):
            self._add(Record(id_, ""))

    def add_annotations(self, paper: Record) -> None:
        entries = self._entries(paper.id)
        matches = matching_titles(entries, [source.title for source in paper.sources])
        for source, matched in zip(paper.sources, matches.T, strict=True):
            found = [entry for entry, match in zip(entries, matched, strict=True) if match]
            self._link(paper.id, source, "annotated", found)

    def add_rule_sources(self, paper: str, titles: dict[int, str]) -> None:
        entries = {entry.key: entry for entry in self._entries(paper)}
        for number, title in titles.items():
            entry = entries.get(f"b{number}")
            found = [entry] if entry and matching_titles([entry], [title]).all() else []
            entry = found[0] if found else Entry("", title, False, [], None, "")
            source = self._find(paper, entry) or self._add(_described(work_id(entry.title), entry))
            self._link(paper, source, "rule", found)

    def add_bibliography(self, document: Document) -> None:
        paper = document.name
        for entry in document.entries:
            if (paper, entry.key) in self.claimed:
                continue
            record = self._find(paper, entry)
            if self.listed.get(paper):
                record = None if record is None or record.id.startswith(TEI_ID) else record
            elif record is None and title_key(entry.title):
                record = self._add(_described(work_id(entry.title), entry))
            if record is None:
                self.report.note("unmatched_entries", Path(f"{paper}.xml"), None, entry.title)
            else:
                self.references[paper].add(record.id)

    def _entries(self, paper: str) -> list[Entry]:
        return self.documents[paper].entries if paper in self.documents else []

    def _add(self, record: Record) -> Record:
        """The first description of an id stands."""
        if record.id not in self.records:
            self.records[record.id] = record
            for key in title_parts(record.title):
                self.by_title[key].append(record)
        return self.records[record.id]

    def _find(self, paper: str, entry: Entry) -> Record | None:
        """Of the publications that fit equally, one that the paper is known to cite comes first."""
        keys = sorted(title_parts(entry.title))
        alike = [record for key in keys for record in self.by_title.get(key, [])]
        alike.sort(key=lambda record: record.id not in self.references[paper])
        return find_work(entry, alike)

    def _link(self, paper: str, source: Record, origin: str, entries: list[Entry]) -> None:
        self.sources.append({"paper": paper, "source": source.id, "origin": origin})
        if entries:
            self.references[paper].add(source.id)
            self.claimed.update((paper, entry.key) for entry in entries)
        else:
            self.report.note("unmatched_sources", Path(f"{paper}.xml"), None, source.title)

    def _name_bare_ids(self) -> int:
        entries: dict[str, list[Entry]] = defaultdict(list)
        keys: dict[str, set[str]] = {paper: set() for paper, ids in self.listed.items() if ids}
        for paper, cited in keys.items():
            for entry in self._entries(paper):
                if key := title_key(entry.title):
                    entries[key].append(entry)
                    cited.add(key)
        known = len(self.records)
        for id_, key in sorted(pair_by_citers(self.listed, keys).items()):
            # GROBID misreads some years, so take an entry that has the commonest.
            years = Counter(entry.year for entry in entries[key] if entry.year)
            self._add(_described(id_, max(entries[key], key=lambda e: years[e.year or 0])))
        return len(self.records) - known
