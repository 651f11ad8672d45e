"""The citations of a process's publications, cut into blocks that visit the device in turn."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from citedyn.platform.models.ccm.plan import Job
from citedyn.platform.models.ccm.tensors import NetworkTensors
from citedyn.platform.models.ranks import Ranks

_PIECE_LINKS = 256


class Block(NamedTuple):
    """The links of some rows of the table. Each citation is a link of both of its ends.

    starts: (B + 1,) where each row's links begin.
    other: (L,) the publication at the far end. cited: (L,) whichever end is the cited one.
    """

    rows: slice
    starts: Tensor
    other: Tensor
    cited: Tensor

    def to(self, device: torch.device) -> "Block":
        return Block(self.rows, *(part.to(device) for part in self[1:]))

    def add_up(self, table: Tensor, found: Tensor, weights: Tensor) -> Tensor:
        """(B, K) the weighted sum of each row's neighbours, which are rows `found` of `table`."""
        bags = partial(embedding_bag, found, table, mode="sum", per_sample_weights=weights)
        starts = self.starts[:-1]
        if not table.is_cuda:
            return bags(starts)
        # A GPU adds up a bag one link after another, so all would wait for the most cited row.
        cuts = torch.arange(0, len(found), _PIECE_LINKS, dtype=starts.dtype, device=starts.device)
        piece_starts, order = torch.cat([starts, cuts]).sort(stable=True)
        pieces, (first, later) = bags(piece_starts), order.argsort().split([len(starts), len(cuts)])
        owners = torch.searchsorted(starts, cuts, right=True) - 1
        return pieces.index_select(0, first).index_add_(0, owners, pieces.index_select(0, later))


def cut_blocks(tensors: NetworkTensors, kept: Tensor, job: Job, ranks: Ranks) -> list[Block]:
    """Blocks of the citations in an (E,) mask, the latest publications first."""
    citing, cited = tensors.citing, tensors.cited
    own = [kept & (end % ranks.count == ranks.rank) for end in (citing, cited)]
    references, citers = (mask.nonzero().squeeze(1).int() for mask in own)

    def ends(of_references: Tensor, of_citers: Tensor) -> Tensor:
        return torch.cat(
            [of_references.index_select(0, references), of_citers.index_select(0, citers)]
        )

    row, order = (ends(citing, cited) // ranks.count).sort(stable=True)
    bounds = torch.arange(job.own_rows + 1, dtype=torch.int32, device=row.device)
    starts = torch.searchsorted(row, bounds)
    del row
    other = ends(cited, citing).index_select(0, order)
    target = ends(cited, cited).index_select(0, order)
    blocks = []
    for first in reversed(range(0, job.own_rows, job.block_rows)):
        rows = slice(first, min(first + job.block_rows, job.own_rows))
        offsets = starts[first : rows.stop + 1]
        links = slice(int(offsets[0]), int(offsets[-1]))
        blocks.append(Block(rows, (offsets - links.start).int(), other[links], target[links]))
    return blocks
