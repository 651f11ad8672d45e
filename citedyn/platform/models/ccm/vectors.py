"""Operations on unit vectors that training and simulation share."""

import warnings

import torch
from torch import Tensor

MOST_KAPPA = 80.0  # exp(kappa) must fit a float32
CANDIDATES_AT_ONCE = {"cpu": 2048, "cuda": 2**15}  # their scores stay in the cache
# The kernel gives 32 threads to a pair, and numbers its threads in 32 bits.
_PAIRS_AT_ONCE = 2**25
_SUM = 0  # the mode of an embedding bag

warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)", module=__name__)


def normalise(rows: Tensor) -> Tensor:
    """Scale rows to unit length in place; a zero row stays zero."""
    return rows.div_(rows.norm(dim=-1, keepdim=True).clamp_(min=1e-20))


def paired_products(rows: Tensor, table: Tensor, starts: Tensor, partners: Tensor) -> Tensor:
    """Dot products of each row with its partners in `table`, without copying their vectors.

    starts: (B + 1,) where each row's partners begin. They may repeat, and come in any order.
    The result has the shape of `partners`.
    """
    # cuSPARSE allows no repeats. The CPU does, while there are no more pairs than cells.
    sparse = not rows.is_cuda and partners.numel() <= len(rows) * len(table)
    kernel = _sparse_products if sparse else _bag_products
    return kernel(rows, table, starts, partners.flatten()).view_as(partners)


def _sparse_products(rows: Tensor, table: Tensor, starts: Tensor, partners: Tensor) -> Tensor:
    pattern = torch.sparse_csr_tensor(
        starts,
        partners,
        rows.new_zeros(len(partners)),
        (len(rows), len(table)),
        check_invariants=False,
    )
    return torch.sparse.sampled_addmm(pattern, rows, table.T).values()


def _bag_products(rows: Tensor, table: Tensor, starts: Tensor, partners: Tensor) -> Tensor:
    """The products are also the gradient of an embedding bag in its weights."""
    gradient = torch.ops.aten._embedding_bag_per_sample_weights_backward
    owners = torch.repeat_interleave(starts.diff(), output_size=len(partners))
    parts = zip(partners.split(_PAIRS_AT_ONCE), owners.split(_PAIRS_AT_ONCE), strict=True)
    return torch.cat([gradient(rows, table, part, starts, owner, _SUM) for part, owner in parts])
