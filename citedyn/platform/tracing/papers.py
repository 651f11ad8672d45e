"""Finding and reading the papers that a user gives: TEI files, PDFs, and folders of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from citedyn.errors import CitedynError
from citedyn.files import PathLike, atomic, local_path
from citedyn.loaders.naming import distinct_names
from citedyn.platform.tracing.tei.document import Document
from citedyn.platform.tracing.tei.parsing import MOST_BYTES, NotTeiError, parse_tei
from citedyn.progress import caveat

if TYPE_CHECKING:
    from citedyn.platform.tracing.grobid import Grobid

# A paper with many figures has about 30 MB. The upload is held in memory.
MOST_PDF_BYTES = 100_000_000
# PDF viewers look this far for the header, since some programs write bytes before it.
_PDF_HEADER_REACH = 1024
_TEI_SUFFIXES = (".tei.xml", ".grobid.tei.xml", ".xml")


def find_papers(paths: Iterable[PathLike], with_pdfs: bool) -> dict[Path, str]:
    """Each file's stem, with its folders or its extension where the stem alone is ambiguous."""
    given = (local_path(path) for path in paths)
    names = distinct_names(
        file
        for path in given
        for file in (_papers_in(path, with_pdfs) if path.is_dir() else []) or [path]
    )
    stems = {file: name.removesuffix(file.suffix) for file, name in names.items()}
    uses = Counter(stems.values())
    return {file: stem if uses[stem] == 1 else names[file] for file, stem in stems.items()}


def _papers_in(folder: Path, with_pdfs: bool) -> list[Path]:
    """A PDF and the TEI of the same name are one paper."""
    teis = set(folder.glob("*.xml"))
    twins = {
        pdf: teis & {pdf.with_suffix(suffix) for suffix in _TEI_SUFFIXES}
        for pdf in folder.glob("*.[pP][dD][fF]")
    }
    if with_pdfs:
        return sorted([*teis.difference(*twins.values()), *twins])
    unconverted = sorted(pdf for pdf, own in twins.items() if not own)
    if teis and unconverted:
        caveat(f"Left out {len(unconverted):,} PDFs in {folder}, since no GROBID server was named.")
    return sorted(teis) or unconverted[:1]  # one is enough to be told what a PDF needs


def make_tei_folder(path: PathLike) -> Path:
    folder = local_path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CitedynError(
            f"Cannot make the folder {folder}: {error.strerror}. Give --keep-tei another."
        ) from error
    return folder


def read_paper(path: Path, name: str, grobid: Grobid | None, tei_folder: Path | None) -> Document:
    """A paper that has a bibliography. Only a file whose content is a PDF goes to `grobid`."""
    content = _read(path, MOST_PDF_BYTES + 1 if grobid else MOST_BYTES + 1)
    start = content[:_PDF_HEADER_REACH]
    if b"%PDF-" in start and not start.lstrip().startswith(b"<"):
        document = _convert(content, path, name, grobid, tei_folder)
        remedy = "If it is a scan, run OCR on it first."
    elif path.suffix.lower() == ".pdf":
        raise CitedynError(f"{path} is not a PDF, in spite of its name. Download it again.")
    else:
        document = parse_tei(content, path)
        remedy = "Convert it with GROBID's processFulltextDocument."
    if not document.entries:
        raise CitedynError(
            f"{path} has no bibliography, so there is no reference to rank. Check that the PDF "
            f"lists its references as text. {remedy}"
        )
    if not document.mentions:
        caveat(f"{path}: no citation in the text points to an entry, so the ranking is rough.")
    elif document.unresolved > len(document.mentions) / 4:
        caveat(f"{path}: {document.unresolved} citations point to no entry and were left out.")
    document.name = name
    return document


def _convert(
    pdf: bytes, path: Path, name: str, grobid: Grobid | None, tei_folder: Path | None
) -> Document:
    if grobid is None:
        raise CitedynError(
            f"{path} is a PDF, which a GROBID server has to convert. Give --grobid its address. "
            "To have one at http://127.0.0.1:8070, run "
            "`docker run --rm --init -p 127.0.0.1:8070:8070 grobid/grobid:0.9.1-crf`."
        )
    if len(pdf) > MOST_PDF_BYTES:
        raise CitedynError(
            f"{path} has more than {MOST_PDF_BYTES:,} bytes, the limit for one PDF, and was not "
            "sent. Save it with smaller images, or split it."
        )
    tei = grobid.convert(pdf, path)
    try:
        document = parse_tei(tei, path)
    except NotTeiError as error:
        raise CitedynError(
            f"{path} was not converted: the reply of {grobid.address} is not complete TEI. "
            "Check that this is GROBID's address, and see the server's log."
        ) from error
    if tei_folder is not None:
        kept = tei_folder / f"{name.replace('/', '_')}.tei.xml"
        try:
            with atomic(kept) as scratch:
                scratch.write_bytes(tei)
        except OSError as error:
            raise CitedynError(
                f"Cannot write {kept}: {error.strerror}. Give --keep-tei another folder."
            ) from error
    return document


def _read(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise CitedynError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
