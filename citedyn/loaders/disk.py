"""How much disk a corpus takes in Neo4j."""

import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.platform.staged import PUBLICATIONS, Staged

# Neo4j's records have fixed sizes. A publication's figure includes its properties and its entries
# in the range indexes; text is stored in blocks, and again in the full-text index.
_BYTES_PER_PUBLICATION = 260
_BYTES_PER_CITATION = 36
_BYTES_PER_TEXT_BYTE = 2.2
_BYTES_PER_OWN_VALUE = 41 / 4  # a property record has 41 bytes, and holds four values
_TEXTS = ["id", "title", "venue", "field"]


def store_bytes(staged: Staged) -> int:
    """An estimate for the corpus and its indexes, before any statistics or fits."""
    text = own = 0
    with parquet.ParquetFile(staged.publications) as file:
        for batch in file.iter_batches():
            for column in (*batch.select(_TEXTS).columns, batch["authors"].flatten()):
                text += pc.sum(pc.binary_length(column)).as_py() or 0
            for column in batch.columns[len(PUBLICATIONS) :]:
                own += column.nbytes + _BYTES_PER_OWN_VALUE * (len(column) - column.null_count)
    return round(
        _BYTES_PER_PUBLICATION * staged.report["publications"]
        + _BYTES_PER_CITATION * staged.report["citations"]
        + _BYTES_PER_TEXT_BYTE * text
        + own
    )
