"""The Parquet copy of the OpenAlex snapshot, whose nested columns have more keys than we read."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from citedyn.errors import CitedynError
from citedyn.loaders.formats.openalex_works import WORK
from citedyn.loaders.lists import nest, unnest
from citedyn.loaders.tables.opening import explaining_read_errors, require_unzipped

_BATCH_WORKS = 8192  # a work's authorships take a few kilobytes


def parquet_works(path: Path) -> Iterator[pa.Table]:
    """Rows of `WORK`."""
    require_unzipped(path)
    with explaining_read_errors(path), parquet.ParquetFile(path, pre_buffer=False) as file:
        present = [name for name in WORK.names if name in file.schema_arrow.names]
        done = 0
        for batch in file.iter_batches(_BATCH_WORKS, columns=present):
            columns = {"row": np.arange(len(batch)) + done + 1}
            for field in WORK:
                values = batch[field.name] if field.name in present else pa.nulls(len(batch))
                try:
                    columns[field.name] = _conformed(values, field.type)
                except pa.ArrowException as error:
                    raise CitedynError(
                        f"The column {field.name} of {path} is not as in the OpenAlex snapshot. "
                        "Give the snapshot's own files, or the works as JSON."
                    ) from error
            yield pa.table(columns)
            done += len(batch)


def _conformed(values: pa.Array, wanted: pa.DataType) -> pa.Array:
    """A cast that drops the keys which are not wanted, and leaves empty those that are missing."""
    if values.null_count == len(values):
        return pa.nulls(len(values), wanted)
    if pa.types.is_list(wanted):
        items, owners = unnest(values)
        items = _conformed(items, wanted.value_type)
        return nest(items, owners, len(values), np.ones(len(items), bool))
    if pa.types.is_struct(wanted) and pa.types.is_struct(values.type):
        absent, has = pa.nulls(len(values)), values.type.names
        keys = [
            _conformed(pc.struct_field(values, key.name) if key.name in has else absent, key.type)
            for key in wanted
        ]
        return pa.StructArray.from_arrays(keys, fields=list(wanted))
    return values.cast(wanted)
