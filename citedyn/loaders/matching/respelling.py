"""Outside works once more, from the references of only some publications."""

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from citedyn.loaders.cleaning.publications import stage_publications
from citedyn.loaders.cleaning.spool import Spool
from citedyn.loaders.cleaning.unresolved import gather_earlier, gather_lacking
from citedyn.loaders.cleaning.workspace import engine
from citedyn.loaders.matching.outside import stage_outside
from citedyn.loaders.matching.references import match_references
from citedyn.loaders.report import Report
from citedyn.loaders.slices import WHOLE
from citedyn.platform.staged import Base
from citedyn.scratch import scratch_folder


def merge_again(ids: pa.Array, unresolved: pa.Table) -> tuple[pa.Table, pa.Table]:
    """OUTSIDE_WORKS and OUTSIDE_REFERENCES, as if these references were all that there are.

    unresolved: the rows of UNRESOLVED that hold the references and profiles of `ids`.
    """
    with scratch_folder() as folder:
        waiting, records, works, references = (
            folder / f"{name}.parquet" for name in ("waiting", "records", "works", "references")
        )
        parquet.write_table(unresolved, waiting, compression="none")
        with engine(folder) as db:
            spool = Spool(db, folder, Report())
            spool.fill([])
            stage_publications(spool, WHOLE, Base(ids, np.zeros(len(ids), np.int32)), records)
            described = match_references(spool, gather_earlier(spool, waiting), sliced=False)
            gather_lacking(spool, sliced=False, any_lacking=True)
            stage_outside(spool, described, works, references)
        return parquet.read_table(works), parquet.read_table(references)
