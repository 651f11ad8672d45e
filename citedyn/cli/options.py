"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from citedyn.files import TABLE_SUFFIXES, check_destination

ROWS_ON_SCREEN = 20

CorpusName = Annotated[str, Argument(metavar="CORPUS", help="A name from `citedyn corpora`.")]
PublicationId = Annotated[str, Argument(metavar="ID", help="The publication's id in its source.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
Out = Annotated[
    Path | None,
    Option(
        help="Write the rows to a .csv or .parquet file.",
        callback=lambda path: path and check_destination(path, TABLE_SUFFIXES),
    ),
]
Limit = Annotated[int, Option(min=1, help="The most rows to return.")]
Rows = Annotated[
    int | None, Option(min=1, help="The most to list. Default: 20, or all for --json and --out.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="Makes a run on the CPU repeatable.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Until = Annotated[int | None, Option(metavar="YEAR", help="Use nothing after this year.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="ID", help="Leave this publication out. Repeatable.")
]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN=VALUE",
        help="List only works with this value; also != < <= > >=. Repeatable.",
    ),
]
NoSelfCitations = Annotated[
    bool,
    Option("--no-self-citations", help="Count no citation between works that share an author."),
]
FalseDiscoveries = Annotated[float, Option(help="The share of those marked that may be luck.")]
CoveredFrom = Annotated[
    int | None, Option(metavar="YEAR", help="The first year covered. Earlier works are strays.")
]
CompleteThrough = Annotated[
    int | None, Option(metavar="YEAR", help="The last year that the corpus has in full.")
]


def rows_wanted(limit: int | None, as_json: bool, out: Path | None) -> int | None:
    return limit or (None if as_json or out else ROWS_ON_SCREEN)
