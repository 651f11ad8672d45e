"""Reading publishers' files. A format is one module, listed in `FORMATS`, with three names:

    SYSTEM = "science"                     # or "law" or "patents"
    def recognises(files: Sequence[Path]) -> bool
    def read(paths: Sequence[Path], report: Report, *, option: ... = None) -> Iterator[Batch]

`recognises` tells whether some files are the format's own; `table` is what remains, and has none.
Nor have the exports of search sites, which `downloads.signatures` tells apart in one look.
`read` only maps the format to batches (see `batches`). Its keyword arguments are the format's
options, and `derived` and `base` if it needs those of `staging.stage`. Cleaning, id mapping,
slicing and the load report are shared.

A format without fields or venues may define `lacks(paths)`, which maps "field" or "venue" to what
the user can do instead. Such a slice is then refused before hours of reading.

A format that can fetch its records lists the options that ask for that in `INSTEAD_OF_FILES`.

`tables/` has the readers, and `cleaning/` does the rest. This is a whole format:

```python
from citedyn.loaders.batches import Batch
from citedyn.loaders.tables.columns import Dialect, read_columns
from citedyn.loaders.tables.opening import has_file, require_file

SYSTEM = "science"

def recognises(files):
    return has_file(files, "acme_papers")

def read(paths, report):
    papers = require_file(paths, "acme_papers", "acme_papers.csv")
    links = require_file(paths, "acme_links", "acme_links.csv")
    for rows in read_columns(papers, report, {"id": ["key"], "year": ["yr"]}, Dialect()):
        yield Batch("publications", papers, rows)
    for rows in read_columns(links, report, {"citing": ["a"], "cited": ["b"]}, Dialect()):
        yield Batch("citations", links, rows)
```
"""

FORMATS = {
    "table": "citedyn.loaders.formats.table",
    "wos": "citedyn.loaders.formats.wos",
    "scopus": "citedyn.loaders.formats.scopus",
    "lens": "citedyn.loaders.formats.lens",
    "dimensions": "citedyn.loaders.formats.dimensions",
    "icite": "citedyn.loaders.formats.icite",
    "sciscinet": "citedyn.loaders.formats.sciscinet",
    "aps": "citedyn.loaders.formats.aps",
    "openalex": "citedyn.loaders.formats.openalex",
    "cap": "citedyn.loaders.formats.cap",
    "courtlistener": "citedyn.loaders.formats.courtlistener",
    "patentsview": "citedyn.loaders.formats.patentsview",
    "ccm": "citedyn.loaders.formats.ccm",
    "pst": "citedyn.platform.tracing.pst.loading",
}
